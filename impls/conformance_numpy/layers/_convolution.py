"""The windows of an image, and the three matrix products that Convolution and Deconvolution are made of.

An image is (item, channel, *cells). Along each axis, tap t of the window at position p lies on the cell
`p * stride + t * dilation - pad`. A response, (item, filter, *positions), is the dot product of a filter and a window.

With the windows as the columns of a matrix, and the filters as the rows of another, for each group:

    correlate         responses = filters @ windows
    spread            windows   = filters.T @ responses, added up where they overlap
    weight_gradient   filters   = responses @ windows.T

The windows are copied into a matrix a few at a time, so that its size does not grow with the image.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import as_strided

from conformance.layers.bvlc._convolution import Filtering, Sliding
from conformance.schema.blobs import Array
from conformance_numpy.layers.inner_product import matmul

_MIN_COLUMNS = 1024  # So many windows in one product hide the cost of reading the weights.
_CACHED_VALUES = 1 << 19  # Small windows are taken until the matrix has this size, which still fits in the cache.


def zero_image(layer: Sliding, dtype: np.dtype) -> Array:
    """An image of zeros, with its padding."""
    sizes = [before + size + after for before, size, after in zip(layer.pad, layer.image, layer.pad_end)]
    return np.zeros((*layer.image_shape[:2], *sizes), dtype)


def unpad_image(layer: Sliding, padded: Array) -> Array:
    """A view of a padded image that leaves the padding out."""
    return padded[:, :, *(slice(pad, pad + size) for pad, size in zip(layer.pad, layer.image))]


def pad_image(layer: Sliding, image: Array) -> Array:
    image = image.reshape(layer.image_shape)
    if not any(layer.pad_end):
        return image
    padded = zero_image(layer, image.dtype)
    unpad_image(layer, padded)[...] = image
    return padded


def windows(layer: Sliding, padded: Array) -> Array:
    """A view of a padded image as (channel, *taps, item, *positions), in which a cell may appear many times."""
    next_item, next_channel, *next_cell = padded.strides
    next_tap, next_position = np.multiply(next_cell, layer.dilation), np.multiply(next_cell, layer.stride)
    shape = (padded.shape[1], *layer.kernel, layer.batch, *layer.positions)
    return as_strided(padded, shape, (next_channel, *next_tap, next_item, *next_position))


def add_to_windows(layer: Sliding, view: Array, values: Array) -> None:
    """Add values to a view from `windows`. Windows overlap, but one tap meets no cell twice."""
    for tap in np.ndindex(layer.kernel):
        view[:, *tap] += values[:, *tap]


def _pieces(layer: Filtering, padded: Array, responses: Array) -> Iterator[tuple[Array, Array]]:
    """Views of some windows and of their responses as (filter, item, *positions): a few items, or a few rows of one."""
    columns = max(_MIN_COLUMNS, _CACHED_VALUES // (layer.image_channels * layer.taps))
    positions, height = math.prod(layer.positions), layer.positions[0]
    items = max(columns // positions, 1)
    rows = math.ceil(height / math.ceil(positions / columns))

    all_windows, all_taps = windows(layer, padded), [slice(None) for _ in layer.kernel]
    all_responses = responses.reshape(layer.response_shape).swapaxes(0, 1)
    for item, row in product(range(0, layer.batch, items), range(0, height, rows)):
        piece = slice(item, item + items), slice(row, row + rows)
        yield all_windows[:, *all_taps, *piece], all_responses[:, *piece]


def _by_filter(layer: Filtering, values: Array) -> Array:
    """Weights or some responses as one matrix per group, with a row for each filter."""
    return values.reshape(layer.group, layer.filters // layer.group, -1)


def _by_tap(layer: Filtering, some_windows: Array) -> Array:
    """Windows as one matrix per group, with a row for each channel and tap."""
    return some_windows.reshape(layer.group, layer.image_channels // layer.group * layer.taps, -1)


def correlate(layer: Filtering, image: Array, weights: Array) -> Array:
    """The responses: the dot product of each filter with each window."""
    filters = _by_filter(layer, weights)
    responses = np.empty(layer.response_shape, image.dtype)
    for some_windows, some_responses in _pieces(layer, pad_image(layer, image), responses):
        some_responses[...] = (filters @ _by_tap(layer, some_windows)).reshape(some_responses.shape)
    return responses


def spread(layer: Filtering, responses: Array, weights: Array) -> Array:
    """The transpose of `correlate`: an image in which each response has added its multiple of a filter to a window."""
    filters = _by_filter(layer, weights)
    padded = zero_image(layer, responses.dtype)
    for some_windows, some_responses in _pieces(layer, padded, responses):
        values = matmul(filters.swapaxes(1, 2), _by_filter(layer, some_responses))
        add_to_windows(layer, some_windows, values.reshape(some_windows.shape))
    return np.ascontiguousarray(unpad_image(layer, padded))


def weight_gradient(layer: Filtering, images: Sequence[Array], responses: Sequence[Array]) -> Array:
    """Each window times each of its responses, summed over all positions, items and images."""
    gradient = _by_filter(layer, np.zeros(layer.weight_shape, images[0].dtype))
    for image, its_responses in zip(images, responses):
        for some_windows, some_responses in _pieces(layer, pad_image(layer, image), its_responses):
            gradient += _by_filter(layer, some_responses) @ _by_tap(layer, some_windows).swapaxes(1, 2)
    return gradient.reshape(layer.blob_shapes[0])


def add_bias(layer: Filtering, top: Array, bias: Array) -> None:
    top += bias.reshape((-1,) + (1,) * layer.rank)


def bias_gradient(layer: Filtering, diffs: Sequence[Array]) -> Array:
    """The top diffs, summed over everything but the channel."""
    sums = [np.einsum("ncp->c", diff.reshape(layer.batch, layer.num_output, -1)) for diff in diffs]
    return np.sum(sums, axis=0)
