from torch import Tensor

from conformance.layers.bvlc.threshold import Threshold
from conformance_torch.layers import defined
from conformance_torch.layers._neuron import widened


def threshold(x: Tensor, threshold: float = 0.0) -> Tensor:
    """Caffe's Threshold: 1 strictly above `threshold`, else 0. It has no gradient."""
    return run(defined("Threshold", x, threshold_param={"threshold": threshold}), x)[0]


def run(layer: Threshold, x: Tensor) -> list[Tensor]:
    return [(widened(x) > layer.threshold).to(x.dtype)]
