"""The known mistakes in Power."""

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.layers._neuron import raised
from conformance_numpy.mistakes import Mistakes, golden, golden_as, golden_with, layer_of, only_if, setting
from conformance_numpy.mistakes.answers import with_bottom_diffs, with_top
from conformance_numpy.mistakes.fitting import EPSILONS, usual
from conformance_numpy.mistakes.slopes import curve, with_nan_where, with_slope

mistake = Mistakes("Power", "power")


def _base(call: Call) -> Array:
    layer = layer_of(call)
    return layer.scale * call.bottoms[0] + layer.shift


def _power_of(call: Call, base: Array, inner_slope: Array | float = 1) -> Outputs:
    """The power of another base, with the true derivative."""
    layer = layer_of(call)
    slope = layer.diff_scale * inner_slope * raised(base, layer.power - 1) if layer.power else 0
    return curve(call, raised(base, layer.power), slope)


@mistake("power", "it only scales and shifts; Caffe then raises to power_param.power")
def ignores_power(call: Call) -> Outputs:
    return golden_with(call, setting("power_param", power=None))


@mistake("scale", "it leaves the bottom unscaled; Caffe multiplies it by power_param.scale")
def ignores_scale(call: Call) -> Outputs:
    return golden_with(call, setting("power_param", scale=None))


@mistake("shift", "it adds nothing to the base; Caffe adds power_param.shift")
def ignores_shift(call: Call) -> Outputs:
    return golden_as(call, shift=0)


@mistake("power", "it truncates the power to a whole number; Caffe keeps its fraction")
def whole_power(call: Call) -> Outputs:
    return golden_with(call, setting("power_param", power=np.trunc(layer_of(call).power)))


@mistake("order", "its base is scale * (x + shift); Caffe's is scale * x + shift")
def shifts_before_scaling(call: Call) -> Outputs:
    layer = layer_of(call)
    return golden_as(call, shift=layer.shift * layer.scale)


@mistake("order", "it computes scale * x ^ power + shift; Caffe computes (scale * x + shift) ^ power")
def raises_first(call: Call) -> Outputs:
    layer = layer_of(call)
    answer = _power_of(call, call.bottoms[0])
    return with_top(answer, layer.scale * answer.tops[0] + layer.shift)


@mistake("negative-base", "it raises the magnitude of a negative base; Caffe keeps the sign, or gives NaN")
def power_of_the_magnitude(call: Call) -> Outputs:
    return _power_of(call, np.abs(_base(call)), np.sign(_base(call)))


@mistake("negative-base", "it gives NaN for a negative base; Caffe raises that to any whole power")
def through_the_logarithm(call: Call) -> Outputs:
    return with_nan_where(call, _base(call) < 0)


@mistake("gradient-at-zero", "its gradient at a base of 0 is the derivative; Caffe divides the top by the base")
def true_derivative_at_zero(call: Call) -> Outputs:
    layer, base = layer_of(call), _base(call)
    return with_slope(call, layer.diff_scale * raised(base, layer.power - 1), where=base == 0)


@mistake("zero-base", "it adds {number:g} to the base; Caffe adds no epsilon", fit=usual(*EPSILONS))
def adds_an_epsilon(call: Call, eps: float) -> Outputs:
    return _power_of(call, _base(call) + eps)


@mistake("backward", "its gradient lacks the factor scale; Caffe's has both power and scale")
def gradient_without_the_scale(call: Call) -> Outputs:
    scale = layer_of(call).scale
    only_if(scale)
    return with_bottom_diffs(golden(call), lambda gradient: gradient / scale)


@mistake("constant", "it reads the bottom and the diff at a power or a scale of 0; Caffe fills in constants")
def no_constant_case(call: Call) -> Outputs:
    return _power_of(call, _base(call))


@mistake("non-finite", "its gradient at an infinite base is the derivative; Caffe divides the top by the base")
def true_derivative_at_infinity(call: Call) -> Outputs:
    return _power_of(call, _base(call))


@mistake("non-finite", "it takes the square root of -inf, which is NaN; Caffe's pow gives +inf")
def square_root(call: Call) -> Outputs:
    only_if(layer_of(call).power == 0.5)
    return with_top(golden(call), np.sqrt(_base(call)))


@mistake("zero-base", "it takes a base of -0 for 0; Caffe adds no shift of 0, so the sign of -0 stays")
def adds_a_shift_of_zero(call: Call) -> Outputs:
    return with_top(golden(call), raised(_base(call), layer_of(call).power))
