import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.lstm import LSTM
from conformance_torch.layers._precision import widened
from conformance_torch.layers._recurrent import check_inputs, unroll
from conformance_torch.layers._values import readable
from conformance_torch.layers.lstm_unit import step


def lstm(
    x: Tensor,
    cont: Tensor,
    blobs: Sequence[Tensor],
    static: Tensor | None = None,
    state: tuple[Tensor, Tensor] | None = None,
) -> Any:
    """Caffe's LSTM on x of shape (T, N, ...). `cont`, (T, N), is 0 where a sequence starts and 1 elsewhere.

    `blobs` are in Caffe's order: the weight of x, the bias, the weight of `static` if any, and that of h.
    It returns every step's h. Given a `state` (h, c), each (1, N, H), it returns the final h and c too;
    no gradient crosses them. Otherwise each call starts from zeros.
    """
    if state and len(state) != 2:
        raise Rejected(f"state must be the two tensors h and c, not {len(state)}")
    check_inputs(x, cont, static, state or (), blobs, gates=4)
    states = state or [x.new_zeros(1, x.shape[1], blobs[-1].shape[1])] * 2
    if static is None and _fits_torch_lstm(cont, [x, *states, *blobs]):
        top, final = _torch_lstm(x, cont, states, blobs)
    else:
        top, final = unroll(step, x, cont, static, states, blobs)
    return (top, *final) if state else top


def _fits_torch_lstm(cont: Tensor, tensors: Sequence[Tensor]) -> bool:
    """Whether sequences are known to start at the first step or not at all, and no product to overflow."""
    if not readable(cont) or not (cont[1:] == 1).all() or not ((cont[0] == 0) | (cont[0] == 1)).all():
        return False
    return all(readable(tensor) and math.isfinite(widened(tensor.detach()).square().sum()) for tensor in tensors)


def _torch_lstm(
    x: Tensor, cont: Tensor, states: Sequence[Tensor], blobs: Sequence[Tensor]
) -> tuple[Tensor, list[Tensor]]:
    """Torch's kernel for whole sequences, which has no `cont`, two biases and the output gate last."""

    def reordered(blob: Tensor) -> Tensor:
        i, f, o, g = blob.chunk(4)
        return torch.cat([i, f, g, o])

    x_weight, bias, hidden_weight = (reordered(blob) for blob in blobs)
    keep = cont.detach().to(x.dtype)[:1, :, None]
    first = [state.detach() * keep for state in states]
    weights = [x_weight, hidden_weight, bias, torch.zeros_like(bias)]
    top, *final = torch.lstm(x.flatten(2), first, weights, True, 1, 0.0, torch.is_grad_enabled(), False, False)
    # The kernel keeps its own top for the backward pass, so only a copy may be changed in place.
    return top.clone(), [state.detach() for state in final]


def run(layer: LSTM, x: Tensor, cont: Tensor, *rest: Tensor) -> list[Tensor]:
    static = None
    if layer.has_static:
        static, rest = rest[0], rest[1:]
    if layer.exposed:
        return list(lstm(x, cont, rest[2:], static, (rest[0], rest[1])))
    return [lstm(x, cont, rest, static)]
