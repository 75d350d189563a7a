"""The bundled cases and rules hold together."""

from dataclasses import replace

import numpy as np
import pytest

from bundled import LAYERS, accepted, cases_of, fork_table, kind_of, prepared_cases_of
from conformance import Backend, Outputs
from conformance.cases.rules import find_rule, is_basic, rules_of
from conformance.check.expect import expectation, find_recording
from conformance.check.judge import Terms, judge
from conformance.check.prepare import prepare
from conformance.layers.definition import REVISIONS

pytestmark = pytest.mark.parametrize("layer", LAYERS)


def in_play(prepared):
    return {rule for rules in prepared.rules_in_play.values() for rule in rules}


@pytest.mark.parametrize("revision", REVISIONS)
def test_every_case_is_recorded(layer, revision):
    prepared_cases = [prepare(case, revision) for case in cases_of(layer) if case.revision in (None, revision)]
    assert [
        prepared.case.id
        for prepared in prepared_cases
        if not find_recording(prepared) and prepared.call.revision == revision
    ] == []


def test_cases_explain_themselves(layer):
    for prepared in prepared_cases_of(layer):
        case = prepared.case
        assert case.kind is kind_of(layer) and case.why and case.rules and not case.tolerance, case.id
        assert prepared.may_refuse or case.expects_rejection == bool(prepared.rejection), case.id
        assert set(case.rules) <= in_play(prepared), f"{case.id} cites a rule that is not in play"


def test_definitions_name_only_rules_that_exist(layer):
    for prepared in prepared_cases_of(layer):
        if prepared.rejection:
            assert find_rule(prepared.rejection.rule), prepared.case.id
        else:
            with np.errstate(all="ignore"):
                names = list(prepared.call.definition.rules_in_play(prepared.call))
            assert [name for name in names if not find_rule(prepared.call.definition.rule_id(name))] == []


def test_every_rule_has_a_small_case_of_its_own(layer):
    smallest = {}
    for prepared in prepared_cases_of(layer):
        basic = all(map(is_basic, in_play(prepared)))
        for rule in prepared.case.rules if basic else [r for r in prepared.case.rules[:1] if not is_basic(r)]:
            smallest[rule] = min(smallest.get(rule, prepared.size), prepared.size)
    rules = rules_of(kind_of(layer).prefix())
    assert f"{kind_of(layer).prefix()}.forward" in rules
    # A plain formula needs a case in which no other rule is in play. A rule about size needs a large one.
    # So does one that only a tally of random events can show.
    needs_many = {"dropout.rate", "dropout.independent", "dropout.mask-at-zero", *(r for r in rules if ".many-" in r)}
    assert [rule for rule in rules if smallest.get(rule, np.inf) > 200 and rule not in needs_many] == []
    assert set(rules) <= set(smallest)


class Scaled(Backend):
    """Gives the expected answer, off by one part in a thousand."""

    def __init__(self, answer):
        self.answer = answer

    def run(self, call):
        def scaled(tensors):
            return tensors and [None if x is None else x * np.float32(1.001) for x in tensors]

        return replace(Outputs(*map(scaled, vars(self.answer).values())), blobs=self.answer.blobs)


# The checks whose answer is itself what is left of a cancellation, so that rounding exceeds a thousandth of it.
CANCELLED = {
    "BatchNorm": {
        ("batch_norm/half-is-kept", "backward"),
        ("batch_norm/far-from-zero[mean=-1000]", "forward"),
        ("batch_norm/far-from-zero[mean=-1000]", "backward"),
        ("batch_norm/planes-far-from-zero", "forward"),
        ("batch_norm/planes-far-from-zero", "backward"),
    },
    "MVN": {
        ("mvn/zeros-without-eps", "backward"),
        ("mvn/far-from-zero[mean=-1000]", "forward"),
        ("mvn/far-from-zero[mean=-1000]", "backward"),
    },
    "SoftmaxWithLoss": {
        ("softmax_with_loss/special-rows[row=0x8x0]", "forward"),
        ("softmax_with_loss/confident[score=-10]", "forward"),
        ("softmax_with_loss/confident[score=-15]", "forward"),
    },
} | fork_table("CANCELLED")


def test_one_part_in_a_thousand_fails(layer):
    statuses = {}
    for prepared in accepted(layer):
        expected = expectation(prepared)
        for result in judge(prepared, Scaled(expected.answer), "scaled", Terms()).results:
            tensors = [expected.tensor(key) for key in prepared.compared(result.check) if key[0] != "blobs"]
            if any((np.isfinite(x) & (np.abs(x) > 1e-30)).any() for x in tensors):
                statuses[result.case, result.check] = result.status
    not_failed = {check: status for check, status in statuses.items() if status != "fail"}
    assert not_failed == dict.fromkeys(CANCELLED.get(layer, ()), "pass")
    assert statuses or layer == "Silence"  # It has no top, and its gradients are 0.
