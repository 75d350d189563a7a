"""The known mistakes in Swish."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.layers._neuron import sigmoid
from conformance_numpy.mistakes import Mistakes, golden, golden_as, layer_of
from conformance_numpy.mistakes.answers import scaled
from conformance_numpy.mistakes.slopes import curve, overflows, with_nan_where, with_slope

mistake = Mistakes("Swish", "swish")


@mistake("beta", "it takes 1 for beta; Caffe reads swish_param.beta")
def ignores_beta(call: Call) -> Outputs:
    return golden_as(call, beta=1)


@mistake("beta", "it computes beta * x * sigmoid(beta * x); Caffe scales only the sigmoid's input")
def silu_of_the_scaled_bottom(call: Call) -> Outputs:
    return scaled(golden(call), layer_of(call).beta)


@mistake("forward", "it computes the hard swish x * relu6(x + 3) / 6; Caffe uses the exact sigmoid")
def hard_swish(call: Call) -> Outputs:
    (x,) = call.bottoms
    gate = np.clip(x / 6 + 0.5, 0, 1)
    return curve(call, x * gate, np.where(np.abs(x) < 3, gate + x / 6, gate))


@mistake("backward", "its slope is the sigmoid alone; Caffe differentiates both factors")
def gate_is_constant(call: Call) -> Outputs:
    return with_slope(call, sigmoid(layer_of(call).beta * call.bottoms[0]))


@mistake("backward", "its slope is s + y * (1 - s) for the sigmoid s; Caffe's is s + beta * y * (1 - s)")
def gradient_without_beta(call: Call) -> Outputs:
    (x,) = call.bottoms
    gate = sigmoid(layer_of(call).beta * x)
    return with_slope(call, gate + x * gate * (1 - gate))


@mistake("saturation", "it gives NaN where exp(beta * x) overflows; Caffe gives x")
def quotient_of_exponentials(call: Call) -> Outputs:
    return with_nan_where(call, overflows(layer_of(call).beta * call.bottoms[0]))
