from collections.abc import Sequence
from typing import Any

from torch import Tensor
from torch.nn import functional

from conformance.layers.bvlc.rnn import RNN
from conformance_torch.checks import check_shape
from conformance_torch.layers._recurrent import check_inputs, unroll


def rnn(
    x: Tensor, cont: Tensor, blobs: Sequence[Tensor], static: Tensor | None = None, state: Tensor | None = None
) -> Any:
    """Caffe's RNN on x of shape (T, N, ...). `cont`, (T, N), is 0 where a sequence starts and 1 elsewhere.

    `blobs` are in Caffe's order: the weight of x, the bias, the weight of `static` if any, that of h, and
    the output layer's weight and bias. It returns every step's output. Given a `state` h, (1, N, H), it
    returns the final h too; no gradient crosses them. Otherwise each call starts from zeros.
    """
    blobs = list(blobs)
    check_inputs(x, cont, static, [] if state is None else [state], blobs[:-2], gates=1)
    hidden = blobs[1].shape[0]
    check_shape("the output's weight", blobs[-2], (hidden, hidden))
    check_shape("the output's bias", blobs[-1], (hidden,))
    first = x.new_zeros(1, x.shape[1], hidden) if state is None else state
    every_h, (final,) = unroll(lambda gates, cont: [gates.tanh()], x, cont, static, [first], blobs[:-2])
    top = functional.linear(every_h, blobs[-2], blobs[-1]).tanh()
    return top if state is None else (top, final)


def run(layer: RNN, x: Tensor, cont: Tensor, *rest: Tensor) -> list[Tensor]:
    static = None
    if layer.has_static:
        static, rest = rest[0], rest[1:]
    if layer.exposed:
        return list(rnn(x, cont, rest[1:], static, rest[0]))
    return [rnn(x, cont, rest, static)]
