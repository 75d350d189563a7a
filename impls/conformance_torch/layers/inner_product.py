import torch.nn.functional as F
from torch import Tensor

from conformance.layers.bvlc.inner_product import InnerProduct
from conformance_torch.layers import defined


def inner_product(
    bottom: Tensor, weight: Tensor, bias: Tensor | None = None, axis: int = 1, transpose: bool = False
) -> Tensor:
    """Caffe's InnerProduct over all axes from `axis` on. `weight` is (outputs, inputs), unless transposed."""
    blobs = [weight] if bias is None else [weight, bias]
    outputs = int(weight.shape[-1 if transpose else 0])
    param = {"num_output": outputs, "axis": axis, "transpose": transpose, "bias_term": bias is not None}
    layer = defined("InnerProduct", bottom, inner_product_param=param)
    layer.check_blob_shapes([tuple(blob.shape) for blob in blobs])
    return run(layer, bottom, *blobs)[0]


def run(layer: InnerProduct, bottom: Tensor, weights: Tensor, bias: Tensor | None = None) -> list[Tensor]:
    return [F.linear(bottom.flatten(layer.axis), weights.t() if layer.transpose else weights, bias)]
