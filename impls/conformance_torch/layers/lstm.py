from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from conformance.layers.bvlc._recurrent import Inputs
from conformance.layers.bvlc.lstm import LSTM
from conformance_torch.layers._neuron import widened
from conformance_torch.layers._recurrent import call_layer, unroll
from conformance_torch.layers._values import known_finite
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
    return call_layer("LSTM", [x, cont, static], state or (), blobs)


def _is_ordinary(cont: Tensor, tensors: Sequence[Tensor]) -> bool:
    """Whether sequences are known to start at the first step or not at all, and no product to overflow."""
    unbroken = known_finite(cont) and (cont[1:] == 1).all() and ((cont[0] == 0) | (cont[0] == 1)).all()
    return bool(unbroken) and all(known_finite(widened(x.detach()).square()) for x in tensors)


def _fused(layer: LSTM, given: Inputs) -> list[Tensor]:
    """Torch's kernel for whole sequences, which has no `cont`, two biases and the output gate last."""

    def reordered(blob: Tensor) -> Tensor:
        i, f, o, g = blob.chunk(4)
        return torch.cat([i, f, g, o])

    x = given.x.flatten(2)
    kept = given.cont.detach().to(x.dtype)[:1, :, None]
    states = [state.detach() * kept for state in given.states] or [x.new_zeros(layer.state_shape)] * 2
    weights = [*map(reordered, (given.x_weight, given.hidden_weight, given.bias)), torch.zeros_like(given.bias)]
    top, *final = torch.lstm(x, states, weights, True, 1, 0.0, torch.is_grad_enabled(), False, False)
    # The kernel keeps its own top for the backward pass, so only a copy may be changed in place.
    return [top.clone(), *(state.detach() for state in final[: layer.exposed])]


def run(layer: LSTM, *tensors: Tensor) -> list[Tensor]:
    given = layer.named(*tensors)
    if not layer.has_static and _is_ordinary(given.cont, tensors):
        return _fused(layer, given)
    return unroll(layer, given, step)
