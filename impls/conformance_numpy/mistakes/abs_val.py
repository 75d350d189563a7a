"""The known mistakes in AbsVal."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, golden
from conformance_numpy.mistakes.answers import with_top
from conformance_numpy.mistakes.fitting import usual
from conformance_numpy.mistakes.slopes import with_slope, with_slope_at_zero

mistake = Mistakes("AbsVal", "abs_val")


@mistake("gradient-at-zero", "its slope at exactly 0 is {number:g}; Caffe's is 0", fit=usual(1, -1))
def other_slope_at_zero(call: Call, slope: float) -> Outputs:
    return with_slope_at_zero(call, slope)


@mistake("gradient-at-zero", "its slope at 0 is 1 or -1, as the sign bit says; Caffe's is 0")
def copies_the_sign_bit(call: Call) -> Outputs:
    return with_slope_at_zero(call, np.copysign(1, call.bottoms[0]))


@mistake("gradient-at-zero", "its gradient at exactly 0 is NaN, as x / |x| is; Caffe's is 0")
def divides_by_the_top(call: Call) -> Outputs:
    (x,) = call.bottoms
    return with_slope(call, x / np.abs(x))


@mistake("backward", "its gradient does not change sign where the bottom is negative; Caffe's does")
def sign_of_the_top(call: Call) -> Outputs:
    return with_slope(call, 1, where=call.bottoms[0] < 0)


@mistake("forward", "it takes the root of the square, which overflows or underflows; Caffe only drops the sign")
def root_of_the_square(call: Call) -> Outputs:
    (x,) = call.bottoms
    return with_top(golden(call), np.sqrt(x * x))


@mistake("non-finite", "its gradient at NaN is NaN; Caffe's is 0")
def sign_keeps_nan(call: Call) -> Outputs:
    return with_slope(call, np.sign(call.bottoms[0]))
