"""The ways to vary the golden that the losses, the other classifiers and the element-wise layers share."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.layers.tolerance import FLT_EPSILON
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Fit, diffs_of, golden, golden_with

EPSILONS = (1e-7, 1e-8, 1e-12, 1e-10, 1e-6, 1e-5, 1e-9, 1e-4, 1e-15, 1e-16, 1e-20, 1e-30, FLT_EPSILON)


def usual(*numbers: float) -> Fit:
    """Propose the numbers that people use. One that is solved for would fit any single wrong value, such as a loss."""
    return lambda call, outputs: numbers


def diff_of(call: Call) -> Array:
    """The diff of the first top, for a mistake that shows only in the backward pass."""
    return diffs_of(call)[0]


def golden_on(call: Call, bottom: Array, index: int = 0) -> Outputs:
    """The golden's answer with other values in one bottom, to which they are reshaped."""
    bottoms = list(call.bottoms)
    bottoms[index] = np.asarray(bottom, bottoms[index].dtype).reshape(bottoms[index].shape)
    return golden(replace(call, bottoms=bottoms))


def with_top(answer: Outputs, top: Array | float, index: int = 0) -> Outputs:
    tops = list(answer.tops)
    tops[index] = np.asarray(top, tops[index].dtype)
    return replace(answer, tops=tops)


def with_bottom_diffs(answer: Outputs, change: Callable[[Array], Array]) -> Outputs:
    """The answer after `change` has been applied to each bottom's gradient, if there are any."""
    if answer.bottom_diffs is None:
        return answer
    diffs = [None if diff is None else np.asarray(change(diff), diff.dtype) for diff in answer.bottom_diffs]
    return replace(answer, bottom_diffs=diffs)


def scaled(answer: Outputs, factor: float) -> Outputs:
    """The first top and the bottoms' gradients times a factor."""
    return with_bottom_diffs(with_top(answer, answer.tops[0] * factor), lambda gradient: gradient * factor)


def chained(call: Call, inner: Outputs) -> Outputs:
    """The layer applied to its own top, which `inner` holds, with the gradient through both."""
    outer = golden_on(call, inner.tops[0])
    if outer.bottom_diffs is None:
        return outer
    return replace(outer, bottom_diffs=golden_with(call, top_diffs=outer.bottom_diffs).bottom_diffs)
