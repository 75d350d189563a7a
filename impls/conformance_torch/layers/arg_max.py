import torch
from torch import Tensor

from conformance.layers.arg_max import ArgMax
from conformance_torch.layers import defined


def arg_max(x: Tensor, top_k: int = 1, axis: int | None = None, out_max_val: bool = False) -> Tensor:
    """Caffe's ArgMax: indices in the dtype of `x`, best first, with a tie going to the higher index.

    Without `axis` each item is flattened, and `out_max_val` adds the values. With it, they replace the indices.
    """
    return run(defined("ArgMax", x, argmax_param={"top_k": top_k, "axis": axis, "out_max_val": out_max_val}), x)[0]


def run(layer: ArgMax, x: Tensor) -> list[Tensor]:
    # max and a stable sort put the first of equal values first, where topk promises nothing.
    backwards = x.detach().reshape(layer.folded).flip(1)
    ranked = backwards.max(1, keepdim=True) if layer.top_k == 1 else backwards.sort(dim=1, descending=True, stable=True)
    values, indices = (part[:, : layer.top_k] for part in ranked)
    parts = [(layer.candidates - 1 - indices).to(x.dtype)] * layer.gives_indices + [values] * layer.gives_values
    return [torch.cat(parts, 1).reshape(layer.top_shapes[0])]
