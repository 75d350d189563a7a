from collections.abc import Callable
from typing import Any

from conformance import Call, Unsupported
from conformance_onnx.graph import Graph, Value


def _run(g: Graph, call: Call, op: str, x: Value, states: list[Value], *weights: Value) -> list[Value]:
    """The hidden state of every step, then the last states if they are exposed."""
    param, cont = call.layer.recurrent_param, call.bottoms[1]
    if len(states) > (1 + (op == "LSTM")) * param.expose_hidden:
        raise Unsupported(f"ONNX's {op} has no static input")
    if (cont[0] != param.expose_hidden).any() or (cont[1:] != 1).any():
        raise Unsupported(f"ONNX's {op} runs one whole sequence, and cannot restart it as cont says")
    w_input, bias, w_hidden = (g.Unsqueeze(blob, [0]) for blob in weights)
    biases = g.Pad(bias, [0, 0, 0, call.blobs[1].size])  # ONNX has a second bias, on the hidden side.
    inputs = x.reshape([0, 0, -1]), w_input, w_hidden, biases, None, *states
    hidden, *last = g.nodes(op, 1 + len(states), *inputs, hidden_size=param.num_output)
    return [g.Squeeze(hidden, [1]), *last]


def _onnx_gates(g: Graph, blob: Value) -> Value:
    i, f, o, candidate = g.nodes("Split", 4, blob, num_outputs=4)
    return g.Concat(i, o, f, candidate, axis=0)


def lstm(g: Graph, call: Call, x: Value, cont: Value, *rest: Value) -> list[Value]:
    states, blobs = rest[: -len(call.blobs)], rest[-len(call.blobs) :]
    return _run(g, call, "LSTM", x, list(states), *(_onnx_gates(g, blob) for blob in blobs))


def rnn(g: Graph, call: Call, x: Value, cont: Value, *rest: Value) -> list[Value]:
    *weights, w_output, b_output = rest[-len(call.blobs) :]
    hidden, *last = _run(g, call, "RNN", x, list(rest[: -len(call.blobs)]), *weights)
    return [g.Tanh(hidden @ g.Transpose(w_output) + b_output), *last]


LAYERS: dict[str, Callable[..., Any]] = {"LSTM": lstm, "RNN": rnn}
