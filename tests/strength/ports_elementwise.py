"""Wrong and faithful ports of the element-wise layers."""

import math
from dataclasses import replace

import numpy as np

from conformance import Outputs
from conformance.backends.registry import golden
from conformance_numpy.mistakes import golden_with
from strength import faithful, wrong

MASTER = {"revision": "master"}


def with_slope(call, slope):
    """The right top, with another gradient for the bottom."""
    return replace(golden(call), bottom_diffs=call.top_diffs and [call.top_diffs[0] * slope])


def sloped(call, top, slope):
    return Outputs([top], call.top_diffs and [call.top_diffs[0] * slope])


def at_zero(call, x, slope):
    """Right except for the slope at exactly 0."""
    answer = golden(call)
    if call.top_diffs is None:
        return answer
    return replace(answer, bottom_diffs=[np.where(x == 0, call.top_diffs[0] * slope, answer.bottom_diffs[0])])


def ignoring(layer_type, field, rule, **options):
    """Register a port that never reads one field."""

    def port(call, *tensors):
        return golden_with(call, lambda layer: getattr(layer, f"{layer_type.lower()}_param").ClearField(field))

    port.__name__ = f"ignores_{field}"
    wrong(layer_type, rule, **options)(port)


ignoring("ReLU", "negative_slope", "relu.negative-slope")
ignoring("Power", "power", "power.power")
ignoring("Power", "shift", "power.shift")
ignoring("ELU", "alpha", "elu.alpha")
ignoring("Exp", "base", "exp.base")
ignoring("Exp", "scale", "exp.scale")
ignoring("Log", "base", "log.base")
ignoring("Log", "shift", "log.shift")
ignoring("Threshold", "threshold", "threshold.threshold")
ignoring("Swish", "beta", "swish.beta", **MASTER)


@wrong("ReLU", "relu.steep-slope")
def larger_of_x_and_slope_times_x(call, x):
    return np.where(np.isfinite(x), np.maximum(x, call.definition.slope * x), golden(call).tops[0])


@wrong("ReLU", "relu.gradient-at-zero")
def zero_is_positive(call, x):
    return at_zero(call, x, 1)


@wrong("ReLU", "relu.infinity")
def skips_a_slope_of_zero(call, x):
    return golden(call).tops if call.definition.slope else np.maximum(x, 0)


@wrong("ReLU", "relu.nan")
def maximum_drops_nan(call, x):
    return np.fmax(x, 0) + call.definition.slope * np.fmin(x, 0)


@wrong("ReLU", "layer.non-finite-diffs")
def selects_the_diff(call, x):
    if call.definition.slope or call.top_diffs is None:
        return golden(call)
    return replace(golden(call), bottom_diffs=[np.where(x > 0, call.top_diffs[0], 0)])


@wrong("PReLU", "prelu.channel-axis")
def slopes_along_the_last_axis(call, x, slopes):
    return np.maximum(x, 0) + slopes * np.minimum(x, 0)


@wrong("PReLU", "prelu.any-slope")
def clamps_the_slopes(call, x, slopes):
    return golden_with(call, blobs=[np.asarray(np.clip(slopes, 0, 1))])


@wrong("PReLU", "prelu.slope-gradient")
def averages_over_the_batch(call, x, slopes):
    answer = golden(call)
    return replace(answer, blob_diffs=answer.blob_diffs and [answer.blob_diffs[0] / len(x)])


@wrong("PReLU", "prelu.forward")
def keeps_the_starting_slopes(call, x, slopes):
    return golden_with(call, blobs=[np.full_like(slopes, 0.25)])


@wrong("Dropout", "dropout.forward")
def scales_when_testing(call, x):
    return x * (1 - call.definition.ratio) if call.definition.phase == "TEST" else golden(call)


@wrong("Dropout", "dropout.drop-all")
def always_the_identity(call, x):
    return x


@wrong("Sigmoid", "sigmoid.saturation")
def quotient_of_exponentials(call, x):
    return np.where(np.isinf(x), x > 0, np.exp(x) / (1 + np.exp(x)))


@wrong("Sigmoid", "sigmoid.backward")
def slope_from_the_bottom(call, x):
    return with_slope(call, x * (1 - x))


@wrong("Sigmoid", "layer.any-rank")
def scalar_becomes_a_vector(call, x):
    return np.atleast_1d(golden(call).tops[0])


@faithful("Sigmoid")
def through_tanh(call, x):
    top = 0.5 * np.tanh(0.5 * x) + 0.5
    return sloped(call, top, top * (1 - top))


@faithful("Sigmoid", precision="float64")
def exact_tails(call, x):
    return sloped(call, np.exp(-np.logaddexp(0, -x)), 0.25 / np.cosh(x / 2) ** 2)


@wrong("TanH", "tanh.small-values")
def through_the_sigmoid(call, x):
    return 2 / (1 + np.exp(-2 * x)) - 1


@wrong("TanH", "tanh.saturation")
def clamps_early(call, x):
    return np.tanh(np.clip(x, -4, 4))


