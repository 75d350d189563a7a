"""RNN, LSTM and LSTMUnit."""

import numpy as np

from . import port
from .tools import normal, recipe, rerun, settings, whole, zeroed


def sequence(layer, steps, streams, depth, hidden):
    def markers(random):
        return zeroed(np.ones((steps, streams)), np.s_[0 :: max(steps * 3 // 4, 1)])

    gates = 4 * hidden if layer == "LSTM" else hidden
    shapes = [(gates, depth), (gates,), (gates, hidden), *([(hidden, hidden), (hidden,)] if layer == "RNN" else [])]
    return recipe(layer, (steps, streams, depth), markers, blobs=[normal(s, 0.3) for s in shapes], num_output=hidden)


def with_markers(call, markers):
    return [call.bottoms[0], markers, *call.bottoms[2:]]


def unit(streams, hidden):
    return recipe(
        "LSTMUnit", (1, streams, hidden), (1, streams, 4 * hidden), lambda random: np.ones((1, streams)), tops=2
    )


@port("kernel", sequence("LSTM", 48, 2, 3, 4))
def lstm_state_lost_between_chunks(call, out):
    """Time is unrolled in chunks of 32 steps, and the state is not carried between them."""
    if len(call.bottoms[1]) > 32:
        return rerun(call, bottoms=with_markers(call, zeroed(call.bottoms[1], np.s_[32::32])))


@port("kernel", sequence("LSTM", 4, 2, 3, 20))
def lstm_recurrent_depth_tail(call, out):
    """With over 16 hidden units, the recurrent product drops those past the last multiple of 8."""
    if (hidden := settings(call).num_output) > 16:
        return rerun(call, blobs=[*call.blobs[:-1], zeroed(call.blobs[-1], np.s_[:, whole(hidden, 8) :])])


@port("kernel", sequence("LSTM", 24, 2, 3, 4), passes="backward")
def lstm_gradient_history_of_sixteen(call, out):
    """Backward keeps the last 16 steps, and earlier inputs get no gradient."""
    out.bottom_diffs[0][:-16] = 0


@port("kernel", sequence("RNN", 4, 11, 3, 4))
def rnn_stream_tail_stateless(call, out):
    """With over 8 streams, those past the last multiple of 4 skip the recurrent product."""
    if (streams := call.bottoms[1].shape[1]) > 8:
        return rerun(call, bottoms=with_markers(call, zeroed(call.bottoms[1], np.s_[:, whole(streams, 4) :])))


@port("kernel", sequence("RNN", 20, 4, 3, 4), passes="backward")
def rnn_input_weight_gradient_rows(call, out):
    """The input weights' gradient is one GEMM over steps times streams, which drops the rows from 64 on."""
    if (rows := call.bottoms[1].size) > 64:
        x = call.bottoms[0].reshape(rows, -1)
        first = zeroed(np.ones((rows, 1)), np.s_[64:]) * x
        # Doubling the input with a zero-weighted copy exposes the gradient for any chosen rows.
        doubled = np.concatenate([x, first], 1).reshape(*call.bottoms[1].shape, -1)
        weights = np.concatenate([call.blobs[0], np.zeros_like(call.blobs[0])], 1)
        out.blob_diffs[0] = rerun(call, x=doubled, weights=weights).blob_diffs[0][:, x.shape[1] :]


@port("kernel", unit(2, 40))
def lstm_unit_tail_without_tanh(call, out):
    """With over 32 hidden units, those past the last multiple of 16 output the gated cell without tanh."""
    if (hidden := out.tops[0].shape[-1]) > 32:
        gate = 1 / (1 + np.exp(-call.bottoms[1][..., 2 * hidden : 3 * hidden]))
        out.tops[1][..., whole(hidden, 16) :] = (gate * out.tops[0])[..., whole(hidden, 16) :]


@port("meaning", sequence("LSTM", 3, 2, 3, 4))
def lstm_pytorch_gate_order(call, out):
    """Gates are read as input, forget, candidate, output."""
    return rerun(call, blobs=[blob.reshape(4, -1)[[0, 1, 3, 2]].reshape(blob.shape) for blob in call.blobs])


@port("meaning", unit(2, 3))
def lstm_unit_forget_bias(call, out):
    """1 is added to the forget gate, as in TensorFlow's cell."""
    gates, hidden = call.bottoms[1].copy(), out.tops[0].shape[-1]
    gates[..., hidden : 2 * hidden] += 1
    return rerun(call, bottoms=[call.bottoms[0], gates, call.bottoms[2]])


@port("meaning", sequence("RNN", 8, 2, 3, 4))
def rnn_markers_only_at_start(call, out):
    """The sequence markers are read at the first step only."""
    markers = call.bottoms[1].copy()
    markers[1:] = 1
    return rerun(call, bottoms=with_markers(call, markers))
