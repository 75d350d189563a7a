import torch
from torch import Tensor

from conformance.layers.bvlc.lstm_unit import LSTMUnit
from conformance_torch.checks import check_axis_count, check_shape
from conformance_torch.dtypes import cast
from conformance_torch.gradients import with_gradient


def lstm_unit(cell: Tensor, gates: Tensor, cont: Tensor) -> tuple[Tensor, Tensor]:
    """Caffe's LSTMUnit: the new cell and h, from a (1, N, H) cell, (1, N, 4H) gates and a (1, N) cont.

    The gates are input, forget, output and candidate, before their sigmoid or tanh.
    """
    check_axis_count("cell", cell, 3, 3)
    _, streams, hidden = cell.shape
    check_shape("cell", cell, (1, streams, hidden))
    check_shape("gates", gates, (1, streams, 4 * hidden))
    check_shape("cont", cont, (1, streams))
    h, cell = step(gates, cast(cont.detach(), gates.dtype).unsqueeze(2), cell)
    return cell, h


def step(gates: Tensor, cont: Tensor, previous: Tensor) -> list[Tensor]:
    """h and the new cell."""
    i, f, o, g = gates.chunk(4, -1)
    forget = with_gradient(_forget, _forget_gradient, f, cont)
    cell = torch.addcmul(forget * previous, i.sigmoid(), g.contiguous().tanh())
    return [o.sigmoid() * cell.tanh(), cell]


def _forget(f: Tensor, cont: Tensor) -> Tensor:
    """cont * sigmoid(f), and 0 for a cont of 0 even if f is NaN."""
    return (f.sigmoid() * cont).masked_fill_(cont.logical_not(), 0)


def _forget_gradient(diff: Tensor, f: Tensor, cont: Tensor) -> list[Tensor | None]:
    """Caffe takes the gate for a plain sigmoid, so this is the derivative only for a cont of 0 or 1."""
    return [torch.ops.aten.sigmoid_backward(diff, _forget(f, cont)), None]


def run(layer: LSTMUnit, cell: Tensor, gates: Tensor, cont: Tensor) -> list[Tensor]:
    return list(lstm_unit(cell, gates, cont))
