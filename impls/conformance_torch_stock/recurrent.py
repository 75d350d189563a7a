"""Torch's cells run one step at a time, since its whole-sequence modules cannot restart a sequence."""

from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from conformance import Call


def _unpack(
    call: Call, tensors: tuple[Tensor, ...], state_count: int
) -> tuple[Tensor, Tensor, list[Tensor], list[Tensor]]:
    """The steps, the flags, the states and the blobs. A static input is appended to every step."""
    param = call.layer.recurrent_param
    x, cont, *rest = tensors[: len(call.bottoms)]
    blobs = list(tensors[len(call.bottoms) :])
    steps, batch = cont.shape
    x = x.reshape(steps, batch, -1)
    exposed_states = state_count if param.expose_hidden else 0
    if len(rest) > exposed_states:  # The extra bottom is the static input.
        x = torch.cat([x, rest.pop(0).reshape(1, batch, -1).expand(steps, -1, -1)], 2)
        blobs[0] = torch.cat([blobs[0], blobs.pop(2)], 1)
    states = [state[0] for state in rest] or [x.new_zeros(batch, param.num_output)] * state_count
    return x, cont[..., None], states, blobs


def _tops(call: Call, top: Tensor, *states: Tensor) -> list[Tensor]:
    if not call.layer.recurrent_param.expose_hidden:
        return [top]
    return [top, *(state[None] for state in states)]


def _torch_gates(blob: Tensor) -> Tensor:
    """An LSTM's weights or bias with the gates in Torch's order."""
    i, f, o, g = blob.chunk(4)
    return torch.cat([i, f, g, o])


def lstm(call: Call, *tensors: Tensor) -> list[Tensor]:
    x, cont, (h, c), blobs = _unpack(call, tensors, 2)
    w_input, bias, w_hidden = map(_torch_gates, blobs)
    hidden = []
    for step, keep in zip(x, cont):
        h, c = torch.lstm_cell(step, (h * keep, c * keep), w_input, w_hidden, bias)
        hidden.append(h)
    return _tops(call, torch.stack(hidden), h, c)


def rnn(call: Call, *tensors: Tensor) -> list[Tensor]:
    x, cont, (h,), (w_input, bias, w_hidden, w_output, b_output) = _unpack(call, tensors, 1)
    hidden = []
    for step, keep in zip(x, cont):
        h = torch.rnn_tanh_cell(step, h * keep, w_input, w_hidden, bias)
        hidden.append(h)
    return _tops(call, F.linear(torch.stack(hidden), w_output, b_output).tanh(), h)


def lstm_unit(call: Call, c: Tensor, gates: Tensor, cont: Tensor) -> list[Tensor]:
    i, f, o, g = gates.chunk(4, 2)
    c = cont[..., None] * f.sigmoid() * c + i.sigmoid() * g.tanh()
    return [c, o.sigmoid() * c.tanh()]


LAYERS: dict[str, Callable[..., Any]] = {"LSTM": lstm, "LSTMUnit": lstm_unit, "RNN": rnn}
