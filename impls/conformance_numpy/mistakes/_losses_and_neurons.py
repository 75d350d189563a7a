"""The ways to vary the golden that the losses, the other classifiers and the element-wise layers share."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs, Unsupported
from conformance.layers.tolerance import FLT_EPSILON
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Fit, golden, golden_with

EPSILONS = (1e-7, 1e-8, 1e-12, 1e-10, 1e-6, 1e-5, 1e-9, 1e-4, 1e-15, 1e-16, 1e-20, 1e-30, FLT_EPSILON)


def usual(*numbers: float) -> Fit:
    """Propose the numbers that people use. One that is solved for would fit any single wrong value, such as a loss."""
    return lambda call, outputs: numbers


def only_if(condition: object) -> None:
    if not condition:
        raise Unsupported("the mistake does not apply to this call")


def layer_of(call: Call) -> Any:
    """The call's definition, with the attributes of its own type."""
    return call.definition


def diff_of(call: Call) -> Array:
    """The diff of the first top, for a mistake that shows only in the backward pass."""
    if call.top_diffs is None:
        raise Unsupported("the call has no backward pass")
    return call.top_diffs[0]


def golden_as(call: Call, **attributes: object) -> Outputs:
    """The golden's answer if the definition had resolved some parameters otherwise. None may change a shape."""
    layer = copy(call.definition)
    for name, value in attributes.items():
        if not hasattr(layer, name):
            raise AttributeError(f"{type(layer).__name__} has no {name}")
        setattr(layer, name, value)
    changed = replace(call)
    changed.adopt(layer)
    return golden(changed)


def golden_on(call: Call, bottom: Array, index: int = 0) -> Outputs:
    """The golden's answer with other values in one bottom, to which they are reshaped."""
    bottoms = list(call.bottoms)
    bottoms[index] = np.asarray(bottom, bottoms[index].dtype).reshape(bottoms[index].shape)
    return golden(replace(call, bottoms=bottoms))


def with_top(answer: Outputs, top: Array | float, index: int = 0) -> Outputs:
    tops = list(answer.tops)
    tops[index] = np.asarray(top, tops[index].dtype)
    return replace(answer, tops=tops)


def with_gradients(answer: Outputs, change: Callable[[Array], Array]) -> Outputs:
    """The answer after `change` has been applied to each bottom's gradient, if there are any."""
    if answer.bottom_diffs is None:
        return answer
    diffs = [None if diff is None else np.asarray(change(diff), diff.dtype) for diff in answer.bottom_diffs]
    return replace(answer, bottom_diffs=diffs)


def scaled(answer: Outputs, factor: float) -> Outputs:
    """The first top and the bottoms' gradients times a factor."""
    return with_gradients(with_top(answer, answer.tops[0] * factor), lambda gradient: gradient * factor)


def chained(call: Call, inner: Outputs) -> Outputs:
    """The layer applied to its own top, which `inner` holds, with the gradient through both."""
    outer = golden_on(call, inner.tops[0])
    if outer.bottom_diffs is None:
        return outer
    return replace(outer, bottom_diffs=golden_with(call, top_diffs=outer.bottom_diffs).bottom_diffs)
