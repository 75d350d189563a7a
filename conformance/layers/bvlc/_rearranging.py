"""What the layers that only move values share."""

from collections.abc import Iterator

from conformance.layers.definition import Definition
from conformance.layers.tolerance import Rounding
from conformance.schema import Message
from conformance.schema.blobs import Array, Shape


def as_int32(number: int) -> int:
    """What a C `int` keeps of a number."""
    return (number + 2**31) % 2**32 - 2**31


def resized(shape: Shape, axis: int, size: int) -> Shape:
    """The shape with another size on one axis: `resized((2, 3), 1, 5)` is (2, 5)."""
    return (*shape[:axis], size, *shape[axis + 1 :])


def axis_or_dim(layer: Definition, param: Message, dim_field: str) -> int:
    """The axis of Concat or Slice, which `axis` or an older, unsigned field names."""
    if not param.HasField(dim_field):
        return layer.canonical_axis(param.axis, layer.shapes[0])
    layer.require(not param.HasField("axis"), "axis-and-dim", f"give axis or {dim_field}, not both")
    return layer.canonical_axis(getattr(param, dim_field), layer.shapes[0])


def axis_rules(axis: int, default: int = 1) -> Iterator[str]:
    """The rules that are in play for the axis as the layer states it."""
    if axis != default:
        yield "axis"
    if axis < 0:
        yield "negative-axis"


def added_diffs(terms: int, magnitudes: Array) -> Rounding:
    """The rounding in sums of up to `terms` top diffs, whose absolute values add up to `magnitudes`."""
    return Rounding(size=magnitudes, size_steps=4 + terms**0.5, steps=16 + terms / 4)
