"""The known mistakes of Normalize."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, diff_of, golden, golden_as, golden_with, layer_of
from conformance_numpy.mistakes.answers import gradients_of, with_gradients

mistake = Mistakes("Normalize", "normalize")


def divided(call: Call, divisor: Callable[[Array], Array]) -> Outputs:
    """The top with another divisor, which is a function of the plain Euclidean norm."""
    layer, bottom = layer_of(call), call.bottoms[0]
    norm = np.sqrt(np.square(bottom).sum(layer.norm_axes, keepdims=True))
    return Outputs([bottom / divisor(norm) * call.blobs[0].reshape(layer.scale_shape)])


def unscaled(call: Call) -> Call:
    return replace(call, blobs=[np.ones_like(call.blobs[0])])


@mistake("forward", "it leaves out the learned scale")
def ignores_the_scale(call: Call) -> Outputs:
    return golden(unscaled(call))


@mistake("forward", "it normalises each position on its own; across_spatial is true by default")
def always_each_position(call: Call) -> Outputs:
    return golden_as(call, norm_axes=(1,))


@mistake("each-position", "it normalises each item as a whole; without across_spatial, each position has its own norm")
def always_across_spatial(call: Call) -> Outputs:
    return golden_as(call, norm_axes=tuple(range(1, call.bottoms[0].ndim)))


@mistake("channel-scales", "it multiplies every channel by the first one's scale")
def first_scale_only(call: Call) -> Outputs:
    return golden_with(call, blobs=[np.full_like(call.blobs[0], call.blobs[0].flat[0])])


@mistake("eps", "it adds eps to the norm; Caffe adds it to the sum of squares")
def eps_outside_the_root(call: Call) -> Outputs:
    return divided(call, lambda norm: norm + layer_of(call).eps)


@mistake("eps", "it divides by the larger of the norm and eps; Caffe adds eps to the sum of squares")
def eps_as_a_floor(call: Call) -> Outputs:
    return divided(call, lambda norm: np.maximum(norm, layer_of(call).eps))


@mistake("eps", "it has no eps, like ONNX's LpNormalization; Caffe adds eps to the sum of squares")
def without_eps(call: Call) -> Outputs:
    return divided(call, lambda norm: np.where(norm == 0, 1, norm))


@mistake("scale-last", "its gradient is the exact derivative; Caffe multiplies by each channel's scale last")
def exact_derivative(call: Call) -> Outputs:
    diff = diff_of(call) * call.blobs[0].reshape(layer_of(call).scale_shape)
    exact = golden(replace(unscaled(call), top_diffs=[diff]))
    return with_gradients(call, [gradients_of(call, exact)[0], gradients_of(call, golden(call))[1]])


@mistake("zero-scale", "the gradient of a scale of 0 is finite; Caffe divides by the scale, and gives NaN")
def finite_at_zero(call: Call) -> Outputs:
    return with_gradients(call, [gradients_of(call, golden(call))[0], gradients_of(call, golden(unscaled(call)))[1]])
