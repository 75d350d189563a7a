"""The walk through time that RNN and LSTM share."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from conformance.layers.bvlc._recurrent import Inputs, Recurrent
from conformance_torch.layers import defined, run_layer


def call_layer(layer_type: str, bottoms: Sequence[Any], states: Sequence[Tensor], blobs: Sequence[Tensor]) -> Any:
    """The top, or a tuple of it and the final states if initial ones are given. A bottom may be None."""
    given = [bottom for bottom in (*bottoms, *states) if bottom is not None]
    hidden = blobs[-1].shape[-1]  # The last blob of either layer ends in num_output.
    param = {"num_output": hidden, "expose_hidden": bool(states)}
    layer = defined(layer_type, *given, tops=1 + len(states), recurrent_param=param)
    layer.check_blob_shapes([blob.shape for blob in blobs])
    tops = run_layer(layer, *given, *blobs)
    return tuple(tops) if states else tops[0]


def unroll(layer: Recurrent, given: Inputs, step: Callable[..., list[Tensor]]) -> list[Tensor]:
    """Every step's h, and then the exposed states. `step(gates, cont, *states other than h)` gives new states."""
    driven = functional.linear(given.x.flatten(2), given.x_weight, given.bias)
    if layer.has_static:
        driven = driven + functional.linear(given.static.flatten(1), given.static_weight)
    zeros = [driven.new_zeros(layer.state_shape[1:])] * layer.state_count
    states, hidden, transposed = [state[0].detach() for state in given.states] or zeros, [], given.hidden_weight.T
    for gates, cont in zip(driven, given.cont.detach().to(driven.dtype)[..., None]):
        states = step(torch.addmm(gates, cont * states[0], transposed), cont, *states[1:])
        hidden.append(states[0])
    return [torch.stack(hidden), *(state[None].detach() for state in states[: layer.exposed])]
