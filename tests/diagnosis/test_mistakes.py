"""Each known mistake is well formed, and is wrong on the bundled cases in a way of its own."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

from bundled import LAYERS, accepted, fork_table, kind_of
from conformance import Rejected, Undefined, Unsupported
from conformance.cases.rules import find_rule
from conformance.check.compare import tolerance_shares
from conformance.check.expect import from_golden
from conformance.layers.definition import OUTPUTS
from conformance_numpy import mistakes

PLANTED = {  # For the mistakes that solve for their number. The others propose usual ones, of which the first is taken.
    ("BatchNorm", "another_eps"): 3e-4,
    ("BatchNorm", "another_fraction"): 0.85,
    ("BatchNorm", "guards_the_weight"): 1e-8,
    ("MVN", "another_eps"): 3e-4,
    ("MVN", "another_eps_inside"): 2.5e-3,
    ("LRN", "another_alpha"): 0.35,
    ("LRN", "another_beta"): 0.6,
    ("LRN", "another_k"): 1.7,
    ("LRN", "size_as_the_radius"): 7,
} | fork_table("PLANTED")

pytestmark = pytest.mark.parametrize("layer", [layer for layer in LAYERS if layer != "Silence"])


def own_mistakes(layer):
    """Those that show only in a random draw are left to tests/layers/test_random.py."""
    random = {f"dropout.{rule}" for rule in ("scale", "rate", "independent", "same-mask", "mask-at-zero")}
    random.add("dropout.dropped-non-finite")
    return [mistake for mistake in mistakes.own_mistakes(kind_of(layer)) if mistake.rule not in random]


@cache
def small_cases(layer):
    return [(prepared, from_golden(prepared.call)) for prepared in accepted(layer) if prepared.size <= 2000]


def planted(layer, mistake):
    """The arguments after the call."""
    if not mistake.fit:
        return []
    if (layer, mistake.name) in PLANTED:
        return [PLANTED[layer, mistake.name]]
    _, caffe = small_cases(layer)[0]
    return list(mistake.fit(caffe.call, caffe.answer))[:1]


def agree(caffe, one, other):
    """Whether two answers are equal in all the tensors that both have, within the tolerance of Caffe's."""
    for output in OUTPUTS:
        tensors = zip(*(getattr(answer, output) or () for answer in (caffe.answer, one, other)))
        for i, (own, a, b) in enumerate(tensors):
            if own is None or np.array_equal(a, b, equal_nan=True):
                continue
            if not a.shape == b.shape == own.shape or tolerance_shares(a, b, caffe.tolerance((output, i))).max() > 1:
                return False
    return True


@cache
def wrong_answers(layer, mistake):
    """By the id of each small case on which a mistake shows: Caffe's answer and the mistake's."""
    found, number = {}, planted(layer, mistake)
    for prepared, caffe in small_cases(layer):
        if any(mistake.rule in rules for rules in prepared.rules_in_play.values()):
            try:
                with np.errstate(all="ignore"):
                    answer = mistake.compute(prepared.call, *number)
            except (Unsupported, Rejected, Undefined):
                continue
            if not agree(caffe, caffe.answer, answer):
                found[prepared.case.id] = caffe, answer
    return found


def test_each_mistake_has_a_name_a_rule_and_words(layer):
    known = mistakes.mistakes_of(kind_of(layer))
    assert len({mistake.name for mistake in known}) == len(known)
    for mistake in own_mistakes(layer):
        assert (
            mistake.layer == kind_of(layer).type_name() and find_rule(mistake.rule) and not mistake.words.endswith(".")
        ), mistake.name
        assert ("{number" in mistake.words) == bool(mistake.fit), mistake.name


@pytest.mark.slow
def test_each_mistake_shows_and_no_two_are_the_same(layer):
    assert own_mistakes(layer)
    assert [mistake.name for mistake in own_mistakes(layer) if not wrong_answers(layer, mistake)] == []
    for one, other in combinations(own_mistakes(layer), 2):
        its, others = wrong_answers(layer, one), wrong_answers(layer, other)
        same = its.keys() == others.keys() and all(agree(*its[case], others[case][1]) for case in its)
        assert not same, f"{one.name} and {other.name}"
    for mistake in filter(lambda mistake: mistake.fit, own_mistakes(layer)):
        with np.errstate(all="ignore"):
            proposals = [
                list(mistake.fit(caffe.call, answer)) for caffe, answer in wrong_answers(layer, mistake).values()
            ]
        assert sum(planted(layer, mistake)[0] in numbers for numbers in proposals) > len(proposals) / 3, mistake.name
    wrong_answers.cache_clear()
