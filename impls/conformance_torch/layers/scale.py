from torch import Tensor

from conformance.layers.bvlc.scale import Scale
from conformance_torch.checks import canonical_axis, check_shape
from conformance_torch.layers._operand import aligned


def scale(bottom: Tensor, factor: Tensor, bias: Tensor | None = None, axis: int = 1) -> Tensor:
    """Caffe's Scale. `factor`, learned or a second bottom, and `bias` match the bottom from `axis` on."""
    top = bottom * aligned(factor, bottom, axis)
    if bias is None:
        return top
    check_shape("bias", bias, factor.shape)
    return top.add_(aligned(bias, bottom, canonical_axis(axis, bottom)))


def run(layer: Scale, bottom: Tensor, factor: Tensor, bias: Tensor | None = None) -> list[Tensor]:
    return [scale(bottom, factor, bias, layer.axis)]
