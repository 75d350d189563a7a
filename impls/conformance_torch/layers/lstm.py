from collections.abc import Sequence
from typing import Any

from torch import Tensor

from conformance.layers.lstm import LSTM
from conformance_torch.layers._recurrent import call_layer, unroll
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


def run(layer: LSTM, *tensors: Tensor) -> list[Tensor]:
    return unroll(layer, layer.named(*tensors), step)
