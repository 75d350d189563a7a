"""The known mistakes in Exp."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, golden, golden_as, golden_with, layer_of, only_if, setting
from conformance_numpy.mistakes.fitting import usual
from conformance_numpy.mistakes.slopes import curve, with_slope

mistake = Mistakes("Exp", "exp")


@mistake("base", "it raises e to the power; Caffe raises exp_param.base")
def ignores_base(call: Call) -> Outputs:
    return golden_with(call, setting("exp_param", base=None))


@mistake("scale", "it leaves the bottom unscaled; Caffe multiplies it by exp_param.scale")
def ignores_scale(call: Call) -> Outputs:
    return golden_with(call, setting("exp_param", scale=None))


@mistake("shift", "it adds nothing to the exponent; Caffe adds exp_param.shift")
def ignores_shift(call: Call) -> Outputs:
    return golden_as(call, outer_scale=1)


@mistake("shift", "it multiplies by e ^ shift; Caffe multiplies by base ^ shift")
def raises_e_to_the_shift(call: Call) -> Outputs:
    return golden_as(call, outer_scale=np.exp(np.float32(call.layer.exp_param.shift)))


@mistake("scale", "its exponent is scale * (x + shift); Caffe's is scale * x + shift")
def shifts_before_scaling(call: Call) -> Outputs:
    param = call.layer.exp_param
    return golden_with(call, setting("exp_param", shift=param.shift * param.scale))


@mistake("forward", "it takes {number:g} for the default base; Caffe takes e", fit=usual(2, 10))
def other_default_base(call: Call, base: float) -> Outputs:
    only_if(call.layer.exp_param.base == -1)
    return golden_with(call, setting("exp_param", base=base))


@mistake("backward", "its gradient is diff * top; Caffe also multiplies by scale * log(base)")
def gradient_without_the_factors(call: Call) -> Outputs:
    return with_slope(call, golden(call).tops[0])


@mistake("backward", "its gradient lacks the factor log(base); Caffe's is diff * top * scale * log(base)")
def gradient_without_the_base(call: Call) -> Outputs:
    return with_slope(call, golden(call).tops[0] * call.layer.exp_param.scale)


@mistake("separate-shift", "it adds the shift inside one exponential; Caffe's factor base ^ shift overflows on its own")
def one_exponential(call: Call) -> Outputs:
    layer = layer_of(call)
    top = np.exp(layer.inner_scale * call.bottoms[0] + layer.log_base * layer.param.shift)
    return curve(call, top, top * layer.inner_scale)


@mistake("overflow", "it limits the exponent to {number:g}; Caffe lets the top overflow", fit=usual(88, 80, 50))
def caps_the_exponent(call: Call, cap: float) -> Outputs:
    layer = layer_of(call)
    top = np.exp(np.minimum(layer.inner_scale * call.bottoms[0], cap)) * layer.outer_scale
    return curve(call, top, top * layer.inner_scale)
