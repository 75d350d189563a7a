from torch import Tensor
from torch.nn import functional

from conformance.errors import Rejected
from conformance_forks.synopsys.synopsys_reshape.definition import Reshape
from conformance_torch.layers.reshape import run as run_reshape


def pixel_shuffle(bottom: Tensor, pixelshuffler: int) -> Tensor:
    """Synopsys's Reshape with a `pixelshuffler` above 1, which is Torch's `pixel_shuffle` on four axes."""
    if bottom.dim() < 4 or any(size != 1 for size in bottom.shape[4:]):
        raise Rejected(f"a pixel shuffle takes an image, not a blob of shape {tuple(bottom.shape)}")
    if pixelshuffler < 1 or bottom.shape[1] % pixelshuffler**2 != 0:
        raise Rejected(f"a pixelshuffler of {pixelshuffler} does not fit {bottom.shape[1]} channels")
    return functional.pixel_shuffle(bottom.flatten(3), pixelshuffler)


def run(layer: Reshape, bottom: Tensor) -> list[Tensor]:
    if layer.factor == 1:
        return run_reshape(layer, bottom)
    return [pixel_shuffle(bottom, layer.factor)]
