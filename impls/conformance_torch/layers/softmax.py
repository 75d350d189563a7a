import torch
from torch import Tensor

from conformance.layers.bvlc.softmax import Softmax
from conformance_torch.layers import defined


def softmax(scores: Tensor, axis: int = 1) -> Tensor:
    """Caffe's Softmax, over axis 1 unless told otherwise."""
    return run(defined("Softmax", scores, softmax_param={"axis": axis}), scores)[0]


def run(layer: Softmax, scores: Tensor) -> list[Tensor]:
    return [torch.softmax(scores, layer.axis)]
