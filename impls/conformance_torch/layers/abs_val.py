from torch import Tensor

from conformance.layers.bvlc.abs_val import AbsVal


def abs_val(x: Tensor) -> Tensor:
    """Caffe's AbsVal, which is Torch's `abs`."""
    return x.abs()


def run(layer: AbsVal, x: Tensor) -> list[Tensor]:
    return [abs_val(x)]
