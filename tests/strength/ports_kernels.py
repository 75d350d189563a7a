"""The algorithms of optimised engines. Each rounds otherwise than Caffe, in float32, and none is wrong."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from conformance import Outputs
from conformance.backends.registry import golden
from conformance.errors import Unsupported
from strength import faithful

WINOGRAD_POINTS = np.array([0, 1, -1, 2, -2, 0.5, -0.5])


def padded_image(call):
    """The bottom of an ordinary 2D Convolution, with its padding."""
    layer = call.definition
    if layer.rank != 2 or not layer.is_ordinary or len(call.bottoms) > 1:
        raise Unsupported("only ordinary 2D kernels have this path")
    return np.pad(call.bottoms[0].reshape(layer.image_shape), [(0, 0), (0, 0), *zip(layer.pad, layer.pad_end)])


def as_top(call, responses):
    if call.definition.bias_term:
        responses = responses + call.blobs[1][:, None, None]
    assert responses.dtype == np.float32
    return Outputs([responses.reshape(call.definition.top_shapes[0])])


def winograd_matrices(tile, taps):
    """A, G and B, for which a tile of cells d and a filter g give the responses A.T @ ((G @ g) * (B.T @ d))."""
    points = WINOGRAD_POINTS[: tile - 1]

    def powers(count):
        return np.vstack([np.vander(points, count, increasing=True), np.eye(count)[-1]])  # Infinity is the last point.

    # The fractions go into G, as in every engine, which leaves numbers in B that float32 holds exactly.
    scales = np.array([np.prod(point - points[points != point]) for point in points] + [1])
    matrices = powers(tile - taps + 1), powers(taps) / scales[:, None], (np.linalg.inv(powers(tile)) * scales).round(6)
    return [matrix.astype(np.float32) for matrix in matrices]


def winograd(call, tile, taps):
    layer, image = call.definition, padded_image(call)
    if layer.kernel != (taps, taps) or max(*layer.stride, *layer.dilation) > 1:
        raise Unsupported("only one kernel, with stride 1, has this path")
    a, g, b = winograd_matrices(tile, taps)
    step, (height, width) = a.shape[1], layer.positions
    image = np.pad(image, [(0, 0), (0, 0), (0, -height % step), (0, -width % step)])
    tiles = b.T @ sliding_window_view(image, (tile, tile), (2, 3))[:, :, ::step, ::step] @ b
    filters = g @ call.blobs[0] @ g.T
    tiles = tiles.reshape(layer.batch, layer.group, -1, *tiles.shape[2:])
    filters = filters.reshape(layer.group, -1, *filters.shape[1:])
    responses = a.T @ np.einsum("ngcyxij,gfcij->ngfyxij", tiles, filters) @ a
    planes = responses.swapaxes(4, 5).reshape(layer.batch, layer.filters, -1, responses.shape[4] * step)
    return as_top(call, planes[:, :, :height, :width])


@faithful("Convolution", profile="inference")
def winograd_2_3(call, *_):
    return winograd(call, 4, 3)


@faithful("Convolution", profile="inference")
def winograd_4_3(call, *_):
    return winograd(call, 6, 3)


@faithful("Convolution", profile="inference")
def winograd_6_3(call, *_):
    return winograd(call, 8, 3)


@faithful("Convolution", profile="inference")
def winograd_4_5(call, *_):
    return winograd(call, 8, 5)


@faithful("Convolution", profile="inference")
def fourier(call, *_):
    """Multiplies the spectra of whole planes, and keeps the positions that the stride visits."""
    layer, image = call.definition, padded_image(call)
    plane = image.shape[2:]
    kernels = np.zeros((*layer.weight_shape[:2], *plane), np.float32)
    (height, width), (down, across) = layer.kernel, layer.dilation
    kernels[:, :, : height * down : down, : width * across : across] = call.blobs[0]
    images, filters = (np.fft.rfft2(planes).astype(np.complex64) for planes in (image, kernels))
    images = images.reshape(layer.batch, layer.group, -1, *images.shape[2:])
    filters = filters.reshape(layer.group, -1, *filters.shape[1:])
    planes = np.fft.irfft2(np.einsum("ngcyx,gfcyx->ngfyx", images, filters.conj()), plane).astype(np.float32)
    planes = planes.reshape(layer.batch, layer.filters, *plane)[:, :, :: layer.stride[0], :: layer.stride[1]]
    return as_top(call, planes[:, :, : layer.positions[0], : layer.positions[1]])


@faithful("BatchNorm", profile="inference")
def folded(call, x, means, variances, weight):
    layer = call.definition
    if not layer.use_global_stats:
        return golden(call)
    scale = 1 / np.sqrt(variances / weight + np.float32(layer.eps))
    shift = -means / weight * scale
    return Outputs([(x.reshape(layer.folded) * scale[:, None] + shift[:, None]).reshape(x.shape)])


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def tanh_by_sigmoid(x):
    return 2 * sigmoid(2 * x) - 1


@faithful("TanH", profile="inference")
def from_a_sigmoid(call, x):
    return Outputs([tanh_by_sigmoid(x)])


@faithful("TanH", profile="inference")
def from_one_exponential(call, x):
    return Outputs([1 - 2 / (np.exp(2 * x) + 1)])


@faithful("TanH", profile="inference")
def from_two_exponentials(call, x):
    clamped = np.clip(x, -20, 20)
    rising, falling = np.exp(clamped), np.exp(-clamped)
    return Outputs([(rising - falling) / (rising + falling)])


@faithful("LSTMUnit", profile="inference")
def only_sigmoids(call, previous, gates, cont):
    i, f, o, g = np.split(gates, 4, axis=2)
    cell = cont[..., None] * sigmoid(f) * previous + sigmoid(i) * tanh_by_sigmoid(g)
    return Outputs([cell, sigmoid(o) * tanh_by_sigmoid(cell)])


# Each of these adds float64 terms along the last axis, and rounds as a float32 kernel would.


def sequential(terms):
    return np.cumsum(terms.astype(np.float32), -1)[..., -1]


def in_blocks(terms, length):
    """The terms as (..., block, place in the block), filled up with zeros."""
    padding = [(0, 0)] * (terms.ndim - 1) + [(0, -terms.shape[-1] % length)]
    return np.pad(terms, padding).reshape(*terms.shape[:-1], -1, length)


def pairwise(terms):
    while terms.shape[-1] > 1:
        terms = sequential(in_blocks(terms, 2))
    return sequential(terms)


def blocked(terms):
    return sequential(sequential(in_blocks(terms, 256)))


def in_lanes(terms):
    return sequential(sequential(in_blocks(terms, 8).swapaxes(-1, -2)))


def fused(terms):
    """A fused multiply-add rounds the sum, and not the product before it."""
    total = np.zeros(terms.shape[:-1], np.float32)
    for term in np.moveaxis(terms, -1, 0):
        total = (total + term).astype(np.float32)
    return total


def register_sums(add):
    def convolution(call, *_):
        layer, image = call.definition, padded_image(call).astype(np.float64)
        extent = [gap * (size - 1) + 1 for size, gap in zip(layer.kernel, layer.dilation)]
        steps = [slice(None, None, step) for step in layer.stride + layer.dilation]
        windows = sliding_window_view(image, extent, (2, 3))[:, :, *steps]
        windows = np.moveaxis(windows.reshape(layer.batch, layer.group, -1, *windows.shape[2:]), 2, 4)
        windows = windows.reshape(layer.batch, layer.group, 1, *layer.positions, -1)
        filters = call.blobs[0].reshape(layer.group, -1, 1, 1, windows.shape[-1])
        return as_top(call, add(windows * filters).reshape(layer.response_shape))

    def inner_product(call, x, weights, *bias):
        layer = call.definition
        rows = x.reshape(layer.rows, 1, -1).astype(np.float64)
        top = add(rows * (weights.T if layer.transpose else weights)) + sum(bias)
        return Outputs([top.reshape(layer.top_shapes[0])])

    def pooling(call, x):
        layer = call.definition
        if layer.method != "AVE" or not layer.windows.is_global:
            raise Unsupported("only a global average is one long sum")
        planes = x.reshape(*layer.top_shapes[0], -1)
        return Outputs([add(planes) * np.float32(1 / planes.shape[-1])])

    def reduction(call, x):
        layer, x = call.definition, x.astype(np.float64)
        terms = {"ASUM": np.abs(x), "SUMSQ": x * x}.get(layer.operation, x).reshape(*layer.top_shapes[0], -1)
        coeff = call.layer.reduction_param.coeff / (layer.count if layer.operation == "MEAN" else 1)
        return Outputs([add(terms) * np.float32(coeff)])

    def softmax(call, x):
        scores = np.moveaxis(x, call.definition.axis, -1)
        powers = np.exp(scores - scores.max(-1, keepdims=True))
        return Outputs([np.moveaxis(powers * (1 / add(powers))[..., None], -1, call.definition.axis)])

    ports = {
        "Convolution": convolution,
        "InnerProduct": inner_product,
        "Pooling": pooling,
        "Reduction": reduction,
        "Softmax": softmax,
    }
    for layer, port in ports.items():
        port.__name__ = f"{add.__name__}_sums"
        faithful(layer, profile="inference")(port)


for way_to_add in (sequential, pairwise, blocked, in_lanes, fused):
    register_sums(way_to_add)
