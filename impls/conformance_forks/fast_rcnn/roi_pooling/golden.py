"""ROIPooling cuts each region of interest into pooled_h by pooled_w bins, and takes each channel's maximum in each.

A region is a row (image, xmin, ymin, xmax, ymax) of the second bottom. Along each axis, with P bins:

    first, last = round(min * spatial_scale), round(max * spatial_scale), with halves away from zero
    size        = max(last - first + 1, 1) / P
    bin p       = the cells from first + floor(p * size) up to but without first + ceil((p + 1) * size)

All of that is in float32, where P * size can exceed the region's length, so that the last bin takes one more cell.
The bins are then cut to the map, and an empty one gives 0. A maximum starts from -FLT_MAX, and passes over NaN.
"""

from collections.abc import Callable

import numpy as np

from conformance.layers.tolerance import FLT_MAX
from conformance.schema.blobs import Array
from conformance_forks.fast_rcnn.roi_pooling.definition import ROIPooling
from conformance_numpy.layers import Pass

Bins = Callable[[int, int, int], tuple[Array, Array]]


def round_away(values: Array) -> Array:
    """C's `round`, for float32 values."""
    return np.trunc(values.astype(np.float64) + np.copysign(0.5, values))


def bins_of(first: int, last: int, count: int) -> tuple[Array, Array]:
    """The starts and the ends of the bins along one axis."""
    edges = np.arange(count + 1, dtype=np.float32) * (np.float32(max(last - first + 1, 1)) / np.float32(count))
    return first + np.floor(edges[:-1]).astype(int), first + np.ceil(edges[1:]).astype(int)


def slices(starts: Array, ends: Array, size: int) -> list[slice]:
    """Bins, cut to an axis of the map."""
    return list(map(slice, starts.clip(0, size).astype(int).tolist(), ends.clip(0, size).astype(int).tolist()))


def pool(layer: ROIPooling, x: Array, images: Array, cells: Array, bins: Bins = bins_of) -> Array:
    """The top, for regions whose corners are whole cells."""
    maps = np.ascontiguousarray(x.reshape(layer.features).transpose(0, 2, 3, 1))
    top = np.zeros((len(cells), *layer.pooled, maps.shape[3]), x.dtype)
    for region, (xmin, ymin, xmax, ymax) in enumerate(cells.astype(int).tolist()):
        all_rows = slices(*bins(ymin, ymax, layer.pooled[0]), maps.shape[1])
        all_columns = slices(*bins(xmin, xmax, layer.pooled[1]), maps.shape[2])
        for i, rows in enumerate(all_rows):
            for j, columns in enumerate(all_columns):
                window = maps[int(images[region]), rows, columns]
                if window.size:
                    top[region, i, j] = np.fmax.reduce(window, axis=(0, 1), initial=-FLT_MAX)
    return np.ascontiguousarray(top.transpose(0, 3, 1, 2))


def run(layer: ROIPooling, x: Array, rois: Array) -> Pass:
    rois = layer.regions(rois).astype(np.float32)
    return [pool(layer, x, rois[:, 0], round_away(rois[:, 1:] * np.float32(layer.scale)))], None
