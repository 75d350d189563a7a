"""The known mistakes of Bias."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, only_if
from conformance_numpy.mistakes._operands import add_operand_mistakes
from conformance_numpy.mistakes.answers import only_backward
from conformance_numpy.mistakes.moves import variation

mistake = Mistakes("Bias", "bias")
add_operand_mistakes(mistake, "bias_param", "bias")


@mistake("forward", "its top is the bottom, unchanged; Caffe adds the bias")
def does_nothing(call: Call) -> Outputs:
    return variation(call, bottoms={1: np.zeros_like}, blobs={0: np.zeros_like})


@mistake("backward", "it gives the learned bias no gradient; Caffe gives it the sum of the diffs")
def constant_bias(call: Call) -> Outputs:
    only_if(call.blobs)
    return only_backward(call, does_nothing)
