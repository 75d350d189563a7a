"""The known mistakes of Mish."""

import numpy as np

from conformance import Call, Outputs
from conformance_forks.darknet2caffe.mish.golden import derivative, gate
from conformance_numpy.mistakes import Mistakes, diff_of, golden, golden_with
from conformance_numpy.mistakes.answers import with_gradients
from conformance_numpy.mistakes.slopes import overflows

mistake = Mistakes("Mish", "mish")


@mistake("backward", "its gradient is the true derivative; Caffe evaluates that formula at the top, not at the bottom")
def true_derivative(call: Call) -> Outputs:
    return with_gradients(call, [diff_of(call) * derivative(call.bottoms[0])])


@mistake("forward", "it computes the swish x * sigmoid(x); Caffe computes x * tanh(log(1 + exp(x)))")
def swish(call: Call) -> Outputs:
    (x,) = call.bottoms
    return Outputs([x / (1 + np.exp(-x))])


@mistake("forward", "it computes the hard mish x * clip(x + 2, 0, 2) / 2; Caffe computes x * tanh(log(1 + exp(x)))")
def hard_mish(call: Call) -> Outputs:
    (x,) = call.bottoms
    return Outputs([x * np.clip(x + 2, 0, 2) / 2])


@mistake("forward", "it computes Darknet's leaky ReLU, with the slope 0.1; Caffe computes x * tanh(log(1 + exp(x)))")
def leaky_relu(call: Call) -> Outputs:
    (x,) = call.bottoms
    return Outputs([np.maximum(x, 0.1 * x)])


@mistake("forward", "it gives tanh(log(1 + exp(x))) alone; Caffe multiplies that by x")
def only_the_gate(call: Call) -> Outputs:
    return Outputs([gate(call.bottoms[0])])


@mistake("saturation", "it gives NaN where exp(2 * x) overflows; Caffe gives x")
def quotient_of_exponentials(call: Call) -> Outputs:
    return Outputs([np.where(overflows(2 * call.bottoms[0]), np.nan, golden(call).tops[0])])


@mistake("saturation", "its top stops growing at 20; Caffe's threshold of 20 applies only inside the softplus")
def caps_the_bottom(call: Call) -> Outputs:
    return golden_with(call, bottoms=[np.minimum(call.bottoms[0], 20)], top_diffs=None)
