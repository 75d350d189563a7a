"""The bundled cases and rules hold together."""

from dataclasses import replace

import numpy as np
import pytest

from bundled import LAYERS, accepted, cases_of, trials_of
from conformance import Backend, Outputs
from conformance.backend import REVISIONS
from conformance.expectation import expectation, find_recording
from conformance.judge import judge
from conformance.layers import definition_class
from conformance.rules import find_rule, is_basic, rules_of
from conformance.trial import prepare

pytestmark = pytest.mark.parametrize("layer", LAYERS)


def in_play(trial):
    return {rule for rules in trial.rules_in_play().values() for rule in rules}


@pytest.mark.parametrize("revision", REVISIONS)
def test_every_case_is_recorded(layer, revision):
    trials = [prepare(case, revision) for case in cases_of(layer) if case.revision in (None, revision)]
    assert [trial.case.id for trial in trials if not find_recording(trial)] == []


def test_cases_explain_themselves(layer):
    for trial in trials_of(layer):
        case = trial.case
        assert case.type == layer and case.why and case.rules and not case.tolerance, case.id
        assert case.expects_rejection == bool(trial.rejection), case.id
        assert set(case.rules) <= in_play(trial), f"{case.id} cites a rule that is not in play"


def test_definitions_name_only_rules_that_exist(layer):
    for trial in trials_of(layer):
        if trial.rejection:
            assert find_rule(trial.rejection.rule), trial.case.id
        else:
            with np.errstate(all="ignore"):
                names = list(trial.call.definition.rules_in_play(trial.call))
            assert [name for name in names if not find_rule(trial.call.definition.rule_id(name))] == []


def test_every_rule_has_a_small_case_of_its_own(layer):
    smallest = {}
    for trial in trials_of(layer):
        basic = all(map(is_basic, in_play(trial)))
        for rule in trial.case.rules if basic else [r for r in trial.case.rules[:1] if not is_basic(r)]:
            smallest[rule] = min(smallest.get(rule, trial.size), trial.size)
    rules = rules_of(definition_class(layer).prefix())
    assert f"{definition_class(layer).prefix()}.forward" in rules
    # A plain formula needs a case in which no other rule is in play. A rule about size needs a large one.
    assert [rule for rule in rules if smallest.get(rule, np.inf) > (np.inf if ".many-" in rule else 200)] == []
    assert set(rules) <= set(smallest)


class Scaled(Backend):
    """Gives the expected answer, off by one part in a thousand."""

    def __init__(self, answer):
        self.answer = answer

    def run(self, call):
        def scaled(tensors):
            return tensors and [None if x is None else x * np.float32(1.001) for x in tensors]

        return replace(Outputs(*map(scaled, vars(self.answer).values())), blobs=self.answer.blobs)


def test_one_part_in_a_thousand_fails(layer):
    """Apart from the few answers that are themselves what is left of a cancellation."""
    missed, tried = [], 0
    for trial in accepted(layer):
        expected = expectation(trial)
        for result in judge(trial, Scaled(expected.answer), "scaled").results:
            tensors = [expected.tensor(key) for key in trial.compared(result.check) if key[0] != "blobs"]
            if any((np.isfinite(x) & (np.abs(x) > 1e-30)).any() for x in tensors):
                tried += 1
                missed += [(result.case, result.check)] * (result.status == "pass")
    assert len(missed) <= tried * 0.08, missed
    assert cases_of(layer)
