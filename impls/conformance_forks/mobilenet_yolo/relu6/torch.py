from torch import Tensor

from conformance_forks.mobilenet_yolo.relu6.definition import ReLU6
from conformance_torch import relu
from conformance_torch.gradients import with_gradient


def relu6(x: Tensor, negative_slope: float = 0.0) -> Tensor:
    """MobileNet-YOLO's ReLU6. Unlike Torch's, it has a slope, gives NaN for -inf at slope 0, and no gradient to NaN."""

    def forward(x: Tensor) -> Tensor:
        return relu(x, negative_slope).clamp(max=6)

    def backward(diff: Tensor, x: Tensor) -> list[Tensor]:
        return [diff * ((x > 0) + negative_slope * (x <= 0).to(diff.dtype)) * (x < 6)]

    return with_gradient(forward, backward, x)


def run(layer: ReLU6, x: Tensor) -> list[Tensor]:
    return [relu6(x, layer.slope)]
