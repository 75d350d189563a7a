import torch.nn.functional as F
from torch import Tensor

from conformance.layers.inner_product import InnerProduct
from conformance_torch.layers import defined


def inner_product(
    bottom: Tensor, weight: Tensor, bias: Tensor | None = None, axis: int = 1, transpose: bool = False
) -> Tensor:
    """Caffe's InnerProduct over all axes from `axis` on. `weight` is (outputs, inputs), unless transposed."""
    param = {"num_output": int(weight.shape[-transpose]), "axis": axis, "transpose": transpose}
    return run(defined("InnerProduct", bottom, inner_product_param=param), bottom, weight, bias)[0]


def run(layer: InnerProduct, bottom: Tensor, weights: Tensor, bias: Tensor | None = None) -> list[Tensor]:
    return [F.linear(bottom.flatten(layer.axis), weights.t() if layer.transpose else weights, bias)]
