import torch
from torch import Tensor
from torch.nn import functional

from conformance.layers.bvlc.sigmoid_cross_entropy_loss import SigmoidCrossEntropyLoss
from conformance_torch.layers import defined
from conformance_torch.layers._classes import wide


def sigmoid_cross_entropy_loss(
    logits: Tensor, targets: Tensor, ignore_label: int | None = None, normalization: str = "BATCH_SIZE"
) -> Tensor:
    """Caffe's SigmoidCrossEntropyLoss. `normalization` is VALID, FULL, BATCH_SIZE or NONE."""
    param = {"ignore_label": ignore_label, "normalization": normalization}
    return run(defined("SigmoidCrossEntropyLoss", logits, targets, loss_param=param), logits, targets)[0]


def _total(x: Tensor, targets: Tensor, counted: Tensor | None) -> Tensor:
    if not torch.onnx.is_in_onnx_export():
        return functional.binary_cross_entropy_with_logits(x, targets, counted, reduction="sum")
    # That operator exports as the logarithm of a sigmoid, which is infinite for a logit of -30.
    losses = x.relu() - x * targets + functional.softplus(-x.abs())
    return (losses if counted is None else losses * counted).sum()


def run(layer: SigmoidCrossEntropyLoss, logits: Tensor, target_values: Tensor) -> list[Tensor]:
    x = logits.to(wide(logits))
    targets = target_values.detach().reshape(x.shape).to(x.dtype)
    divisor: Tensor | int = layer.divisor(layer.positions)
    counted = None
    if layer.ignore_label is not None:
        counted = targets.trunc() != layer.ignore_label
        x = torch.where(counted, x, 0)
        if layer.normalization == "VALID":
            divisor = counted.sum().clamp(min=1)
    total = _total(x, targets, counted)
    # Caffe's formula gives NaN for an infinite logit, and for a negative one that is infinite when doubled.
    lowest, highest = x.detach().flatten().amin(0), x.detach().flatten().amax(0)
    return [((total + 2 * lowest.clamp(max=0) * 0 + highest * 0) / divisor).to(logits.dtype)]
