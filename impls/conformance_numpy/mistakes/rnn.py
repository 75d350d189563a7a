"""The known mistakes of RNN."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.layers.rnn import step
from conformance_numpy.mistakes import Mistakes
from conformance_numpy.mistakes._recurrent import add_cont_mistakes, add_sequence_mistakes, unrolled
from conformance_numpy.mistakes.moves import variation

mistake = Mistakes("RNN", "rnn")


@mistake("forward", "its top is the state h; Caffe's is a second layer, tanh(Wo * h + bo)")
def no_output_layer(call: Call) -> Outputs:
    tops, backward = unrolled(call, step)
    zeros = map(np.zeros_like, call.blobs[-2:])
    return call.definition.outputs(tops, call.top_diffs and [*backward(call.top_diffs[0]), *zeros])


@mistake("forward", "its top is Wo * h + bo; Caffe takes the tanh of that")
def linear_output(call: Call) -> Outputs:
    (h, *final_states), backward = unrolled(call, step)
    weight, bias = call.blobs[-2:]
    tops = [h @ weight.T + bias, *final_states]
    if call.top_diffs is None:
        return Outputs(tops)
    diff = call.top_diffs[0]
    output_diffs = np.einsum("tno,tnh->oh", diff, h), diff.sum((0, 1))
    return call.definition.outputs(tops, [*backward(diff @ weight), *output_diffs])


add_cont_mistakes(mistake)
add_sequence_mistakes(mistake, step)


@mistake("forward", "it reads the output weights transposed; Caffe's have a column for each value of h")
def transposes_the_output_weights(call: Call) -> Outputs:
    return variation(call, blobs={len(call.blobs) - 2: np.transpose})
