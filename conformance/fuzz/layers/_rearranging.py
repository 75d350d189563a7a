"""What the layers that only move values share."""

from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance.schema.blobs import Array, Shape


def values(draw: Draw, shape: Shape) -> Array:
    """Values are only moved, so any will do."""
    return draw.tensor(shape, EDGES + NON_FINITE)


def bottom_shape(draw: Draw) -> Shape:
    return () if draw.rarely() else draw.shape(1, 6, max_size=5, max_values=100)


def axis_field(draw: Draw, rank: int, default: int = 1) -> tuple[int | None, int]:
    """A value for an `axis` field, and the axis of a blob of this rank that is nearest to what it means."""
    axis = draw.axis(rank) if draw.chance() or (rank <= default and not draw.rarely()) else None
    return axis, (default if axis is None else axis) % max(rank, 1)


def axis_or_dim(draw: Draw, rank: int, dim_field: str) -> tuple[dict[str, Any], int]:
    """The same for Concat and Slice, which have a second field for it."""
    given, axis = axis_field(draw, rank)
    if draw.chance(4):
        return {dim_field: rank if draw.rarely() else axis, "axis": given if draw.rarely() else None}, axis
    return {"axis": given}, axis
