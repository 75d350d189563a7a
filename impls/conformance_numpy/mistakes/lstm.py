"""The known mistakes of LSTM."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.layers._recurrent import Step
from conformance_numpy.layers.lstm_unit import step
from conformance_numpy.mistakes import Mistakes, golden, golden_with, layer_of
from conformance_numpy.mistakes._recurrent import add_cont_mistakes, add_gate_mistakes, add_sequence_mistakes, unrolled
from conformance_numpy.mistakes.moves import Move, variation

mistake = Mistakes("LSTM", "lstm")


def with_gates(call: Call, move: Move) -> Outputs:
    return variation(call, blobs=dict.fromkeys(range(len(call.blobs)), move))


def with_step(call: Call, other_step: Callable[..., Step]) -> Outputs:
    tops, backward = unrolled(call, other_step)
    return call.definition.outputs(tops, call.top_diffs and backward(call.top_diffs[0]))


def hard_sigmoid_step(gates: Array, cont: Array, previous: Array) -> Step:
    """The golden's step is given the inputs whose sigmoids are the hard sigmoids of the real ones."""
    is_sigmoid, hard = np.arange(gates.shape[1]) < 3 * previous.shape[1], np.clip(0.2 * gates + 0.5, 0, 1)
    slopes = np.where(is_sigmoid, np.where(np.abs(gates) < 2.5, 0.2 / (hard * (1 - hard)), 0), 1)
    states, step_backward = step(np.where(is_sigmoid, np.log(hard / (1 - hard)), gates), cont, previous)

    def backward(*diffs: Array) -> list[Array]:
        gates_diff, previous_diff = step_backward(*diffs)
        return [gates_diff * slopes, previous_diff]

    return states, backward


def derivative_step(gates: Array, cont: Array, previous: Array) -> Step:
    """A step in which cont multiplies the previous cell, so that its gradients are the derivatives."""
    states, step_backward = step(gates, np.ones_like(cont), cont * previous)

    def backward(*diffs: Array) -> list[Array]:
        gates_diff, previous_diff = step_backward(*diffs)
        return [gates_diff, cont * previous_diff]

    return states, backward


add_gate_mistakes(mistake, with_gates, "forward")
add_cont_mistakes(mistake)
add_sequence_mistakes(mistake, step)


@mistake("forward", "it adds 1 to the forget gate's input; Caffe adds only the bias")
def forget_bias(call: Call) -> Outputs:
    extra = np.repeat(np.array([0, 1, 0, 0], np.float32), layer_of(call).hidden)
    return golden_with(call, blobs=[call.blobs[0], call.blobs[1] + extra, *call.blobs[2:]])


@mistake("forward", "its gates use the hard sigmoid, 0.2 * x + 0.5 between 0 and 1; Caffe's use the logistic one")
def hard_sigmoid(call: Call) -> Outputs:
    return with_step(call, hard_sigmoid_step)


@mistake("reset", "where cont is 0 it clears h but keeps the cell; Caffe clears both")
def keeps_the_cell(call: Call) -> Outputs:
    return with_step(call, lambda gates, cont, previous: step(gates, np.ones_like(cont), previous))


@mistake("exposed-state", "it gives the final cell before the final h; Caffe gives h first")
def swaps_the_final_states(call: Call) -> Outputs:
    answer = golden(call)
    top, h, cell = answer.tops
    return replace(answer, tops=[top, cell, h])


@mistake("exposed-state", "it has the cell before h in its bottoms and its tops; Caffe has h first")
def swaps_all_states(call: Call) -> Outputs:
    *others, h, cell = call.bottoms
    return swaps_the_final_states(replace(call, bottoms=[*others, cell, h]))


@mistake("forget-gradient", "its forget gate's gradient is the derivative; Caffe's is f * (1 - f) with cont inside f")
def exact_derivative(call: Call) -> Outputs:
    return with_step(call, derivative_step)
