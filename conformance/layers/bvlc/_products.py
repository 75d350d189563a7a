"""What the layers that sum products share: their optional bias, and the rounding of their sums."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from conformance.layers.definition import Call, Definition
from conformance.layers.fillers import check_filler
from conformance.layers.tolerance import Rounding, all_finite
from conformance.schema import Message
from conformance.schema.blobs import Array, Shape

BIAS_RECIPE = {"normal": {"std": 0.25}}
DOT_STEPS: float = 16


def set_up_blobs(layer: Definition, param: Message, weights: Shape) -> None:
    """Give a layer its weights and, unless `bias_term` is false, a bias for each output."""
    layer.blob_shapes = [weights]
    if param.bias_term:
        layer.blob_shapes.append((param.num_output,))
    for filler, shape in zip((param.weight_filler, param.bias_filler), layer.blob_shapes):
        check_filler(layer, filler, shape)


def with_bias_recipe(weights: dict[str, Any], bias_term: bool) -> list[dict[str, Any]]:
    """The recipe of the weights, followed by that of the bias if there is one."""
    return [weights, BIAS_RECIPE] if bias_term else [weights]


def magnitudes(values: Array) -> Array:
    """Absolute values, with 0 for NaN and infinities: a sum that has one of those is not rounded."""
    result = np.asarray(np.abs(values))
    if not math.isfinite(result.max()):
        result[~np.isfinite(result)] = 0
    return result


def dot_rounding(terms: int, total: Any, runs: Any = 0.0, steps: float = DOT_STEPS) -> Rounding:
    """The rounding in sums of `terms` values whose magnitudes add up to at most `total`.

    No partial sum exceeds `total`, and terms of mixed signs leave an error below one step of it however
    many they are; `steps` leave room for fast algorithms' transforms. They are counted in the typical size of
    such a sum, `total` over the root of `terms`, so that the limits on a number of steps apply to them.
    Equal terms all round the same way, so `runs`, the size of any long stretch of one sign, counts in full.
    """
    root = math.sqrt(terms)
    return Rounding(16 + terms / 4, np.maximum(total / root, magnitudes(runs)), steps * root)


def plane_sum_rounding(planes: Array, shape: Shape) -> Rounding:
    """The rounding in the sums of (item, channel, cell) over items and cells, which have the given shape."""
    total = magnitudes(planes).sum((0, 2), np.float64)
    runs = np.linalg.norm(planes.sum(2, np.float64), axis=0)  # After global pooling a plane's diffs are equal.
    return dot_rounding(planes.size // total.size, total.reshape(shape), runs.reshape(shape))


def bias_rules(call: Call, bias_term: bool) -> Iterator[str]:
    """The rules on a bias that is on by default. It is the last blob."""
    if not bias_term:
        yield "no-bias"
    elif call.blobs[-1].any():
        yield "bias"


def non_finite_rules(call: Call) -> Iterator[str]:
    """The rule `non-finite`, if any input of the call holds NaN or an infinity."""
    if not all_finite(*call.bottoms, *call.blobs, *call.top_diffs or ()):
        yield "non-finite"
