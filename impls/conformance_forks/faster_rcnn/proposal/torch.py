from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from conformance.errors import Rejected
from conformance_forks.faster_rcnn.proposal.definition import MIN_SIZE, SUPPRESSIONS, ProposalLayer
from conformance_forks.selection import Suppression
from conformance_forks.selection.torch import suppress
from conformance_torch.dtypes import wide


def proposal(
    scores: Tensor,
    deltas: Tensor,
    im_info: Tensor,
    feat_stride: float,
    scales: Sequence[float] = (8, 16, 32),
    suppression: Suppression = SUPPRESSIONS["TEST"],
    min_size: float = MIN_SIZE,
) -> tuple[Tensor, Tensor]:
    """Faster R-CNN's regions (0, xmin, ymin, xmax, ymax) and their scores, without gradients. Waits for the device."""
    count, cells = 3 * len(scales), scores.shape[2:]
    if len(cells) != 2 or scores.shape[:2] != (1, 2 * count) or deltas.shape != (1, 4 * count, *cells):
        shapes = f"{tuple(scores.shape)} and {tuple(deltas.shape)}"
        raise Rejected(f"scores and deltas of the shapes {shapes} do not fit one image with {count} anchors a cell")
    dtype = wide(deltas)
    moves = deltas.detach()[0].permute(1, 2, 0).unflatten(2, (count, 4)).to(dtype)
    bases = ((23, 12), (16, 16), (11, 22))
    sides = torch.tensor([[w * scale, h * scale] for w, h in bases for scale in scales], dtype=dtype).to(moves.device)
    down, across = (torch.arange(size, dtype=dtype, device=moves.device) * feat_stride + 8 for size in cells)
    centres = torch.stack(torch.meshgrid(across, down, indexing="xy"), 2)[:, :, None] + moves[..., :2] * sides
    half = moves[..., 2:].exp() * sides / 2

    height, width, scale = im_info.detach()[0, :3].to(dtype).unbind()
    last = torch.stack([width, height]) - 1
    low, high = (ends.reshape(-1, 2).minimum(last).clamp(min=0) for ends in (centres - half, centres + half))
    objects = scores.detach()[0, count:].permute(1, 2, 0).flatten()
    is_large = (high - low + 1 >= min_size * scale).all(1)
    boxes = torch.cat([low, high], 1)
    _, kept = suppress(boxes[None], objects.masked_fill(~is_large, -torch.inf)[None], suppression)
    return functional.pad(boxes[kept], (1, 0)).to(deltas.dtype), objects[kept, None]


def run(layer: ProposalLayer, scores: Tensor, deltas: Tensor, im_info: Tensor, *unread: Tensor) -> list[Tensor]:
    tops = proposal(scores, deltas, im_info, layer.feat_stride, layer.scales, layer.suppression, layer.min_size)
    return list(tops[: layer.top_count])
