from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.mobilenet_yolo.yolo_upsample.definition import Upsample


def upsample(x: Tensor, scale: int = 1) -> Tensor:
    """MobileNet-YOLO's Upsample: each value is repeated in a square of `scale` by `scale` cells."""
    if x.dim() != 4 or scale < 1:
        raise Rejected(f"upsample takes four axes and a positive scale, not {x.dim()} axes and the scale {scale}")
    # `interpolate` finds its cells by a rounded reciprocal, which picks a neighbour at scales such as 41.
    return x[:, :, :, None, :, None].expand(-1, -1, -1, scale, -1, scale).flatten(4).flatten(2, 3)


def run(layer: Upsample, x: Tensor) -> list[Tensor]:
    return [upsample(x, layer.scale)]
