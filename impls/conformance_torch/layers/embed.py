import torch.nn.functional as F
from torch import Tensor

from conformance.layers.bvlc.embed import Embed
from conformance_torch.dtypes import widened


def embed(indices: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Caffe's Embed. `weight` is (input_dim, num_output), and indices that are not integers are truncated."""
    # PyTorch adds up a row's gradient in the table's own format, and in 16 bits a frequent index loses most terms.
    table = widened(weight)
    rows = F.embedding(indices.long(), table).to(weight.dtype)
    return rows if bias is None else rows + bias


def run(layer: Embed, indices: Tensor, *blobs: Tensor) -> list[Tensor]:
    return [embed(indices, *blobs)]
