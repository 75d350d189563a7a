from conformance.layers.bvlc.lstm import LSTM
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._recurrent import unroll
from conformance_onnx.layers.lstm_unit import step


def build(g: Graph, layer: LSTM, *tensors: Value) -> Pass:
    tops, through_time = unroll(g, layer, layer.named(*tensors), step)
    return tops, lambda diff, *unread: through_time(diff)
