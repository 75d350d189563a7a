import math

from torch import Tensor
from torch.nn import functional

from conformance.errors import Rejected
from conformance.layers.bvlc.dropout import Dropout
from conformance_torch.checks import check_word


def dropout(x: Tensor, dropout_ratio: float = 0.5, phase: str = "TEST") -> Tensor:
    """Caffe's Dropout. In the phase TRAIN the mask comes from Torch's generator, and a ratio of 1 gives NaN."""
    check_word("phase", phase, ("TEST", "TRAIN"))
    if phase == "TEST" or dropout_ratio == 0:
        return x
    if not 0 <= dropout_ratio <= 1:
        raise Rejected(f"dropout_ratio must lie between 0 and 1, not {dropout_ratio}")
    if dropout_ratio == 1:
        return x * math.nan
    return functional.dropout(x, dropout_ratio)


def run(layer: Dropout, x: Tensor) -> list[Tensor]:
    return [dropout(x, layer.ratio, layer.phase)]
