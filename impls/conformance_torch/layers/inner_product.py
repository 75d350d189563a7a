import torch.nn.functional as F
from torch import Tensor

from conformance.layers.bvlc.inner_product import InnerProduct
from conformance_torch.checks import canonical_axis, check_axis_count, check_shape


def inner_product(
    bottom: Tensor, weight: Tensor, bias: Tensor | None = None, axis: int = 1, transpose: bool = False
) -> Tensor:
    """Caffe's InnerProduct over all axes from `axis` on. `weight` is (outputs, inputs), unless transposed."""
    rows = bottom.flatten(canonical_axis(axis, bottom))
    check_axis_count("weight", weight, 2, 2)
    inputs, outputs = rows.shape[-1], weight.shape[1 if transpose else 0]
    check_shape("weight", weight, (inputs, outputs) if transpose else (outputs, inputs))
    if bias is not None:
        check_shape("bias", bias, (outputs,))
    return F.linear(rows, weight.t() if transpose else weight, bias)


def run(layer: InnerProduct, bottom: Tensor, weight: Tensor, bias: Tensor | None = None) -> list[Tensor]:
    return [inner_product(bottom, weight, bias, layer.axis, layer.transpose)]
