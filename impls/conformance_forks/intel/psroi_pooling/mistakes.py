"""The known mistakes of PSROIPooling."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_forks.fast_rcnn.roi_pooling.golden import round_away
from conformance_forks.intel.psroi_pooling.golden import edges_of, ends_of, pool
from conformance_numpy.mistakes import Mistakes, golden_as, layer_of
from conformance_numpy.mistakes.moves import variation

mistake = Mistakes("PSROIPooling", "psroi_pooling")
_LAST_PIXEL = np.array([0, 0, 1, 1], np.float32)


def _pooled(call: Call, to_ends: Callable[[Array], Array]) -> Outputs:
    """The golden with another way from the corners to the regions' ends on the map."""
    layer = layer_of(call)
    rois = layer.regions(call.bottoms[1])
    tops, backward = pool(layer, call.bottoms[0], rois[:, 0], edges_of(layer, to_ends(rois[:, 1:])))
    return call.definition.outputs(tops, backward(*call.top_diffs) if backward and call.top_diffs else None)


def _with_channels(call: Call, shape: tuple[int, ...], order: tuple[int, ...]) -> Outputs:
    channels = np.arange(layer_of(call).features[1]).reshape(shape).transpose(order).ravel()
    return variation(call, bottoms={0: lambda x: x[:, channels]})


@mistake("forward", "it ends a region at xmax and ymax, as torchvision does; Caffe adds 1 to both")
def excludes_the_last_pixel(call: Call) -> Outputs:
    return _pooled(call, lambda corners: round_away(corners).astype(np.float32) * layer_of(call).scale)


@mistake("channel-order", "its bins vary slowest over the channels, as in TensorFlow; in Caffe they vary fastest")
def bins_vary_slowest(call: Call) -> Outputs:
    return _with_channels(call, (-1, layer_of(call).output_dim), (1, 0))


@mistake("channel-order", "it numbers the bins by columns; Caffe numbers them by rows")
def bins_by_columns(call: Call) -> Outputs:
    return _with_channels(call, layer_of(call).top_shapes[0][1:], (0, 2, 1))


@mistake("spatial-scale", "it takes the regions as cells of the map; Caffe multiplies them by spatial_scale")
def ignores_the_scale(call: Call) -> Outputs:
    return golden_as(call, scale=1.0)


@mistake("spatial-scale", "it rounds the corners after it scales them, as ROIPooling does; Caffe rounds before")
def rounds_after_scaling(call: Call) -> Outputs:
    return _pooled(call, lambda corners: round_away(corners * layer_of(call).scale).astype(np.float32) + _LAST_PIXEL)


@mistake("round-corners", "it keeps the fractions of the corners; Caffe rounds them to whole pixels")
def does_not_round(call: Call) -> Outputs:
    return _pooled(call, lambda corners: (corners + _LAST_PIXEL) * layer_of(call).scale)


@mistake("round-halves", "it rounds halves to the even pixel, as NumPy and Torch do; Caffe rounds them away from zero")
def rounds_halves_to_even(call: Call) -> Outputs:
    return _pooled(call, lambda corners: ends_of(layer_of(call), np.round(corners)))


@mistake("float-bins", "it finds the bins in float64; Caffe's float32 can add a cell to a bin")
def bins_in_float64(call: Call) -> Outputs:
    return _pooled(call, lambda corners: ends_of(layer_of(call), corners).astype(np.float64))


@mistake("outside", "it cuts a region to the map before it lays the grid; Caffe cuts each bin afterwards")
def clips_the_region(call: Call) -> Outputs:
    sizes = np.array(layer_of(call).features[:1:-1] * 2, np.float32)
    return _pooled(call, lambda corners: ends_of(layer_of(call), corners).clip(0, sizes))


@mistake("image-index", "it takes every region from the first image; Caffe reads the image from the region's row")
def first_image_only(call: Call) -> Outputs:
    rois = call.bottoms[1].copy()
    layer_of(call).regions(rois)[:, 0] = 0
    return variation(replace(call, bottoms=[call.bottoms[0], rois]))
