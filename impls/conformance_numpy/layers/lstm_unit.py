"""LSTMUnit is one step of an LSTM. Its bottoms are the previous cell, the gates' inputs and cont. Its tops are c and h.

The gates' inputs are four blocks in the order input, forget, output, candidate.

    i, f, o, g = sigmoid(input), cont * sigmoid(forget), sigmoid(output), tanh(candidate)
    c          = f * previous + i * g
    h          = o * tanh(c)

With d = dc + dh * o * (1 - tanh(c)^2):

    dprevious  = d * f
    dinput     = d * g * i * (1 - i)
    dforget    = d * previous * f * (1 - f)
    doutput    = dh * tanh(c) * o * (1 - o)
    dcandidate = d * i * (1 - g^2)

Since f includes cont, dforget is the derivative only if cont is 0 or 1. A cont of 0 makes f exactly 0, even from NaN,
but f still multiplies the previous cell, so a NaN there stays.
"""

import numpy as np

from conformance.layers.bvlc.lstm_unit import LSTMUnit
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import sigmoid
from conformance_numpy.layers._recurrent import Step


def step(gates: Array, cont: Array, previous: Array) -> Step:
    """The new h and cell, and a function from their diffs to those of the gates and of the previous cell."""
    i, f, o, g = np.split(gates, 4, axis=1)
    i, o, g = sigmoid(i), sigmoid(o), np.tanh(g)
    f = np.where(cont == 0, 0, cont * sigmoid(f))
    cell = f * previous + i * g
    tanh_cell = np.tanh(cell)

    def backward(h_diff: Array, cell_diff: Array) -> list[Array]:
        diff = cell_diff + h_diff * o * (1 - tanh_cell * tanh_cell)
        i_diff = diff * g * i * (1 - i)
        f_diff = diff * previous * f * (1 - f)
        o_diff = h_diff * tanh_cell * o * (1 - o)
        g_diff = diff * i * (1 - g * g)
        return [np.concatenate([i_diff, f_diff, o_diff, g_diff], axis=1), diff * f]

    return [o * tanh_cell, cell], backward


def run(layer: LSTMUnit, previous: Array, gates: Array, cont: Array) -> Pass:
    # The first axis of every bottom and top is the one time step.
    (h, cell), step_backward = step(gates[0], cont[0, :, None], previous[0])

    def backward(cell_diff: Array, h_diff: Array) -> list[Array]:
        gates_diff, previous_diff = step_backward(h_diff[0], cell_diff[0])
        return [previous_diff[None], gates_diff[None]]

    return [cell[None], h[None]], backward
