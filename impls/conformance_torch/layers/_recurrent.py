"""The checks and the loop over time that RNN and LSTM share."""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from conformance.errors import Rejected
from conformance_torch.checks import check_axis_count, check_shape


def check_inputs(
    x: Tensor, cont: Tensor, static: Tensor | None, states: Sequence[Tensor], blobs: Sequence[Tensor], gates: int
) -> None:
    """`blobs` are the weight of x, the bias, the weight of `static` if there is one, and the weight of h."""
    check_axis_count("x", x, 3)
    check_shape("cont", cont, x.shape[:2])
    if len(blobs) != (3 if static is None else 4):
        raise Rejected("the number of blobs does not fit the layer; a static input has a weight of its own")
    check_axis_count("the weight of h", blobs[-1], 2, 2)
    streams, hidden = x.shape[1], blobs[-1].shape[1]
    check_shape("the weight of x", blobs[0], (gates * hidden, math.prod(x.shape[2:])))
    check_shape("the bias", blobs[1], (gates * hidden,))
    check_shape("the weight of h", blobs[-1], (gates * hidden, hidden))
    if static is not None:
        check_axis_count("static", static, 2)
        check_shape("static", static, (streams, *static.shape[1:]))
        check_shape("the weight of static", blobs[2], (gates * hidden, math.prod(static.shape[1:])))
    for state in states:
        check_shape("a state", state, (1, streams, hidden))


def unroll(
    step: Callable[..., list[Tensor]],
    x: Tensor,
    cont: Tensor,
    static: Tensor | None,
    states: Sequence[Tensor],
    blobs: Sequence[Tensor],
) -> tuple[Tensor, list[Tensor]]:
    """Every step's h, and the final states. No gradient crosses the first or the final states.

    The first of the states is h. `step(gates, cont, *other states)` gives the next states.
    """
    from_inputs = functional.linear(x.flatten(2), blobs[0], blobs[1])
    if static is not None:
        from_inputs = from_inputs + functional.linear(static.flatten(1), blobs[2])
    states, hidden_weight, every_h = [state[0].detach() for state in states], blobs[-1].T, []
    for gates, keep in zip(from_inputs.unbind(), cont.detach().to(from_inputs.dtype).unsqueeze(2).unbind()):
        states = step(torch.addmm(gates, keep * states[0], hidden_weight), keep, *states[1:])
        every_h.append(states[0])
    return torch.stack(every_h), [state.detach().unsqueeze(0) for state in states]
