"""The known mistakes of MVN."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, diff_of, golden, golden_as, layer_of, only_if, setting
from conformance_numpy.mistakes._normalizing import centred, narrowest_group, normalized
from conformance_numpy.mistakes.answers import with_gradients
from conformance_numpy.mistakes.fitting import round_eps
from conformance_numpy.mistakes.moves import reshaped, variation

mistake = Mistakes("MVN", "mvn")


def divided(call: Call, *functions: Callable[[Array], Any]) -> Outputs:
    """The layer with another divisor, and its slope, as `normalized` takes them."""
    only_if(layer_of(call).normalize_variance)
    return normalized(call, layer_of(call).folded, *functions)


def fit_eps_inside(call: Call, outputs: Outputs) -> list[float]:
    variance, divisor = narrowest_group(*centred(call, layer_of(call).folded), outputs)
    return round_eps(divisor * divisor - variance)


def fit_eps_outside(call: Call, outputs: Outputs) -> list[float]:
    variance, divisor = narrowest_group(*centred(call, layer_of(call).folded), outputs)
    return [0, *round_eps(divisor - math.sqrt(variance))]  # Without any eps, the difference is mere rounding.


@mistake("eps-outside-root", "it adds eps to the variance; Caffe adds it to the variance's root")
def eps_inside_the_root(call: Call) -> Outputs:
    return divided(call, lambda variance: np.sqrt(variance + layer_of(call).eps))


@mistake("forward", "it divides by the unbiased deviation; Caffe uses that of the population")
def unbiased_deviation(call: Call) -> Outputs:
    layer = layer_of(call)
    correction = layer.count / max(layer.count - 1, 1)

    def deviation(variance: Array) -> Array:
        return np.sqrt(variance * correction)

    return divided(call, lambda v: deviation(v) + layer.eps, lambda v: correction * (1 + layer.eps / deviation(v)))


@mistake("eps", "it computes as if eps were 1e-09; Caffe uses the layer's")
def ignores_eps(call: Call) -> Outputs:
    return variation(call, setting("mvn_param", eps=None))


@mistake("forward", "it adds {number:g} to the variance; Caffe adds eps, 1e-09 by default, to its root", fit_eps_inside)
def another_eps_inside(call: Call, eps: float) -> Outputs:
    return divided(call, lambda variance: np.sqrt(variance + eps))


@mistake("forward", "it computes as if eps were {number:g}; Caffe uses the layer's, 1e-09 by default", fit_eps_outside)
def another_eps(call: Call, eps: float) -> Outputs:
    return golden_as(call, eps=eps)


@mistake("across-channels", "it normalises each plane on its own; with across_channels, Caffe takes the whole item")
def ignores_across_channels(call: Call) -> Outputs:
    return variation(call, setting("mvn_param", across_channels=False))


@mistake("forward", "it normalises each item as a whole; without across_channels, Caffe takes each plane on its own")
def always_across_channels(call: Call) -> Outputs:
    return variation(call, setting("mvn_param", across_channels=True))


@mistake("forward", "it normalises each channel over the whole batch; Caffe's statistics stay within one item")
def across_the_batch(call: Call) -> Outputs:
    return golden_as(call, folded=(*call.definition.top_shapes[0][:2], -1))


@mistake("mean-only", "it divides by the deviation; without normalize_variance, Caffe only subtracts the mean")
def always_divides(call: Call) -> Outputs:
    return variation(call, setting("mvn_param", normalize_variance=True))


@mistake(
    "forward", "it only subtracts the mean; Caffe also divides by the deviation unless normalize_variance is false"
)
def never_divides(call: Call) -> Outputs:
    return variation(call, setting("mvn_param", normalize_variance=False))


@mistake("four-axis-top", "its top has the bottom's shape; Caffe's always has four axes")
def keeps_the_shape(call: Call) -> Outputs:
    return replace(golden(call), tops=reshaped(call, call.bottoms[0].shape).tops)


@mistake("backward", "its gradient takes the deviation for a constant; Caffe's goes through it")
def constant_deviation(call: Call) -> Outputs:
    return divided(call, lambda variance: np.sqrt(variance) + layer_of(call).eps, lambda variance: 0)


@mistake("backward", "its gradient takes the statistics for constants; Caffe's goes through them")
def constant_statistics(call: Call) -> Outputs:
    layer = layer_of(call)
    diff = diff_of(call).reshape(layer.folded)
    if layer.normalize_variance:
        diff = diff / (np.sqrt(centred(call, layer.folded)[1]) + layer.eps)
    return with_gradients(call, [diff.reshape(call.bottoms[0].shape)])


@mistake("eps-gradient", "its gradient is the exact derivative; Caffe's treats deviation + eps as the deviation")
def exact_derivative(call: Call) -> Outputs:
    eps = layer_of(call).eps
    return divided(call, lambda variance: np.sqrt(variance) + eps, lambda variance: 1 + eps / np.sqrt(variance))
