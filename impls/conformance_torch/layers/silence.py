from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.silence import Silence


def silence(*bottoms: Tensor) -> list[Tensor]:
    """Caffe's Silence: no tops, so nothing flows back into the bottoms."""
    if not bottoms:
        raise Rejected("silence takes at least one bottom")
    return []


def run(layer: Silence, *bottoms: Tensor) -> list[Tensor]:
    return silence(*bottoms)
