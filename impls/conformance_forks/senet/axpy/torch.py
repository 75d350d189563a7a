import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.senet.axpy.definition import Axpy


def axpy(a: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """SENet's Axpy: a * x + y, where `a` has the shape (N, C) or (N, C, 1, 1)."""
    if not 2 <= x.dim() <= 4 or x.dim() != y.dim() or x.shape != y.shape:
        raise Rejected(f"x and y must have one shape of 2 to 4 axes, not {tuple(x.shape)} and {tuple(y.shape)}")
    if a.dim() < 2 or a.shape[:2] != x.shape[:2] or (a.dim() == 4 and a.shape[2:] != (1, 1)):
        raise Rejected(f"factors of shape {tuple(a.shape)} do not fit the planes of {tuple(x.shape)}")
    if a.dim() not in (2, 4):  # Caffe does not check the later axes of these.
        a = a.flatten()[: x.shape[0] * x.shape[1]]
    return torch.addcmul(y, a.reshape(*x.shape[:2], *[1] * (x.dim() - 2)), x)


def run(layer: Axpy, a: Tensor, x: Tensor, y: Tensor) -> list[Tensor]:
    return [axpy(a, x, y)]
