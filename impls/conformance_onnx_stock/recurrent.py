from collections.abc import Callable
from typing import Any

from conformance import Call, Unsupported
from conformance_onnx.graph import Graph, Value


def _run(g: Graph, call: Call, op: str, x: Value, states: list[Value], *weights: Value) -> list[Value]:
    """The hidden state of every step, then the last states if they are exposed."""
    param, cont = call.layer.recurrent_param, call.bottoms[1]
    exposed_states = 0
    if param.expose_hidden:
        exposed_states = 2 if op == "LSTM" else 1
    if len(states) > exposed_states:  # The extra bottom is the static input.
        raise Unsupported(f"ONNX's {op} has no static input")
    first_flag = 1 if param.expose_hidden else 0  # The sequence starts from the given states, or from zeros.
    if (cont[0] != first_flag).any() or (cont[1:] != 1).any():
        raise Unsupported(f"ONNX's {op} runs one whole sequence, and cannot restart it as cont says")
    w_input, bias, w_hidden = (g.Unsqueeze(blob, [0]) for blob in weights)
    biases = g.Pad(bias, [0, 0, 0, call.blobs[1].size])  # ONNX has a second bias, on the hidden side.
    inputs = x.reshape([0, 0, -1]), w_input, w_hidden, biases, None, *states
    hidden, *last = g.nodes(op, 1 + len(states), *inputs, hidden_size=param.num_output)
    return [g.Squeeze(hidden, [1]), *last]


def _onnx_gates(g: Graph, blob: Value) -> Value:
    """An LSTM's weights or bias with the gates in ONNX's order."""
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
