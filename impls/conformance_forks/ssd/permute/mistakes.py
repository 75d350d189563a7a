"""The known mistakes of Permute."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, layer_of
from conformance_numpy.mistakes.moves import moving

mistake = Mistakes("Permute", "permute")


@mistake("forward", "it only reshapes; Caffe moves the values with their axes")
def only_reshapes(call: Call) -> Outputs:
    return moving(call, lambda x: x.reshape(call.definition.top_shapes[0]))


@mistake("direction", "it moves axis i to order[i]; in Caffe, axis i of the top is axis order[i] of the bottom")
def inverts_the_order(call: Call) -> Outputs:
    return moving(call, lambda x: x.transpose(np.argsort(layer_of(call).order)))
