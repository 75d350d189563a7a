from conformance.layers.bvlc.lstm_unit import LSTMUnit
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._neuron import logistic
from conformance_onnx.layers._recurrent import StepPass


def step(g: Graph, gates: Value, cont: Value, previous: Value) -> StepPass:
    """h and the new cell, and a function from their diffs to those of the gates and the previous cell."""
    *inputs, candidate = g.nodes("Split", 4, gates, axis=2, num_outputs=4)
    i, f, o = (logistic(g, x) for x in inputs)
    # Where cont is 0, Caffe's forget gate is 0 even for a NaN.
    f = cont * f if g.inference else g.Where(g.Equal(cont, 0.0), 0.0, cont * f)
    candidate = g.Tanh(candidate)
    cell = f * previous + i * candidate
    squashed = g.Tanh(cell)

    def backward(h_diff: Value, cell_diff: Value) -> list[Value]:
        diff = cell_diff + h_diff * o * (1.0 - squashed * squashed)
        i_diff = diff * candidate * i * (1.0 - i)
        f_diff = diff * previous * f * (1.0 - f)
        o_diff = h_diff * squashed * o * (1.0 - o)
        return [g.Concat(i_diff, f_diff, o_diff, diff * i * (1.0 - candidate * candidate), axis=2), diff * f]

    return [o * squashed, cell], backward


def build(g: Graph, layer: LSTMUnit, previous: Value, gates: Value, cont: Value) -> Pass:
    (h, cell), step_back = step(g, gates, g.Unsqueeze(cont, [2]), previous)

    def backward(cell_diff: Value, h_diff: Value) -> list[Value]:
        gates_diff, previous_diff = step_back(h_diff, cell_diff)
        return [previous_diff, gates_diff]

    return [cell, h], backward
