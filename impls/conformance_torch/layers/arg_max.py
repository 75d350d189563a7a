import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.arg_max import ArgMax
from conformance_torch.checks import canonical_axis, check_axis_count
from conformance_torch.layers._values import readable


def arg_max(x: Tensor, top_k: int = 1, axis: int | None = None, out_max_val: bool = False) -> Tensor:
    """Caffe's ArgMax: indices in the dtype of `x`, best first, with a tie going to the higher index.

    Without `axis` each item is flattened, and `out_max_val` adds the values. With it, they replace the indices.
    """
    if axis is not None:
        values, indices = _best(x.detach(), top_k, canonical_axis(axis, x))
        return values.contiguous() if out_max_val else indices.to(x.dtype)
    check_axis_count("x", x, 1)
    values, indices = _best(x.detach().reshape(x.shape[0], 1, -1), top_k, 2)
    top = torch.cat([indices.to(x.dtype), values], 1) if out_max_val else indices.to(x.dtype)
    return top if x.dim() <= 3 else top.reshape(*top.shape, *[1] * (x.dim() - 3))


def _best(values: Tensor, k: int, axis: int) -> tuple[Tensor, Tensor]:
    """The k largest along an axis, and their indices."""
    count = values.shape[axis]
    if not 1 <= k <= count:
        raise Rejected(f"top_k must be 1 to {count}, not {k}")
    if k == 1:  # max takes the first of equal values.
        best, index = values.flip(axis).max(axis, keepdim=True)
        return best, count - 1 - index
    if readable(values):
        best, index = values.topk(min(k + 1, count), axis)
        if best.diff(dim=axis).max().item() < 0:  # No tie reaches the first k.
            return best.narrow(axis, 0, k), index.narrow(axis, 0, k)
    # topk promises nothing about ties. So a second one chooses by index among the values that reach the k-th.
    kth = values.topk(k, axis).values.narrow(axis, k - 1, 1)
    places = torch.arange(1, count + 1, dtype=torch.int32, device=values.device)
    places = places.reshape(count, *[1] * (values.dim() - axis - 1))
    chosen = ((values >= kth) * places).add_(values > kth, alpha=count).topk(k, axis).indices
    if torch.onnx.is_in_onnx_export():  # A stable sort does not export, but ONNX's TopK is one.
        best, order = values.gather(axis, chosen).topk(k, axis)
    else:
        best, order = values.gather(axis, chosen).sort(dim=axis, descending=True, stable=True)
    return best, chosen.gather(axis, order)


def run(layer: ArgMax, x: Tensor) -> list[Tensor]:
    return [arg_max(x, layer.top_k, layer.axis, layer.gives_values)]
