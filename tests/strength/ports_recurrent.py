"""Ports of LSTMUnit, LSTM and RNN."""

from dataclasses import replace

import numpy as np

from conformance_numpy.mistakes import golden_with
from strength import faithful, wrong


def swap_last_gates(values, axis):
    i, f, o, g = np.split(values, 4, axis)
    return np.concatenate([i, f, g, o], axis)


def with_cont(call, cont):
    bottoms = list(call.bottoms)
    bottoms[call.definition.label_bottoms[0]] = np.asarray(cont, np.float32)
    return golden_with(call, bottoms=bottoms)


def sigmoid(x):
    return 0.5 * np.tanh(0.5 * x) + 0.5


@wrong("LSTMUnit", "lstm_unit.forward")
def gates_in_torch_order(call, cell, gates, cont):
    return golden_with(call, bottoms=[cell, swap_last_gates(gates, 2), cont]).tops


@wrong("LSTMUnit", "lstm_unit.gate-blocks")
def interleaved_gates(call, cell, gates, cont):
    gates = gates.reshape(*cell.shape, 4).swapaxes(2, 3).reshape(gates.shape)
    return golden_with(call, bottoms=[cell, gates, cont]).tops


@wrong("LSTMUnit", "lstm_unit.cont-multiplies")
@wrong("RNN", "rnn.cont-multiplies")
def cont_is_a_flag(call, *tensors):
    return with_cont(call, tensors[call.definition.label_bottoms[0]] != 0)


@wrong("LSTMUnit", "lstm_unit.forget-gradient")
def true_derivative(call, cell, gates, cont):
    answer, cont = golden_with(call), cont[..., None]
    f, f_diff = sigmoid(np.split(gates, 4, 2)[1]), np.split(answer.bottom_diffs[1], 4, 2)[1]
    f_diff *= np.where((cont == 0) | (cont == 1), 1, (1 - f) / (1 - cont * f))
    return answer


@faithful("LSTMUnit")
def everything_through_one_sigmoid(call, cell, gates, cont):
    i, f, o, g = np.split(gates, 4, 2)
    cont = cont[..., None]
    cell = np.where(cont == 0, 0, cont * sigmoid(f)) * cell + sigmoid(i) * (2 * sigmoid(2 * g) - 1)
    return [cell, sigmoid(o) * (2 * sigmoid(2 * cell) - 1)]


@wrong("LSTM", "lstm.forward")
def rows_in_torch_order(call, *tensors):
    return golden_with(call, blobs=[swap_last_gates(blob, 0) for blob in call.blobs]).tops


@wrong("LSTM", "lstm.reset")
@wrong("RNN", "rnn.reset")
def never_resets(call, x, cont, *tensors):
    return with_cont(call, np.where(cont == 0, 1, cont))


@wrong("LSTM", "lstm.static-input")
def static_input_is_dropped(call, *tensors):
    blobs = [blob * (i != 2 or not call.definition.has_static) for i, blob in enumerate(call.blobs)]
    return golden_with(call, blobs=blobs).tops


@wrong("LSTM", "lstm.exposed-state")
def cell_comes_before_h(call, *tensors):
    answer = golden_with(call)
    return replace(answer, tops=answer.tops[:1] + answer.tops[:0:-1])


@wrong("RNN", "rnn.recurrence")
def hidden_weight_is_transposed(call, *tensors):
    return golden_with(call, blobs=[*call.blobs[:-3], call.blobs[-3].T, *call.blobs[-2:]]).tops


@wrong("RNN", "rnn.forward")
def linear_output(call, *tensors):
    output, *state = golden_with(call).tops
    return [np.arctanh(output), *state]


@faithful("LSTM")
@faithful("RNN")
def one_product_for_x_and_h(call, *tensors):
    layer = call.definition
    given = layer.named(*tensors)
    weight = np.hstack([w for w in (given.x_weight, given.static_weight, given.hidden_weight) if w is not None])
    states, outputs = list(given.states) or [np.zeros(layer.state_shape, np.float32)] * layer.state_count, []
    for x, cont in zip(given.x, given.cont[:, None]):
        parts = [part for part in (x, given.static, cont.T * states[0][0]) if part is not None]
        total = (np.hstack([part.reshape(layer.streams, -1) for part in parts]) @ weight.T + given.bias)[None]
        if given.output_blobs:
            states = [np.tanh(total)]
            outputs.append(np.tanh(states[0] @ given.output_blobs[0].T + given.output_blobs[1]))
        else:
            states = everything_through_one_sigmoid(call, states[1], total, cont)[::-1]
            outputs.append(states[0])
    return [np.concatenate(outputs), *states[: layer.exposed]]
