"""Greedy non-maximum suppression of many groups of boxes at once."""

import torch
from torch import Tensor

from conformance_forks.selection import Suppression
from conformance_torch.dtypes import wide

_BLOCK = 256  # So many candidates of each group are decided at once.


def overlaps(first: Tensor, second: Tensor, pixels: bool = False) -> Tensor:
    """The intersection over the union of boxes (..., m, 4) with boxes (..., n, 4), and 0 where they do not meet."""
    a, b, one = first[..., :, None, :].unbind(-1), second[..., None, :, :].unbind(-1), int(pixels)
    width = torch.minimum(a[2], b[2]) - torch.maximum(a[0], b[0]) + one
    height = torch.minimum(a[3], b[3]) - torch.maximum(a[1], b[1]) + one
    areas = [(xmax - xmin + one) * (ymax - ymin + one) for xmin, ymin, xmax, ymax in (a, b)]
    shared = width * height
    return torch.where((width > 0) & (height > 0), shared / (areas[0] + areas[1] - shared), 0)


@torch.no_grad()
def suppress(boxes: Tensor, scores: Tensor, settings: Suppression) -> tuple[Tensor, Tensor]:
    """The group and the index of each box that is kept, by group and then by falling score.

    `boxes` are (groups, n, 4) as (xmin, ymin, xmax, ymax), and `scores` are (groups, n). Waits for the device.
    """
    dtype = wide(boxes)
    passing = scores.to(dtype) > settings.min_score
    order = scores.masked_fill(~passing, -torch.inf).argsort(dim=1, descending=True, stable=True)
    order = order[:, : int(passing.sum(1).max())][:, : settings.top_k]
    boxes, passing = boxes.to(dtype).take_along_dim(order[..., None], 1), passing.gather(1, order)
    thresholds = torch.tensor(_thresholds(settings, order.shape[1]), dtype=dtype).to(boxes.device)

    kept = torch.zeros_like(passing)
    for start in range(0, order.shape[1], _BLOCK):
        if settings.limit is not None and bool((kept.sum(1) >= settings.limit).all()):
            break
        end = min(start + _BLOCK, order.shape[1])
        block = torch.arange(start, end, device=boxes.device)
        suppressors = torch.cat([kept[:, :start].any(0).nonzero()[:, 0], block])  # Those kept so far, and the block.
        overlap = overlaps(boxes[:, suppressors], boxes[:, start:end], settings.pixels)
        overlap.masked_fill_(suppressors[:, None] >= block, -torch.inf)
        # A box depends only on those before it, so each round settles at least one more, and a few settle all.
        while True:
            worst = overlap.masked_fill(~kept[:, suppressors, None], -torch.inf).amax(1)
            before = (kept.cumsum(1) - kept.long())[:, start:end]
            threshold = thresholds[before.clamp(max=len(thresholds) - 1)]
            decided = passing[:, start:end] & (worst < threshold if settings.inclusive else worst <= threshold)
            if torch.equal(decided, kept[:, start:end]):
                break
            kept[:, start:end] = decided
    if settings.limit is not None:
        kept &= kept.cumsum(1) <= settings.limit
    return kept.nonzero()[:, 0], order[kept]


def _thresholds(settings: Suppression, count: int) -> list[float]:
    """The threshold after 0, 1, 2 and more boxes are kept, until it stays the same."""
    found = [settings.threshold]
    while settings.eta < 1 and found[-1] > 0.5 and len(found) < count:
        found.append(float(torch.tensor(found[-1], dtype=torch.float32, device="cpu") * settings.eta))
    return found
