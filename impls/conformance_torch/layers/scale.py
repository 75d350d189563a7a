from torch import Tensor

from conformance.layers.bvlc.scale import Scale
from conformance_torch.layers import defined


def scale(bottom: Tensor, factor: Tensor, bias: Tensor | None = None, axis: int = 1) -> Tensor:
    """Caffe's Scale. `factor`, learned or a second bottom, and `bias` match the bottom from `axis` on."""
    layer = defined("Scale", bottom, factor, scale_param={"axis": axis, "bias_term": bias is not None})
    layer.check_blob_shapes([] if bias is None else [tuple(bias.shape)])
    return run(layer, bottom, factor, bias)[0]


def run(layer: Scale, bottom: Tensor, factor: Tensor, bias: Tensor | None = None) -> list[Tensor]:
    top = bottom * factor.reshape(layer.aligned)
    return [top if bias is None else top.add_(bias.reshape(layer.aligned))]
