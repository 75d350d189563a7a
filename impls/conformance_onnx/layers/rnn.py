from conformance.layers.bvlc.rnn import RNN
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._recurrent import StepPass, unroll, weight_gradient


def step(g: Graph, total: Value, cont: Value) -> StepPass:
    h = g.Tanh(total)
    return [h], lambda diff: [diff * (1.0 - h * h)]


def build(g: Graph, layer: RNN, *tensors: Value) -> Pass:
    given = layer.named(*tensors)
    (hidden, *final), through_time = unroll(g, layer, given, step)
    weight, bias = given.output_blobs
    output = g.Tanh(hidden @ g.Transpose(weight) + bias)

    def backward(diff: Value, *unread: Value) -> list[Value]:
        diff = diff * (1.0 - output * output)
        return [*through_time(diff @ weight), weight_gradient(g, diff, hidden), diff.sum([0, 1])]

    return [output, *final], backward
