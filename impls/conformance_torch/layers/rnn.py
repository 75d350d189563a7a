from collections.abc import Sequence
from typing import Any

from torch import Tensor
from torch.nn import functional

from conformance.layers.bvlc.rnn import RNN
from conformance_torch.layers._recurrent import call_layer, unroll


def rnn(
    x: Tensor, cont: Tensor, blobs: Sequence[Tensor], static: Tensor | None = None, state: Tensor | None = None
) -> Any:
    """Caffe's RNN on x of shape (T, N, ...). `cont`, (T, N), is 0 where a sequence starts and 1 elsewhere.

    `blobs` are in Caffe's order: the weight of x, the bias, the weight of `static` if any, that of h, and
    the output layer's weight and bias. It returns every step's output. Given a `state` h, (1, N, H), it
    returns the final h too; no gradient crosses them. Otherwise each call starts from zeros.
    """
    return call_layer("RNN", [x, cont, static], () if state is None else [state], blobs)


def run(layer: RNN, *tensors: Tensor) -> list[Tensor]:
    given = layer.named(*tensors)
    hidden, *final = unroll(layer, given, lambda total, cont: [total.tanh()])
    return [functional.linear(hidden, *given.output_blobs).tanh(), *final]
