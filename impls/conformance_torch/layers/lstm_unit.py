from typing import Any

import torch
from torch import Tensor

from conformance.layers.bvlc.lstm_unit import LSTMUnit
from conformance_torch.layers import defined


def lstm_unit(cell: Tensor, gates: Tensor, cont: Tensor) -> tuple[Tensor, Tensor]:
    """Caffe's LSTMUnit: the new cell and h, from a (1, N, H) cell, (1, N, 4H) gates and a (1, N) cont.

    The gates are input, forget, output and candidate, before their sigmoid or tanh.
    """
    cell, h = run(defined("LSTMUnit", cell, gates, cont, tops=2), cell, gates, cont)
    return cell, h


class _Forget(torch.autograd.Function):
    """f = cont * sigmoid(x), with Caffe's slope f * (1 - f), which is the derivative only for a cont of 0 or 1."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, cont: Tensor) -> Tensor:
        f = x.sigmoid().mul_(cont).masked_fill_(cont == 0, 0)
        ctx.save_for_backward(f)
        return f

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> tuple[Tensor, None]:
        (f,) = ctx.saved_tensors
        return diff * f * (1 - f), None


def step(gates: Tensor, cont: Tensor, previous: Tensor) -> list[Tensor]:
    """h and the new cell."""
    i, f, o, g = gates.chunk(4, -1)
    cell = torch.addcmul(_Forget.apply(f, cont) * previous, i.sigmoid(), g.contiguous().tanh())
    return [o.sigmoid() * cell.tanh(), cell]


def run(layer: LSTMUnit, previous: Tensor, gates: Tensor, cont: Tensor) -> list[Tensor]:
    return step(gates, cont.detach().to(gates.dtype)[..., None], previous)[::-1]
