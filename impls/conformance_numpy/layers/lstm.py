"""LSTM runs an LSTMUnit at each time step t of x, which is (time steps, streams, ...).

    gates[t]   = Wx @ x[t] + b + Ws @ static + Wh @ (cont[t] * h[t - 1])
    c[t], h[t] = LSTMUnit(c[t - 1], gates[t], cont[t])
    y[t]       = h[t]

The blobs are Wx, b, Ws if there is a static input, and Wh. There is one bias, and there are no peepholes. A cont of 0
starts a new sequence.

The states start at zero. With `expose_hidden`, the last two bottoms are the first h and c, and the last two tops are
the final ones. Backward applies the chain rule through all the steps, with LSTMUnit's gradients. No gradient reaches
cont or the first states, and the diffs of the final states are not read.
"""

from conformance.layers.bvlc.lstm import LSTM
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._recurrent import unroll
from conformance_numpy.layers.lstm_unit import step


def run(layer: LSTM, *tensors: Array) -> Pass:
    tops, backward = unroll(layer, layer.named(*tensors), step)
    return tops, lambda diff, *unread: backward(diff)
