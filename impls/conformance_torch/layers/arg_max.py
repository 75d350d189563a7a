import torch
from torch import Tensor

from conformance.layers.bvlc.arg_max import ArgMax
from conformance_torch.layers import defined
from conformance_torch.layers._values import readable


def arg_max(x: Tensor, top_k: int = 1, axis: int | None = None, out_max_val: bool = False) -> Tensor:
    """Caffe's ArgMax: indices in the dtype of `x`, best first, with a tie going to the higher index.

    Without `axis` each item is flattened, and `out_max_val` adds the values. With it, they replace the indices.
    """
    return run(defined("ArgMax", x, argmax_param={"top_k": top_k, "axis": axis, "out_max_val": out_max_val}), x)[0]


def _best(values: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """The k largest along axis 1 of three, and their indices."""
    count = values.shape[1]
    if k == 1:  # max takes the first of equal values.
        best, index = values.flip(1).max(1, keepdim=True)
        return best, count - 1 - index
    if readable(values):
        best, index = values.topk(min(k + 1, count), 1)
        if (best[:, 1:] < best[:, :-1]).all():  # No tie reaches the first k.
            return best[:, :k], index[:, :k]
    # topk promises nothing about ties. So a second one chooses by index among the values that reach the k-th.
    bar = values.topk(k, 1).values[:, -1:]
    places = torch.arange(1, count + 1, dtype=torch.int32, device=values.device)[:, None]
    chosen = ((values >= bar) * places).add_(values > bar, alpha=count).topk(k, 1).indices
    if torch.onnx.is_in_onnx_export():  # A stable sort does not export, but ONNX's TopK is one.
        best, order = values.gather(1, chosen).topk(k, 1)
    else:
        best, order = values.gather(1, chosen).sort(dim=1, descending=True, stable=True)
    return best, chosen.gather(1, order)


def run(layer: ArgMax, x: Tensor) -> list[Tensor]:
    values, indices = _best(x.detach().reshape(layer.folded), layer.top_k)
    parts = [indices.to(x.dtype)] * layer.gives_indices + [values] * layer.gives_values
    return [torch.cat(parts, 1).reshape(layer.top_shapes[0])]
