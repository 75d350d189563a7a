"""Each known mistake of the losses, the classifiers and the element-wise layers is wrong in a way of its own."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

from bundled import accepted
from conformance import Rejected, Undefined, Unsupported
from conformance.cases.rules import find_rule
from conformance.check.compare import tolerance_shares
from conformance.check.expect import from_golden, tensor_at
from conformance_numpy.mistakes import mistakes_of

LAYERS = [
    *("Accuracy", "ArgMax", "Softmax", "SoftmaxWithLoss", "ContrastiveLoss", "EuclideanLoss", "HingeLoss"),
    *("InfogainLoss", "MultinomialLogisticLoss", "SigmoidCrossEntropyLoss", "AbsVal", "BNLL", "Clip", "Dropout"),
    *("ELU", "Exp", "Log", "Power", "PReLU", "ReLU", "Sigmoid", "Swish", "TanH", "Threshold"),
]

pytestmark = pytest.mark.parametrize("layer", LAYERS)


class Example:
    """A small bundled case with Caffe's answer."""

    def __init__(self, prepared):
        expected = from_golden(prepared.call)
        self.call, self.caffe = prepared.call, expected.answer
        self.rules = {rule for rules in prepared.rules_in_play.values() for rule in rules}
        keys = [key for check in prepared.checks for key in prepared.computed(check) if key[0] != "blobs"]
        self.tolerances = {key: expected.tolerance(key) for key in keys}

    def numbers(self, mistake, outputs):
        return list(mistake.fit(self.call, outputs))

    def answer(self, mistake, *number):
        """What a port with the mistake gives, which is Caffe's answer where the mistake is not tried."""
        if mistake.rule not in self.rules:
            return self.caffe
        try:
            with np.errstate(all="ignore"):
                return mistake.compute(self.call, *number)
        except (Rejected, Undefined, Unsupported):
            return self.caffe

    def agree(self, first, second):
        keys = [key for key in self.tolerances if getattr(first, key[0]) and getattr(second, key[0])]
        return first is second or all(self._close(key, tensor_at(first, key), tensor_at(second, key)) for key in keys)

    def _close(self, key, first, second):
        if first.shape == second.shape == tensor_at(self.caffe, key).shape:
            return tolerance_shares(first, second, self.tolerances[key]).max() <= 1
        return first.shape == second.shape and np.allclose(first, second, atol=0, equal_nan=True)


@cache
def examples(layer):
    return [Example(prepared) for prepared in accepted(layer) if prepared.size <= 2000]


def planted(mistake):
    """The first number that a fitted mistake proposes, as the arguments after the call."""
    example = examples(mistake.layer)[0]
    return example.numbers(mistake, example.caffe)[:1] if mistake.fit else []


@cache
def answers(mistake):
    number = planted(mistake)
    return [example.answer(mistake, *number) for example in examples(mistake.layer)]


def agree_everywhere(layer, first, second):
    return all(example.agree(one, other) for example, one, other in zip(examples(layer), first, second))


def test_each_mistake_has_a_name_a_rule_and_words(layer):
    mistakes = mistakes_of(layer)
    assert len({mistake.name for mistake in mistakes}) == len(mistakes) > 0
    for mistake in mistakes:
        assert mistake.layer == layer and find_rule(mistake.rule), mistake.name
        assert "; " in mistake.words and not mistake.words.endswith("."), mistake.name
        assert ("{number:g}" in mistake.words) == bool(mistake.fit), mistake.name


def test_each_mistake_shows_on_a_small_case(layer):
    caffe = [example.caffe for example in examples(layer)]
    assert [mistake.name for mistake in mistakes_of(layer) if agree_everywhere(layer, caffe, answers(mistake))] == []


def test_no_two_mistakes_agree_on_all_small_cases(layer):
    pairs = combinations(mistakes_of(layer), 2)
    assert [(a.name, b.name) for a, b in pairs if agree_everywhere(layer, answers(a), answers(b))] == []


def test_a_fitted_mistake_recovers_a_planted_number_and_no_other(layer):
    def recovered(mistake):
        for example, outputs in zip(examples(layer), answers(mistake)):
            if not example.agree(example.caffe, outputs):
                numbers = example.numbers(mistake, outputs)
                yield [number for number in numbers if example.agree(outputs, example.answer(mistake, number))]

    fitted = [mistake for mistake in mistakes_of(layer) if mistake.fit]
    assert [mistake.name for mistake in fitted if planted(mistake) not in recovered(mistake)] == []
