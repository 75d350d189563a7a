"""Caffe's fillers, in the manner of `torch.nn.init`."""

import math

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.filler import Filler
from conformance.schema import Message


@torch.no_grad()
def fill_(blob: Tensor, filler: Message, revision: str = "1.0", generator: torch.Generator | None = None) -> Tensor:
    """Fill a blob, which is in Caffe's layout, as a FillerParameter says, and return it."""
    if blob.element_size() < 4 and filler.type != "constant":  # Torch's own 16-bit draws are coarser than the format.
        return blob.copy_(fill_(blob.float(), filler, revision, generator))
    first, second = (*blob.shape, 1, 1)[:2]
    fans = (blob.numel() / first, blob.numel() / second)
    fan = (*fans, sum(fans) / 2)[filler.variance_norm]
    match filler.type:
        case "constant":
            return blob.fill_(filler.value)
        case "uniform":
            return blob.uniform_(filler.min, filler.max, generator=generator)
        case "gaussian":
            blob.normal_(filler.mean, filler.std, generator=generator)
            if filler.sparse >= 0:
                blob.mul_(torch.empty_like(blob).bernoulli_(filler.sparse / first, generator=generator))
            return blob
        case "xavier":
            return blob.uniform_(-math.sqrt(3 / fan), math.sqrt(3 / fan), generator=generator)
        case "msra":
            return blob.normal_(0, math.sqrt(2 / fan), generator=generator)
        case "positive_unitball":
            rows = 1 - torch.rand(first, blob.numel() // first, generator=generator, device=blob.device)  # Never 0.
            return blob.copy_((rows / rows.sum(1, keepdim=True)).view(blob.shape))
        case "bilinear":
            if blob.dim() != 4 or blob.shape[2] != blob.shape[3]:
                raise Rejected(f"the bilinear filler needs four axes and a square kernel, not {tuple(blob.shape)}")
            size = blob.shape[3]
            half = (size + 1) // 2
            twice_centre = size - 1 if revision == "master" else 2 * half - 1 - half % 2
            line = 1 - (torch.arange(size, dtype=torch.float64) - twice_centre / 2).abs() / half
            return blob.copy_(torch.outer(line, line))
    raise Rejected(f"there is no filler {filler.type!r}")


def run(layer: Filler, blob: Tensor) -> list[Tensor]:
    return [fill_(torch.empty_like(blob), layer.filler, layer.revision)]
