from torch import Tensor
from torch.nn import functional

from conformance.layers.bvlc.dropout import Dropout
from conformance_torch.layers import defined
from conformance_torch.layers._neuron import affine


def dropout(x: Tensor, dropout_ratio: float = 0.5, phase: str = "TEST") -> Tensor:
    """Caffe's Dropout. In the phase TRAIN the mask comes from Torch's generator, and a ratio of 1 gives NaN."""
    return run(defined("Dropout", x, phase=phase, dropout_param={"dropout_ratio": dropout_ratio}), x)[0]


def run(layer: Dropout, x: Tensor) -> list[Tensor]:
    return [functional.dropout(x, layer.ratio) if layer.is_random else affine(x, layer.factor)]
