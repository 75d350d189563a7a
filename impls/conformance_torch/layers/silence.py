from torch import Tensor

from conformance.layers.bvlc.silence import Silence
from conformance_torch.layers import defined


def silence(*bottoms: Tensor) -> list[Tensor]:
    """Caffe's Silence: no tops, so nothing flows back into the bottoms."""
    return run(defined("Silence", *bottoms, tops=0), *bottoms)


def run(layer: Silence, *bottoms: Tensor) -> list[Tensor]:
    return []
