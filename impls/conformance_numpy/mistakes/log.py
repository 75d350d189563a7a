"""The known mistakes in Log."""

import numpy as np

from conformance import Call, Outputs
from conformance.layers.tolerance import FLT_MIN
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, golden, golden_as, golden_with, layer_of, only_if, setting
from conformance_numpy.mistakes.answers import scaled, with_top
from conformance_numpy.mistakes.fitting import EPSILONS, usual
from conformance_numpy.mistakes.slopes import curve

mistake = Mistakes("Log", "log")


def _argument(call: Call) -> Array:
    layer = layer_of(call)
    return layer.scale * call.bottoms[0] + layer.shift


def _logarithm(call: Call, argument: Array) -> Outputs:
    """The answer for another argument in the place of scale * x + shift."""
    layer = layer_of(call)
    return curve(call, np.log(argument) * layer.base_scale, layer.diff_scale / argument)


@mistake("base", "it takes the natural logarithm; Caffe takes it to log_param.base")
def ignores_base(call: Call) -> Outputs:
    return golden_with(call, setting("log_param", base=None))


@mistake("scale", "it leaves the bottom unscaled; Caffe multiplies it by log_param.scale")
def ignores_scale(call: Call) -> Outputs:
    return golden_with(call, setting("log_param", scale=None))


@mistake("shift", "it adds nothing to the argument; Caffe adds log_param.shift")
def ignores_shift(call: Call) -> Outputs:
    return golden_as(call, shift=0)


@mistake("forward", "it computes the plain log(x); Caffe reads base, scale and shift from log_param")
def ignores_all_parameters(call: Call) -> Outputs:
    return golden_with(call, lambda layer: layer.ClearField("log_param"))


@mistake("forward", "it takes {number:g} for the default base; Caffe takes e", fit=usual(10, 2))
def other_default_base(call: Call, base: float) -> Outputs:
    only_if(call.layer.log_param.base == -1)
    return scaled(golden(call), 1 / np.log(base))


@mistake("scale", "its argument is scale * (x + shift); Caffe's is scale * x + shift")
def shifts_before_scaling(call: Call) -> Outputs:
    layer = layer_of(call)
    return golden_as(call, shift=layer.shift * layer.scale)


@mistake("base", "it multiplies the natural logarithm by log(base); Caffe divides by that")
def multiplies_by_the_base(call: Call) -> Outputs:
    return scaled(golden(call), layer_of(call).base_scale ** -2)


@mistake("no-clamp", "it adds {number:g} to the argument; Caffe adds no epsilon", fit=usual(*EPSILONS))
def adds_an_epsilon(call: Call, eps: float) -> Outputs:
    return _logarithm(call, _argument(call) + eps)


@mistake("no-clamp", "it floors the argument at {number:g}; Caffe has no floor", fit=usual(*EPSILONS, FLT_MIN))
def floors_the_argument(call: Call, floor: float) -> Outputs:
    return _logarithm(call, np.maximum(_argument(call), floor))


@mistake("negative", "it takes the logarithm of a negative argument's magnitude; Caffe gives NaN")
def logarithm_of_the_magnitude(call: Call) -> Outputs:
    return with_top(golden(call), _logarithm(call, np.abs(_argument(call))).tops[0])


@mistake("backward", "its gradient lacks the factor scale; Caffe's is diff * scale / (argument * log(base))")
def gradient_without_the_scale(call: Call) -> Outputs:
    return golden_as(call, diff_scale=layer_of(call).base_scale)


@mistake("backward", "its gradient is not divided by log(base); Caffe's is diff * scale / (argument * log(base))")
def gradient_without_the_base(call: Call) -> Outputs:
    return golden_as(call, diff_scale=layer_of(call).scale)


@mistake("no-clamp", "its gradient at -0 is that at 0; Caffe adds no shift of 0, so the sign of -0 stays")
def adds_a_shift_of_zero(call: Call) -> Outputs:
    return _logarithm(call, _argument(call))
