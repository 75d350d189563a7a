"""The golden's gradients against finite differences in float64."""

from dataclasses import replace

import numpy as np
import pytest

from bundled import LAYERS, accepted, fork_table
from conformance.backends.registry import golden
from conformance.layers.tolerance import largest

STEP = 1e-6

# How many of a layer's gradients have no derivative to be compared with, because their two one-sided slopes differ.
# Such a case sits on a kink or a tie, or curves more sharply than the step can follow.
WITHOUT_DERIVATIVE = {
    "AbsVal": 5,
    "BatchNorm": 1,
    "Clip": 6,
    "ContrastiveLoss": 2,
    "ELU": 5,
    "Eltwise": 22,
    "EuclideanLoss": 2,
    "HingeLoss": 2,
    "MultinomialLogisticLoss": 1,
    "PReLU": 2,
    "Pooling": 32,
    "ReLU": 8,
    "Reduction": 1,
    "SPP": 3,
} | fork_table("WITHOUT_DERIVATIVE")


def is_ordinary(tensors):
    return all(np.isfinite(x).all() and largest(x) < 1e4 for x in tensors)


def slopes(call, group, index, direction):
    """The one-sided slopes of sum(top * top_diff) along a direction of one input."""

    def objective(step):
        tensors = list(getattr(call, group))
        tensors[index] = np.asarray(tensors[index] + step * direction)
        tops = golden(replace(call, top_diffs=None, **{group: tensors})).tops
        return sum(float((tops[i] * call.top_diffs[i]).sum()) for i in call.definition.gradient_tops)

    below, at, above = objective(-STEP), objective(0), objective(STEP)
    return (at - below) / STEP, (above - at) / STEP, abs(at) * 1e-8


@pytest.mark.parametrize("layer", LAYERS)
def test_backward_is_the_derivative(layer):
    random, checked, without_derivative = np.random.default_rng(0), 0, []
    for prepared in accepted(layer):
        call, definition = prepared.call, prepared.call.definition
        if not call.top_diffs or prepared.size > 5000 or not is_ordinary([*call.bottoms, *call.blobs, *call.top_diffs]):
            continue
        if not definition.is_derivative(call):
            continue
        wide = {
            group: [x.astype(np.float64) for x in getattr(call, group)] for group in ("bottoms", "blobs", "top_diffs")
        }
        call = replace(call, **wide)
        answer = golden(call)
        assert all(top.dtype == np.float64 for top in answer.tops), prepared.case.id
        gradients = [("bottoms", i, answer.bottom_diffs[i]) for i in definition.gradient_bottoms]
        gradients += [("blobs", i, answer.blob_diffs[i]) for i in definition.gradient_blobs]
        if not is_ordinary([*answer.tops, *(gradient for *_, gradient in gradients)]):
            continue
        for group, index, gradient in gradients:
            direction = random.standard_normal(gradient.shape)
            left, right, noise = slopes(call, group, index, direction)
            allowed = 1e-4 * float(np.abs(gradient * direction).sum()) + noise + 1e-6
            if abs(left - right) <= allowed:
                checked += 1
                slope = float((gradient * direction).sum())
                assert abs((left + right) / 2 - slope) <= allowed, f"{prepared.case.id}: {group}[{index}]"
            else:
                without_derivative.append(f"{prepared.case.id}: {group}[{index}]")
    assert len(without_derivative) == WITHOUT_DERIVATIVE.get(layer, 0), without_derivative
    calls = [prepared.call for prepared in accepted(layer)]
    assert checked or not any(call.top_diffs and call.definition.is_derivative(call) for call in calls)
