"""The known mistakes of LSTMUnit."""

from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, diffs_of, golden_with
from conformance_numpy.mistakes._recurrent import add_cont_mistakes, add_gate_mistakes
from conformance_numpy.mistakes.answers import gradients_of, with_gradients
from conformance_numpy.mistakes.moves import Move, variation

mistake = Mistakes("LSTMUnit", "lstm_unit")


def with_gates(call: Call, move: Move) -> Outputs:
    return variation(call, bottoms={1: lambda gates: move(gates.T).T})


add_gate_mistakes(mistake, with_gates, "gate-blocks")
add_cont_mistakes(mistake)


@mistake("forward", "it gives h before the cell; Caffe gives the cell first")
def swaps_the_tops(call: Call) -> Outputs:
    answer = golden_with(call, top_diffs=call.top_diffs and call.top_diffs[::-1])
    return replace(answer, tops=answer.tops[::-1])


@mistake("forward", "it adds 1 to the forget gate's input; Caffe adds nothing")
def forget_bias(call: Call) -> Outputs:
    previous, gates, cont = call.bottoms
    extra = np.repeat(np.array([0, 1, 0, 0], np.float32), previous.shape[2])
    return golden_with(call, bottoms=[previous, gates + extra, cont])


@mistake("backward", "it ignores the cell's diff; Caffe's gradients come from the diffs of both tops")
def ignores_the_cell_diff(call: Call) -> Outputs:
    cell_diff, h_diff = diffs_of(call)
    return golden_with(call, top_diffs=[np.zeros_like(cell_diff), h_diff])


@mistake("forget-gradient", "its forget gate's gradient is the derivative; Caffe's is f * (1 - f) with cont inside f")
def exact_derivative(call: Call) -> Outputs:
    previous, gates, cont = call.bottoms
    answer = golden_with(call, bottoms=[cont[..., None] * previous, gates, np.ones_like(cont)])
    previous_diff, gates_diff = gradients_of(call, answer)
    return with_gradients(call, [cont[..., None] * previous_diff, gates_diff])
