from collections.abc import Callable

import numpy as np

from conformance.layers.bvlc.lstm_unit import LSTMUnit
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def sigmoid(x: Array) -> Array:
    return 1 / (1 + np.exp(-x))


def step(gates: Array, cont: Array, previous: Array) -> tuple[list[Array], Callable[..., list[Array]]]:
    """h and the new cell, and a function from their diffs to those of the gates and the previous cell."""
    i, f, o, g = gates.reshape(len(gates), 4, -1).swapaxes(0, 1)
    i, f, o, g = sigmoid(i), cont * sigmoid(f), sigmoid(o), np.tanh(g)
    f[cont[:, 0] == 0] = 0
    cell = f * previous + i * g
    squashed = np.tanh(cell)

    def backward(h_diff: Array, cell_diff: Array) -> list[Array]:
        diff = cell_diff + h_diff * o * (1 - squashed * squashed)
        i_diff = diff * g * i * (1 - i)
        f_diff = diff * previous * f * (1 - f)  # With cont inside f, this is the derivative only for 0 and 1.
        o_diff = h_diff * squashed * o * (1 - o)
        g_diff = diff * i * (1 - g * g)
        return [np.concatenate([i_diff, f_diff, o_diff, g_diff], 1), diff * f]

    return [o * squashed, cell], backward


def run(layer: LSTMUnit, previous: Array, gates: Array, cont: Array) -> Pass:
    (h, cell), step_back = step(gates[0], cont.T, previous[0])

    def backward(cell_diff: Array, h_diff: Array) -> list[Array]:
        gates_diff, previous_diff = step_back(h_diff[0], cell_diff[0])
        return [previous_diff[None], gates_diff[None]]

    return [cell[None], h[None]], backward
