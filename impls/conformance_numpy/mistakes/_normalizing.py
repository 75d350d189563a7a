"""What the mistakes of BatchNorm, MVN and LRN share: other divisors, and the fitting of their numbers."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array, Shape
from conformance_numpy.layers._moments import group_mean
from conformance_numpy.mistakes import golden


def centred(call: Call, folded: Shape) -> tuple[Array, Array]:
    """The bottom, folded to (outer, groups, inner), less each group's mean, and each group's variance."""
    x = call.bottoms[0].reshape(folded)
    x = x - group_mean(x)
    return x, group_mean(x, x)


def normalized(
    call: Call, folded: Shape, divisor: Callable[[Array], Array], slope: Callable[[Array], Any] = lambda variance: 1
) -> Outputs:
    """Each group less its mean, over a function of its variance. `slope` is the derivative of its square."""
    x, variance = centred(call, folded)
    top = x / divisor(variance)
    answer = replace(golden(call.without_backward()), tops=[top.reshape(call.definition.top_shapes[0])])
    if call.top_diffs is None:
        return answer
    diff = call.top_diffs[0].reshape(folded)
    gradient = (diff - group_mean(diff) - top * group_mean(diff, top) * slope(variance)) / divisor(variance)
    return replace(answer, bottom_diffs=[gradient.reshape(call.bottoms[0].shape)], blob_diffs=[])


def first_top(outputs: Outputs, shape: Shape) -> Array:
    """A port's first top in float64 and in this shape. It is all NaN if the port has no top of that size."""
    if not outputs.tops or outputs.tops[0].size != math.prod(shape):
        return np.full(shape, np.nan)
    return outputs.tops[0].astype(np.float64).reshape(shape)


def narrowest_group(x: Array, variance: Array, outputs: Outputs) -> tuple[float, float]:
    """The smallest variance of a group that is not all zeros in `x`, and what the port has divided that group by.

    An eps shows best there. Both are NaN unless there is a second group, since an eps explains any divisor of one.
    """
    top = first_top(outputs, x.shape)
    divisors = (group_mean(top, x) / group_mean(top, top)).ravel()
    usable = np.flatnonzero(np.isfinite(divisors))
    if len(usable) < 2:
        return math.nan, math.nan
    group = usable[variance.ravel()[usable].argmin()]
    return float(variance.ravel()[group]), float(divisors[group])
