import torch.nn.functional as F
from torch import Tensor

from conformance.layers.bvlc.embed import Embed


def embed(indices: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Caffe's Embed. `weight` is (input_dim, num_output), and indices that are not integers are truncated."""
    rows = F.embedding(indices.long(), weight)
    return rows if bias is None else rows + bias


def run(layer: Embed, indices: Tensor, *blobs: Tensor) -> list[Tensor]:
    return [embed(indices, *blobs)]
