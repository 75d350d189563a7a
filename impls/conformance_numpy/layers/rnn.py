"""RNN is two tanh layers, of which the first is recurrent. Its bottom x is (time steps, streams, ...).

    h[t] = tanh(Wx @ x[t] + b + Ws @ static + Wh @ (cont[t] * h[t - 1]))
    y[t] = tanh(Wo @ h[t] + bo)

The blobs are Wx, b, Ws if there is a static input, Wh, Wo and bo. A cont of 0 starts a new sequence.

The state h starts at zero. With `expose_hidden`, the last bottom is the first h, and the last top is the final one.
Backward applies the chain rule through all the steps. No gradient reaches cont or the first state, and the diff of the
final state is not read.
"""

import numpy as np

from conformance.layers.bvlc.rnn import RNN
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._recurrent import Step, unroll


def step(gates: Array, cont: Array) -> Step:
    h = np.tanh(gates)
    return [h], lambda diff: [diff * (1 - h * h)]


def run(layer: RNN, *tensors: Array) -> Pass:
    given = layer.named(*tensors)
    weight, bias = given.output_blobs
    (all_h, *final_states), backward_through_time = unroll(layer, given, step)
    h = all_h.reshape(-1, layer.hidden)
    top = np.tanh(h @ weight.T + bias)

    def backward(diff: Array, *unread: Array) -> list[Array]:
        sums_diff = diff.reshape(top.shape) * (1 - top * top)
        h_diff = (sums_diff @ weight).reshape(all_h.shape)
        return [*backward_through_time(h_diff), sums_diff.T @ h, sums_diff.sum(axis=0)]

    return [top.reshape(all_h.shape), *final_states], backward
