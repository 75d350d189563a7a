"""PSROIPooling cuts each region of interest into G by G bins, and averages each bin over a channel of its own.

A region is a row (image, xmin, ymin, xmax, ymax) of the second bottom, and G is group_size. Along each axis:

    start, end = round(min) * spatial_scale, (round(max) + 1) * spatial_scale, with halves away from zero
    size       = max(end - start, 0.1) / G
    bin p      = the cells from floor(p * size + start) up to but without ceil((p + 1) * size + start)

All of that is in float32. Unlike ROIPooling it rounds before it scales. The bins are then cut to the map:

    y[region, c, i, j] = the mean of x[image, (c * G + i) * G + j] over bin (i, j), or 0 if that is empty

Each cell of a bin gets an equal share of the bin's diff.
"""

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.fast_rcnn.roi_pooling.golden import round_away, slices
from conformance_forks.intel.psroi_pooling.definition import PSROIPooling
from conformance_numpy.layers import Pass


def ends_of(layer: PSROIPooling, corners: Array) -> Array:
    """Where the regions start and end on the map."""
    pixels = round_away(corners.astype(np.float32)) + np.array([0, 0, 1, 1])
    return pixels.astype(np.float32) * np.float32(layer.scale)


def edges_of(layer: PSROIPooling, ends: Array) -> Array:
    """The edges between bins as (region, x or y, edge)."""
    start, end, bins = ends[:, :2, None], ends[:, 2:, None], layer.group_size
    return np.arange(bins + 1, dtype=ends.dtype) * (np.maximum(end - start, 0.1) / bins) + start


def pool(layer: PSROIPooling, x: Array, images: Array, edges: Array) -> Pass:
    """The layer, for bins with these edges."""
    items, _, height, width = layer.features
    maps = x.reshape(items, *layer.top_shapes[0][1:], height, width)
    bins = []  # For each bin with cells, its index into the top and its index into the maps.
    for region, (across, down) in enumerate(edges):
        all_columns = slices(np.floor(across[:-1]), np.ceil(across[1:]), width)
        for i, rows in enumerate(slices(np.floor(down[:-1]), np.ceil(down[1:]), height)):
            for j, columns in enumerate(all_columns):
                if rows.start < rows.stop and columns.start < columns.stop:
                    bins.append((np.s_[region, :, i, j], np.s_[int(images[region]), :, i, j, rows, columns]))

    def backward(diff: Array) -> list[Array]:
        gradient = np.zeros_like(maps)
        for place, cells in bins:
            gradient[cells] += diff[place][:, None, None] / maps[cells][0].size
        return [gradient.reshape(x.shape)]

    top = np.zeros(layer.top_shapes[0], x.dtype)
    for place, cells in bins:
        top[place] = maps[cells].mean(axis=(1, 2))
    return [top], backward


def run(layer: PSROIPooling, x: Array, rois: Array) -> Pass:
    rois = layer.regions(rois)
    return pool(layer, x, rois[:, 0], edges_of(layer, ends_of(layer, rois[:, 1:])))
