from collections.abc import Sequence
from typing import Any

from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.lstm import LSTM
from conformance_torch.layers._recurrent import check_inputs, unroll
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
    top, final = unroll(step, x, cont, static, states, blobs)
    return (top, *final) if state else top


def run(layer: LSTM, x: Tensor, cont: Tensor, *rest: Tensor) -> list[Tensor]:
    static = None
    if layer.has_static:
        static, rest = rest[0], rest[1:]
    if layer.exposed:
        return list(lstm(x, cont, rest[2:], static, (rest[0], rest[1])))
    return [lstm(x, cont, rest, static)]
