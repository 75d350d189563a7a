import numpy as np

from conformance.layers.bvlc.rnn import RNN
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._recurrent import Step, unroll


def step(total: Array, cont: Array) -> Step:
    h = np.tanh(total)
    return [h], lambda diff: [diff * (1 - h * h)]


def run(layer: RNN, *tensors: Array) -> Pass:
    given = layer.named(*tensors)
    (hidden, *final), through_time = unroll(layer, given, step)
    (weight, bias), h = given.output_blobs, hidden.reshape(-1, layer.hidden)
    output = np.tanh(h @ weight.T + bias)

    def backward(diff: Array, *unread: Array) -> list[Array]:
        diff = diff.reshape(h.shape) * (1 - output * output)
        return [*through_time((diff @ weight).reshape(hidden.shape)), diff.T @ h, diff.sum(0)]

    return [output.reshape(hidden.shape), *final], backward
