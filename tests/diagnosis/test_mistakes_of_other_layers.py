"""The known mistakes of the layers with weights, windows or statistics, and of those that move values."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

from bundled import accepted
from conformance import Unsupported
from conformance.cases.rules import find_rule
from conformance.check.compare import tolerance_shares
from conformance.check.expect import from_golden
from conformance.errors import Rejected, Undefined
from conformance.layers.definition import OUTPUTS
from conformance_numpy.mistakes import mistakes_of

LAYERS = [
    *("Convolution", "Deconvolution", "Im2col", "Pooling", "SPP", "InnerProduct", "Embed", "Scale", "Bias"),
    *("Parameter", "BatchNorm", "MVN", "LRN", "Eltwise", "Reduction", "Concat", "Slice", "Split", "Crop"),
    *("Flatten", "Reshape", "Tile", "BatchReindex", "Filter", "LSTM", "LSTMUnit", "RNN"),
]
PLANTED = {  # A number for each mistake that has one.
    ("BatchNorm", "another_eps"): 3e-4,
    ("BatchNorm", "another_fraction"): 0.85,
    ("BatchNorm", "guards_the_weight"): 1e-8,
    ("MVN", "another_eps"): 3e-4,
    ("MVN", "another_eps_inside"): 2.5e-3,
    ("LRN", "another_alpha"): 0.35,
    ("LRN", "another_beta"): 0.6,
    ("LRN", "another_k"): 1.7,
    ("LRN", "size_as_the_radius"): 7,
}

pytestmark = [pytest.mark.parametrize("layer", LAYERS), pytest.mark.filterwarnings("error")]


def answer_of(mistake, case):
    """What a port with the mistake gives, or None where it does not apply."""
    if not any(mistake.rule in rules for rules in case.rules_in_play.values()):
        return None
    numbers = [PLANTED[mistake.layer, mistake.name]] if mistake.fit else []
    try:
        return mistake.compute(case.call, *numbers)
    except (Unsupported, Rejected, Undefined):
        return None


def agree(caffe, one, other):
    """Whether two answers are equal in all the tensors that both have, within the tolerance of Caffe's."""
    for output in OUTPUTS:
        tensors = zip(*(getattr(answer, output) or () for answer in (caffe.answer, one, other)))
        for i, (own, a, b) in enumerate(tensors):
            if own is None:
                continue
            if not a.shape == b.shape == own.shape:
                if not np.array_equal(a, b, equal_nan=True):
                    return False
            elif tolerance_shares(a, b, caffe.tolerance((output, i))).max(initial=0) > 1:
                return False
    return True


@cache
def wrong_answers(layer):
    """For each mistake, the small cases on which it shows: by their ids, Caffe's answer and the mistake's."""
    found = {mistake: {} for mistake in mistakes_of(layer)}
    for case in accepted(layer):
        if case.size <= 2000:
            caffe = from_golden(case.call)
            for mistake in found:
                answer = answer_of(mistake, case)
                if answer and not agree(caffe, caffe.answer, answer):
                    found[mistake][case.case.id] = caffe, answer
    return found


def test_each_mistake_has_a_rule_and_a_name_of_its_own(layer):
    mistakes = mistakes_of(layer)
    assert mistakes
    assert [mistake.rule for mistake in mistakes if not find_rule(mistake.rule)] == []
    assert len({mistake.name for mistake in mistakes}) == len(mistakes)


def test_each_mistake_shows_on_some_case(layer):
    assert [mistake.name for mistake, shown in wrong_answers(layer).items() if not shown] == []


def test_no_two_mistakes_are_the_same(layer):
    for (one, its), (other, others) in combinations(wrong_answers(layer).items(), 2):
        same = its.keys() == others.keys() and all(agree(*its[case], others[case][1]) for case in its)
        assert not same, f"{one.name} and {other.name}"


def test_a_planted_number_is_found(layer):
    for mistake, shown in wrong_answers(layer).items():
        if mistake.fit:
            found = [
                PLANTED[layer, mistake.name] in mistake.fit(caffe.call, answer) for caffe, answer in shown.values()
            ]
            assert sum(found) > len(found) / 3, mistake.name
