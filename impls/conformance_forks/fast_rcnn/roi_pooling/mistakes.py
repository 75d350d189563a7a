"""The known mistakes of ROIPooling."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.layers.tolerance import FLT_MAX
from conformance.schema.blobs import Array
from conformance_forks.fast_rcnn.roi_pooling.golden import Bins, bins_of, pool, round_away
from conformance_numpy.mistakes import Mistakes, golden, golden_as, golden_with, layer_of

mistake = Mistakes("ROIPooling", "roi_pooling")


def _pooled(call: Call, to_cells: Callable[[Array], Array] = round_away, bins: Bins = bins_of) -> Outputs:
    """The golden with another way from the scaled corners to cells, or from those to bins."""
    layer = layer_of(call)
    rois = layer.regions(call.bottoms[1])
    return Outputs([pool(layer, call.bottoms[0], rois[:, 0], to_cells(rois[:, 1:] * np.float32(layer.scale)), bins)])


@mistake("forward", "it reads a region as (ymin, xmin, ymax, xmax); Caffe reads x first")
def reads_y_first(call: Call) -> Outputs:
    return _pooled(call, lambda corners: round_away(corners[:, [1, 0, 3, 2]]))


@mistake("forward", "it leaves out a region's last row and column; Caffe includes both corners")
def excludes_the_last_cell(call: Call) -> Outputs:
    return _pooled(call, bins=lambda first, last, count: bins_of(first, last - 1, count))


@mistake("forward", "its maxima start from 0; Caffe's start from -FLT_MAX")
def starts_from_zero(call: Call) -> Outputs:
    return Outputs([np.maximum(golden(call).tops[0], 0)])


@mistake("spatial-scale", "it takes the regions as cells of the map; Caffe multiplies them by spatial_scale")
def ignores_the_scale(call: Call) -> Outputs:
    return golden_as(call, scale=1.0)


@mistake("round-corners", "it truncates the scaled corners; Caffe rounds them to the nearest cell")
def truncates(call: Call) -> Outputs:
    return _pooled(call, np.trunc)


@mistake("round-halves", "it rounds halves to the even cell, as NumPy and Torch do; Caffe rounds them away from zero")
def rounds_halves_to_even(call: Call) -> Outputs:
    return _pooled(call, np.round)


@mistake("round-halves", "it rounds negative halves up; Caffe rounds them away from zero")
def rounds_halves_up(call: Call) -> Outputs:
    return _pooled(call, lambda corners: np.floor(corners + 0.5))


@mistake("uneven-bins", "its bins end where the next ones start; Caffe rounds their ends up, so that they overlap")
def bins_do_not_overlap(call: Call) -> Outputs:
    def bins(first: int, last: int, count: int) -> tuple[Array, Array]:
        starts, _ = bins_of(first, last, count)
        return starts, np.maximum(np.append(starts[1:], last + 1), starts + 1)

    return _pooled(call, bins=bins)


@mistake("float-bins", "its bins are exact, as adaptive pooling's are; Caffe's float32 can add a cell to a bin")
def exact_bins(call: Call) -> Outputs:
    def bins(first: int, last: int, count: int) -> tuple[Array, Array]:
        edges = np.arange(count + 1) * max(last - first + 1, 1)
        return first + edges[:-1] // count, first - (-edges[1:] // count)

    return _pooled(call, bins=bins)


@mistake("outside", "it cuts a region to the map before it lays the grid; Caffe cuts each bin afterwards")
def clips_the_region(call: Call) -> Outputs:
    last = np.array(layer_of(call).features[:1:-1] * 2) - 1
    return _pooled(call, lambda corners: round_away(corners).clip(0, last))


@mistake("outside", "it gives -FLT_MAX for an empty bin; Caffe gives 0")
def empty_bins_are_lowest(call: Call) -> Outputs:
    is_filled = golden(replace(call, bottoms=[np.ones_like(call.bottoms[0]), call.bottoms[1]])).tops[0] > 0
    return Outputs([np.where(is_filled, golden(call).tops[0], -FLT_MAX)])


@mistake("inverted", "it turns an inverted region around; Caffe takes the one cell at its first corner")
def sorts_the_corners(call: Call) -> Outputs:
    return _pooled(call, bins=lambda first, last, count: bins_of(min(first, last), max(first, last), count))


@mistake("image-index", "it takes every region from the first image; Caffe reads the image from the region's row")
def first_image_only(call: Call) -> Outputs:
    x, rois = call.bottoms
    return golden_with(call, bottoms=[np.broadcast_to(x[:1], x.shape), rois])
