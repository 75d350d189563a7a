from torch import Tensor

from conformance.layers.bvlc.threshold import Threshold
from conformance_torch.dtypes import single, widened


def threshold(x: Tensor, threshold: float = 0.0) -> Tensor:
    """Caffe's Threshold: 1 strictly above `threshold`, else 0. It has no gradient."""
    return (widened(x) > single(threshold)).to(x.dtype)


def run(layer: Threshold, x: Tensor) -> list[Tensor]:
    return [threshold(x, layer.threshold)]
