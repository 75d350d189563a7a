from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.shufflenet.shuffle_channel.definition import ShuffleChannel


def shuffle_channel(bottom: Tensor, group: int = 1) -> Tensor:
    """ShuffleNet's ShuffleChannel: one channel from each of `group` runs in turn. The top always has four axes."""
    if not 2 <= bottom.dim() <= 4:
        raise Rejected(f"bottom must have 2 to 4 axes, not the shape {tuple(bottom.shape)}")
    if group < 1 or bottom.shape[1] % group != 0:
        raise Rejected(f"{bottom.shape[1]} channels do not make {group} equal groups")
    while bottom.dim() < 4:
        bottom = bottom.unsqueeze(-1)
    return bottom.unflatten(1, (group, -1)).transpose(1, 2).flatten(1, 2)


def run(layer: ShuffleChannel, bottom: Tensor, *ignored: Tensor) -> list[Tensor]:
    return [shuffle_channel(bottom, layer.group)]
