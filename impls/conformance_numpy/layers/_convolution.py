"""Convolution and its transpose as matrix products with the windows of an image.

A few windows at a time are copied into the columns of a matrix, so memory does not grow with the image.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import as_strided

from conformance.backend import Array
from conformance.layers._convolution import Filtering, Sliding

_COLUMNS = 1024  # Windows in one matrix product: enough to hide the cost of reading the weights.
_VALUES = 1 << 18  # Small windows are taken until the matrix has this size, which still fits in the cache.


def canvas(layer: Sliding, channels: int, dtype: np.dtype) -> tuple[Array, Array]:
    """A padded image of zeros, and the view of it that leaves the padding out."""
    sizes = map(sum, zip(layer.pad, layer.image, layer.pad_end))
    padded = np.zeros((layer.batch, channels, *sizes), dtype)
    return padded, padded[:, :, *(slice(pad, pad + size) for pad, size in zip(layer.pad, layer.image))]


def with_padding(layer: Sliding, image: Array) -> Array:
    if not any(layer.pad_end):
        return image
    padded, inside = canvas(layer, image.shape[1], image.dtype)
    inside[...] = image
    return padded


def windows(layer: Sliding, padded: Array) -> Array:
    """A view of a padded image as (channel, *kernel, item, *positions)."""
    item, channel, *cell = padded.strides
    shape = (padded.shape[1], *layer.kernel, layer.batch, *layer.positions)
    return as_strided(
        padded, shape, (channel, *np.multiply(cell, layer.dilation), item, *np.multiply(cell, layer.stride))
    )


def add_to_windows(layer: Sliding, view: Array, values: Array) -> None:
    """Windows overlap, but the cells under one tap are all different."""
    for tap in np.ndindex(layer.kernel):
        view[:, *tap] += values[:, *tap]


def _pieces(layer: Filtering, view: Array, responses: Array) -> Iterator[tuple[Array, Array]]:
    """Matching parts of the windows and of the responses, the latter as (filter, item, *positions)."""
    columns = max(_COLUMNS, _VALUES // max(layer.image_channels * layer.taps, layer.filters))
    items = max(columns // math.prod(layer.positions), 1)
    rows = math.ceil(layer.positions[0] / math.ceil(math.prod(layer.positions) / columns))
    taps = (slice(None),) * len(layer.kernel)
    for item in range(0, layer.batch, items):
        for row in range(0, layer.positions[0], rows):
            piece = slice(item, item + items), slice(row, row + rows)
            yield view[:, *taps, *piece], responses.swapaxes(0, 1)[:, *piece]


def _matrices(layer: Filtering, values: Array, rows: int) -> Array:
    """Values whose leading axes make up `rows`, as one matrix per group."""
    return values.reshape(layer.group, rows // layer.group, -1)


def correlate(layer: Filtering, image: Array, weights: Array, bias: Array | None = None) -> Array:
    """The filters' responses: the dot product of each with each window, plus its bias."""
    view = windows(layer, with_padding(layer, image.reshape(layer.image_shape)))
    filters = _matrices(layer, weights, layer.filters)
    responses = np.empty(layer.response_shape, image.dtype)
    for seen, target in _pieces(layer, view, responses):
        product = (filters @ _matrices(layer, seen, layer.image_channels * layer.taps)).reshape(layer.filters, -1)
        if bias is not None:
            product += bias[:, None]
        target[...] = product.reshape(target.shape)
    return responses


def spread(layer: Filtering, responses: Array, weights: Array) -> Array:
    """The transpose of `correlate`: each response adds its filter, scaled, to its window of an image."""
    padded, image = canvas(layer, layer.image_channels, responses.dtype)
    filters = _matrices(layer, weights, layer.filters).swapaxes(1, 2)
    for target, factors in _pieces(layer, windows(layer, padded), responses.reshape(layer.response_shape)):
        add_to_windows(layer, target, (filters @ _matrices(layer, factors, layer.filters)).reshape(target.shape))
    return image


def blob_diffs(layer: Filtering, bottoms: tuple[Array, ...], diffs: tuple[Array, ...]) -> list[Array]:
    """The gradients of the weights and the bias, summed over all positions, items and bottoms."""
    total = np.zeros(layer.blob_shapes[0], bottoms[0].dtype)
    by_group = _matrices(layer, total, layer.filters)
    for image, responses in zip(diffs, bottoms) if layer.transposed else zip(bottoms, diffs):
        view = windows(layer, with_padding(layer, image.reshape(layer.image_shape)))
        for seen, factors in _pieces(layer, view, responses.reshape(layer.response_shape)):
            columns = _matrices(layer, seen, layer.image_channels * layer.taps)
            by_group += _matrices(layer, factors, layer.filters) @ columns.swapaxes(1, 2)
    if not layer.bias_term:
        return [total]
    return [total, np.sum([diff.reshape(layer.batch, layer.num_output, -1).sum((0, 2)) for diff in diffs], 0)]
