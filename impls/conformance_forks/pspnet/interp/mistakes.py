"""The known mistakes of Interp."""

from collections.abc import Callable

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array, Shape
from conformance_forks.pspnet.interp.golden import aligned_positions, interpolate, taps_at
from conformance_numpy.mistakes import Mistakes, diffs_of, golden_as, layer_of, only_if, setting
from conformance_numpy.mistakes.moves import takes_diffs, variation

mistake = Mistakes("Interp", "interp")


def sampled(call: Call, positions: Callable[[int, int], Array], size: Shape | None = None) -> Outputs:
    """The layer with other positions along each axis, which are kept inside the bottom, and perhaps another size."""
    layer, size = layer_of(call), size or layer_of(call).resized
    only_if(min(size) > 0)
    rows, columns = (
        taps_at(np.clip(positions(old, new), 0, old - 1), old, layer.crop_begin)
        for old, new in zip(layer.cropped, size)
    )
    tops, backward = interpolate(layer, call.bottoms[0], rows, columns)
    return call.definition.outputs(tops, backward(*diffs_of(call)) if backward and takes_diffs(call, tops) else None)


def centres(old: int, new: int) -> Array:
    return (np.arange(new) + 0.5) * old / new - 0.5


def starts(old: int, new: int) -> Array:
    return np.arange(new) * old / new


@mistake("forward", "it aligns the cells' edges, as align_corners=False does; Caffe aligns the corner cells' centres")
def half_pixel(call: Call) -> Outputs:
    return sampled(call, centres)


@mistake("forward", "it reads at i * old / new, as TensorFlow 1 does; Caffe reads at i * (old - 1) / (new - 1)")
def asymmetric(call: Call) -> Outputs:
    return sampled(call, starts)


@mistake("forward", "it repeats cells, as nearest-neighbour resizing does; Caffe interpolates bilinearly")
def nearest(call: Call) -> Outputs:
    return sampled(call, lambda old, new: np.floor(starts(old, new)))


@mistake("forward", "it takes the cell nearest to each position; Caffe blends the cells on both sides of it")
def rounds_the_positions(call: Call) -> Outputs:
    return sampled(call, lambda old, new: np.floor(aligned_positions(old, new) + 0.5))


@mistake("forward", "it swaps the top's height and width; in Caffe the height is the number of rows")
def swaps_height_and_width(call: Call) -> Outputs:
    only_if(layer_of(call).size)
    return sampled(call, aligned_positions, layer_of(call).resized[::-1])


@mistake("zoom", "its top has size * zoom_factor cells; Caffe's has (size - 1) * zoom_factor + 1")
def multiplies_the_size(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.shrink == 1)
    return sampled(call, aligned_positions, tuple(side * layer.zoom for side in layer.cropped))


@mistake("zoom", "it scales by zoom_factor without aligning corners; Caffe aligns them, on (size - 1) * zoom + 1 cells")
def multiplies_the_size_by_half_pixel(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.shrink == 1)
    return sampled(call, centres, tuple(side * layer.zoom for side in layer.cropped))


@mistake("shrink", "its top has size // shrink_factor cells; Caffe's has (size - 1) // shrink_factor + 1")
def divides_the_size(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.zoom == 1)
    return sampled(call, aligned_positions, tuple(side // layer.shrink for side in layer.cropped))


@mistake("shrink", "it takes every shrink_factor-th cell; Caffe spreads its positions from the first cell to the last")
def subsamples(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.zoom == 1)
    return sampled(call, lambda old, new: np.arange(new) * layer.shrink)


@mistake("shrink-then-zoom", "it zooms before it shrinks; Caffe shrinks the size first, and rounds it down")
def zooms_first(call: Call) -> Outputs:
    layer = layer_of(call)
    size = tuple((side - 1) * layer.zoom // layer.shrink + 1 for side in layer.cropped)
    return sampled(call, aligned_positions, size)


@mistake("precedence", "it prefers height and width to a factor; in Caffe a single factor overrides them")
def prefers_the_size(call: Call) -> Outputs:
    return variation(call, setting("interp_param", zoom_factor=None, shrink_factor=None))


@mistake("crop", "it ignores pad_beg and pad_end; Caffe crops the bottom by them before it resizes")
def ignores_the_pads(call: Call) -> Outputs:
    return variation(call, setting("interp_param", pad_beg=None, pad_end=None))


@mistake("crop", "it crops pad_end at the start and pad_beg at the end; Caffe does the reverse")
def swaps_the_pads(call: Call) -> Outputs:
    layer = layer_of(call)
    return golden_as(call, crop_begin=layer.crop_end, crop_end=layer.crop_begin)


@mistake("one-cell", "it reads the middle of a side that shrinks to one cell; Caffe reads its first cell")
def one_cell_from_the_middle(call: Call) -> Outputs:
    return sampled(call, lambda old, new: aligned_positions(old, new) if new > 1 else centres(old, new))
