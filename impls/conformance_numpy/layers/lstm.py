from conformance.layers.bvlc.lstm import LSTM
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._recurrent import unroll
from conformance_numpy.layers.lstm_unit import step


def run(layer: LSTM, *tensors: Array) -> Pass:
    tops, through_time = unroll(layer, layer.named(*tensors), step)
    return tops, lambda diff, *unread: through_time(diff)