@faithful("TanH", precision="float64")
def exact_slope(call, x):
    return sloped(call, np.tanh(x), np.cosh(x) ** -2)


@wrong("Power", "power.order")
def shifts_before_scaling(call, x):
    def edit(layer):
        layer.power_param.shift *= layer.power_param.scale

    return golden_with(call, edit)


@wrong("Power", "power.negative-base")
def power_of_the_magnitude(call, x):
    layer = call.definition
    if layer.power == 1 or layer.is_constant:
        return golden(call)
    return np.abs(layer.scale * x + layer.shift) ** layer.power


@wrong("Power", "power.gradient-at-zero")
def true_derivative_at_zero(call, x):
    return at_zero(call, x, 0) if call.definition.power > 2 and not call.definition.shift else golden(call)


@faithful("Power")
def fused_and_through_the_logarithm(call, x):
    layer, top = call.definition, golden(call).tops[0]
    base = (x.astype(np.float64) * layer.scale + layer.shift).astype(np.float32)
    return np.where((base > 0) & np.isfinite(base), np.exp(layer.power * np.log(base)), top)


@wrong("ELU", "elu.gradient-at-zero")
def slope_one_at_zero(call, x):
    return at_zero(call, x, 1)


@wrong("ELU", "elu.large-values")
def masks_after_the_exponential(call, x):
    return np.maximum(x, 0) + (x <= 0) * call.definition.alpha * np.expm1(np.minimum(x, 1e4))


@faithful("ELU")
def with_expm1(call, x):
    alpha = call.definition.alpha
    slope = np.where(x == np.inf, np.nan, np.where(x > 0, 1, alpha * np.exp(x)))
    return sloped(call, np.where(x > 0, x, alpha * np.expm1(x)), slope)


@wrong("AbsVal", "abs_val.gradient-at-zero")
def copies_the_sign_bit(call, x):
    return at_zero(call, x, np.copysign(1, x))


@wrong("AbsVal", "abs_val.non-finite")
def sign_keeps_nan(call, x):
    return with_slope(call, np.sign(x))


@wrong("BNLL", "bnll.large-values")
def overflows(call, x):
    return np.log1p(np.exp(x))


@wrong("BNLL", "bnll.gradient-at-zero")
def autograd_through_the_kinks(call, x):
    return at_zero(call, x, 0)


@faithful("BNLL")
def logarithm_of_the_rounded_sum(call, x):
    return sloped(call, np.maximum(x, 0) + np.log(1 + np.exp(-np.abs(x))), 1 / (1 + np.exp(-x)))


@wrong("Exp", "exp.separate-shift")
def one_exponential(call, x):
    layer = call.definition
    return np.exp(layer.inner_scale * x + layer.log_base * layer.param.shift)


@wrong("Exp", "exp.bad-base", rejects=False)
def any_negative_base_is_e(call, x):
    def edit(layer):
        layer.exp_param.base = -1 if layer.exp_param.base < 0 else layer.exp_param.base

    return golden_with(call, edit)


@faithful("Exp")
def through_powers_of_two(call, x):
    layer = call.definition
    top = np.exp2(x * (layer.inner_scale / math.log(2))) * layer.outer_scale
    return sloped(call, top, top * layer.inner_scale)


@wrong("Log", "log.no-clamp")
def adds_an_epsilon(call, x):
    layer = call.definition
    return np.log(layer.scale * x + layer.shift + 1e-12) * layer.base_scale


@faithful("Log", precision="float64")
def through_log2(call, x):
    param = call.layer.log_param
    return np.log2(param.scale * x + param.shift) / math.log2(math.e if param.base == -1 else param.base)


@wrong("Threshold", "threshold.strict")
def equal_counts(call, x):
    return np.float32((x >= call.definition.threshold) & (x > -np.inf))


@wrong("Threshold", "threshold.forward")
def keeps_the_value(call, x):
    return np.where(x > call.definition.threshold, x, 0)


@wrong("Clip", "clip.gradient-at-bounds", **MASTER)
def open_range(call, x):
    return with_slope(call, (x > call.definition.min) & (x < call.definition.max))


@wrong("Clip", "clip.crossed-bounds", **MASTER)
def upper_bound_last(call, x):
    return np.fmin(np.fmax(x, call.definition.min), call.definition.max)


@wrong("Clip", "clip.non-finite", **MASTER)
def keeps_nan(call, x):
    return np.maximum(np.minimum(x, call.definition.max), call.definition.min)


@wrong("Swish", "swish.backward", **MASTER)
def gate_is_constant(call, x):
    return with_slope(call, 1 / (1 + np.exp(-call.definition.beta * x)))


@faithful("Swish", **MASTER)
def caffes_formula_in_float32(call, x):
    beta = call.definition.beta
    gate = 0.5 * np.tanh(0.5 * beta * x) + 0.5
    return sloped(call, x * gate, beta * x * gate + gate * (1 - beta * x * gate))
