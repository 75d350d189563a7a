"""Checks of arguments that Caffe would refuse and Torch would broadcast, clamp or ignore.

Each builds its message only on failure: formatting a size is slow, and fixes that size in a compiled graph.
"""

from collections.abc import Sequence

from torch import Tensor

from conformance.errors import Rejected


def canonical_axis(axis: int, bottom: Tensor) -> int:
    """A possibly negative axis as an index into the bottom's shape."""
    rank = bottom.dim()
    if not -rank <= axis < rank:
        raise Rejected(f"a blob of shape {tuple(bottom.shape)} has no axis {axis}")
    return axis + rank if axis < 0 else axis


def legacy_shape(bottom: Tensor) -> tuple[int, ...]:
    """The shape as (num, channels, height, width). Caffe takes 1 for an axis that is missing, and refuses a fifth."""
    check_axis_count("the bottom", bottom, 0, 4)
    return (*bottom.shape, 1, 1, 1, 1)[:4]


def check_word(name: str, word: str, choices: Sequence[str]) -> None:
    if word not in choices:
        raise Rejected(f"{name} must be one of {', '.join(choices)}, not {word!r}")


def check_shape(name: str, tensor: Tensor, shape: tuple[int, ...]) -> None:
    if tensor.dim() != len(shape) or tensor.shape != shape:
        raise Rejected(f"the shapes do not fit: {name} must be {tuple(shape)}, not {tuple(tensor.shape)}")


def check_axis_count(name: str, tensor: Tensor, least: int, most: int = 32) -> None:
    """Caffe's blobs have at most 32 axes, and its older layers take at most four."""
    if tensor.dim() < least:
        raise Rejected(f"{name} must have at least {least} axes, not the shape {tuple(tensor.shape)}")
    if tensor.dim() > most:
        raise Rejected(f"{name} must have at most {most} axes, not the shape {tuple(tensor.shape)}")


def check_same_batch(first: Tensor, second: Tensor) -> None:
    if first.dim() == 0 or second.dim() == 0 or first.shape[0] != second.shape[0]:
        raise Rejected(f"the shapes {tuple(first.shape)} and {tuple(second.shape)} must agree in their first axis")


def check_count(name: str, tensor: Tensor, count: int) -> None:
    if tensor.numel() != count:
        raise Rejected(f"{name} must hold {count} values, not {tensor.numel()}")
