"""Interp resizes each plane by bilinear interpolation, with the corners aligned.

Along each axis, with `old` cells in the bottom and `new` in the top:

    position = i * (old - 1) / (new - 1), or 0 if new is 1
    y[i]     = (1 - f) * x[cell] + f * x[cell + 1], where cell and f are the position's whole part and fraction
    dx       = the sum of dy times the same weights

A negative `pad_beg` or `pad_end` first crops both axes. Shrinking reads only those two cells, and does not average. The
positions are float32 whatever the values are. If neither size changes, the values are copied.
"""

from typing import NamedTuple

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.pspnet.interp.definition import Interp
from conformance_numpy.layers import Pass


class Taps(NamedTuple):
    """For each cell of the top along one axis, the two cells that it reads, and the weight of the second."""

    first: Array
    second: Array
    fraction: Array


def aligned_positions(old: int, new: int) -> Array:
    step = np.float32(old - 1) / np.float32(new - 1) if new > 1 else np.float32(0)
    return np.asarray(step * np.arange(new, dtype=np.float32))


def taps_at(positions: Array, old: int, offset: int) -> Taps:
    """The taps for positions among `old` cells, the first of which is the bottom's cell `offset`."""
    cells = positions.astype(np.intp)
    return Taps(offset + cells, offset + np.minimum(cells + 1, old - 1), positions - cells)


def blend(values: Array, taps: Taps) -> Array:
    """Interpolate along the last axis."""
    fraction = taps.fraction.astype(values.dtype)
    return np.asarray((1 - fraction) * values[..., taps.first] + fraction * values[..., taps.second])


def spread(diff: Array, taps: Taps, size: int) -> Array:
    """The gradient of `blend`, whose values have `size` cells along the last axis."""
    fraction = taps.fraction.astype(diff.dtype)
    gradient = np.zeros((*diff.shape[:-1], size), diff.dtype)
    np.add.at(gradient.T, taps.first, ((1 - fraction) * diff).T)
    np.add.at(gradient.T, taps.second, (fraction * diff).T)
    return gradient


def interpolate(layer: Interp, bottom: Array, rows: Taps, columns: Taps) -> Pass:
    height, width = layer.image_shape[2:]
    wide = blend(bottom.reshape(layer.image_shape), columns)
    top = blend(wide.swapaxes(2, 3), rows).swapaxes(2, 3)

    def backward(diff: Array) -> list[Array]:
        wide_diff = spread(diff.swapaxes(2, 3), rows, height).swapaxes(2, 3)
        return [spread(wide_diff, columns, width).reshape(bottom.shape)]

    return [np.ascontiguousarray(top)], backward


def run(layer: Interp, bottom: Array, *unread: Array) -> Pass:
    if layer.only_copies:
        down, across = (slice(layer.crop_begin, layer.crop_begin + side) for side in layer.cropped)
        top = bottom.reshape(layer.image_shape)[:, :, down, across]
        margins = [(0, 0)] * 2 + [(layer.crop_begin, layer.crop_end)] * 2
        return [top], lambda diff: [np.pad(diff, margins).reshape(bottom.shape)]
    rows, columns = (
        taps_at(aligned_positions(old, new), old, layer.crop_begin) for old, new in zip(layer.cropped, layer.resized)
    )
    return interpolate(layer, bottom, rows, columns)
