"""Convolution and its transpose as matrix products with the windows of an image.

A few windows at a time are copied into the columns of a matrix, so memory does not grow with the image.
"""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from operator import iadd

import numpy as np
from numpy.lib.stride_tricks import as_strided

from conformance.layers.bvlc._convolution import Filtering, Sliding
from conformance.schema.blobs import Array
from conformance_numpy.layers.inner_product import matmul

_COLUMNS = 1024  # Windows in one matrix product: enough to hide the cost of reading the weights.
_VALUES = 1 << 19  # Small windows are taken until the matrix has this size, which still fits in the cache.


def canvas(layer: Sliding, dtype: np.dtype) -> tuple[Array, Array]:
    """A padded image of zeros, and the view of it that leaves the padding out."""
    sizes = map(sum, zip(layer.pad, layer.image, layer.pad_end))
    padded = np.zeros((*layer.image_shape[:2], *sizes), dtype)
    return padded, padded[:, :, *(slice(pad, pad + size) for pad, size in zip(layer.pad, layer.image))]


def with_padding(layer: Sliding, image: Array) -> Array:
    image = image.reshape(layer.image_shape)
    if not any(layer.pad_end):
        return image
    padded, inside = canvas(layer, image.dtype)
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
    """Windows overlap, so they are added in blocks of taps that never meet on a cell."""
    blocks = (
        [slice(tap, tap + apart) for tap in range(0, size, apart)] for size, apart in zip(layer.kernel, layer.apart)
    )
    for block in product(*blocks):
        view[:, *block] += values[:, *block]


def _pieces(layer: Filtering, padded: Array, responses: Array) -> Iterator[tuple[Array, Array]]:
    """Matching parts of the windows and of the responses: a few items, or a few rows of one item."""
    view, taps = windows(layer, padded), (slice(None),) * len(layer.kernel)
    columns = max(_COLUMNS, _VALUES // (layer.image_channels * layer.taps))
    items = max(columns // math.prod(layer.positions), 1)
    rows = math.ceil(layer.positions[0] / math.ceil(math.prod(layer.positions) / columns))
    for item, row in product(range(0, layer.batch, items), range(0, layer.positions[0], rows)):
        piece = slice(item, item + items), slice(row, row + rows)
        yield view[:, *taps, *piece], responses.swapaxes(0, 1)[:, *piece]


def _by_filter(layer: Filtering, values: Array) -> Array:
    """Weights or a piece of the responses as one matrix per group, with a row for each filter."""
    return values.reshape(layer.group, layer.filters // layer.group, -1)


def _by_tap(layer: Filtering, piece: Array) -> Array:
    """Windows as one matrix per group, with a row for each channel and tap."""
    return piece.reshape(layer.group, layer.image_channels // layer.group * layer.taps, -1)


def _mix(layer: Filtering, matrices: Array, values: Array) -> Array:
    """A pointwise kernel only mixes the channels of each group, so the values are its columns as they stand."""
    return matmul(matrices, values.reshape(layer.batch, layer.group, matrices.shape[2], -1))


def correlate(layer: Filtering, image: Array, weights: Array) -> Array:
    """The filters' responses: the dot product of each filter with each window."""
    filters = _by_filter(layer, weights)
    if layer.is_pointwise:
        return _mix(layer, filters, image).reshape(layer.response_shape)
    # Stored filter by filter, each piece is a matrix that the product can be written into.
    responses = np.empty((layer.filters, layer.batch, *layer.positions), image.dtype).swapaxes(0, 1)
    for seen, target in _pieces(layer, with_padding(layer, image), responses):
        np.matmul(filters, _by_tap(layer, seen), out=_by_filter(layer, target))
    return np.ascontiguousarray(responses)


def spread(layer: Filtering, responses: Array, weights: Array) -> Array:
    """The transpose of `correlate`: each response adds its filter, scaled, to its window of an image."""
    filters = _by_filter(layer, weights).swapaxes(1, 2)
    if layer.is_pointwise:
        return _mix(layer, filters, responses).reshape(layer.image_shape)
    padded, image = canvas(layer, responses.dtype)
    for target, factors in _pieces(layer, padded, responses.reshape(layer.response_shape)):
        add_to_windows(layer, target, matmul(filters, _by_filter(layer, factors)).reshape(target.shape))
    return np.ascontiguousarray(image)


def as_top(layer: Filtering, values: Array, bias: Array | None = None) -> Array:
    """The result of `correlate` or `spread` as a top. The bias is added in place."""
    top = values.reshape(layer.top_shapes[0])
    if bias is not None:
        top += bias.reshape((-1,) + (1,) * layer.rank)
    return top


def blob_diffs(layer: Filtering, bottoms: Sequence[Array], diffs: Sequence[Array]) -> list[Array]:
    """The gradients of the weights and the bias, summed over all positions, items and bottoms."""
    shares = (
        _by_filter(layer, factors) @ _by_tap(layer, seen).swapaxes(1, 2)
        for image, responses in (zip(diffs, bottoms) if layer.transposed else zip(bottoms, diffs))
        for seen, factors in _pieces(layer, with_padding(layer, image), responses.reshape(layer.response_shape))
    )
    gradients = [reduce(iadd, shares).reshape(layer.blob_shapes[0])]
    if layer.bias_term:
        gradients.append(np.sum([np.einsum("nop->o", d.reshape(layer.batch, layer.num_output, -1)) for d in diffs], 0))
    return gradients
