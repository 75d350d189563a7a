"""What Scale and Bias share."""

from torch import Tensor

from conformance.errors import Rejected
from conformance_torch.checks import canonical_axis, check_shape


def aligned(operand: Tensor, bottom: Tensor, axis: int) -> Tensor:
    """The operand with unit axes appended, so that it broadcasts against the bottom from `axis` on."""
    if operand.dim() == 0:
        return operand
    axis = canonical_axis(axis, bottom)
    end = axis + operand.dim()
    if end > bottom.dim():
        raise Rejected(f"{operand.dim()} axes from axis {axis} do not fit in the shape {tuple(bottom.shape)}")
    check_shape("the operand", operand, bottom.shape[axis:end])
    return operand.reshape(*operand.shape, *[1] * (bottom.dim() - end))
