"""The known mistakes in ELU."""

from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, golden, golden_as, layer_of, only_if
from conformance_numpy.mistakes.fitting import usual
from conformance_numpy.mistakes.slopes import curve, overflows, with_nan_where, with_slope, with_slope_at_zero

mistake = Mistakes("ELU", "elu")


@mistake("alpha", "it takes 1 for alpha; Caffe reads elu_param.alpha")
def ignores_alpha(call: Call) -> Outputs:
    return golden_as(call, alpha=1)


@mistake("forward", "it takes {number:g} for an absent alpha; Caffe takes 1", fit=usual(0.1, 0, 0.2, 0.5))
def other_default_alpha(call: Call, alpha: float) -> Outputs:
    only_if(not call.layer.elu_param.HasField("alpha"))
    return golden_as(call, alpha=alpha)


@mistake("alpha", "it divides the exponent by alpha, as CELU does; Caffe only multiplies exp(x) - 1 by it")
def celu(call: Call) -> Outputs:
    alpha, (x,) = layer_of(call).alpha, call.bottoms
    only_if(alpha)
    return curve(call, np.where(x > 0, x, alpha * np.expm1(x / alpha)), np.where(x > 0, 1, np.exp(x / alpha)))


@mistake("alpha", "its slope is 1 wherever the top is positive; Caffe chooses the side by the bottom")
def side_from_the_top(call: Call) -> Outputs:
    return with_slope(call, 1, where=golden(call).tops[0] > 0)


@mistake("backward", "its slope on the negative side is exp(x); Caffe's is alpha * exp(x)")
def gradient_without_alpha(call: Call) -> Outputs:
    return replace(golden_as(call, alpha=1), tops=golden(call).tops)


@mistake("gradient-at-zero", "its slope at exactly 0 is {number:g}; Caffe's is alpha", fit=usual(1, 0))
def other_slope_at_zero(call: Call, slope: float) -> Outputs:
    return with_slope_at_zero(call, slope)


@mistake("large-values", "it gives NaN where exp(x) overflows; Caffe takes the exponential of min(x, 0)")
def masks_after_the_exponential(call: Call) -> Outputs:
    return with_nan_where(call, overflows(call.bottoms[0]))


@mistake("large-values", "its gradient is NaN where exp(x) overflows; Caffe's slope there is 1")
def gradient_overflows(call: Call) -> Outputs:
    return with_slope(call, np.nan, where=overflows(call.bottoms[0]))


@mistake("non-finite", "its slope at +inf is 1; Caffe multiplies the infinite top by 0, which gives NaN")
def selects_the_side(call: Call) -> Outputs:
    return with_slope(call, 1, where=call.bottoms[0] == np.inf)


@mistake("non-finite", "its slope at +inf and at NaN is 1; Caffe's gradient there is NaN")
def nan_is_positive(call: Call) -> Outputs:
    return with_slope(call, 1, where=~(call.bottoms[0] <= 0))
