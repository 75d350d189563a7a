"""Right ports in unusual styles: float32, forward only."""

import numpy as np

from conformance import Outputs, Unsupported

from . import port
from .examples import batch_norm, conv, deconv, eltwise, inner_product, lrn, pool, recipe, recurrent
from .tools import AVE, around, batch_statistics, channel_bias, window


def require(condition, what):
    if not condition:
        raise Unsupported(what)


def geometry(call):
    """The window of a call on planes; its output sizes are not filled in."""
    g = window(call, (0, 0, 0, 0))
    require(g is not None and min(*g.stride, *g.dilation, *g.size, g.group) > 0, "only ordinary windows on planes")
    return g


def taps(g, rows, columns):
    """Each kernel cell, last first, with the slices of the padded plane that it meets."""
    for i, j in reversed(list(np.ndindex(*g.size))):
        top, left = i * g.dilation[0], j * g.dilation[1]
        down = slice(top, top + (rows - 1) * g.stride[0] + 1, g.stride[0])
        yield i, j, (..., down, slice(left, left + (columns - 1) * g.stride[1] + 1, g.stride[1]))


def spans(g):
    return [dilation * (size - 1) + 1 for dilation, size in zip(g.dilation, g.size)]


@port("faithful", conv((2, 4, 9, 7), 6, 3, stride=2, pad=1, group=2))
def convolution_by_shifted_products(call):
    """Starts from the bias and adds one matrix product for each kernel cell, last cell first."""
    g, weights, tops = geometry(call), call.blobs[0], []
    room = [side + 2 * pad - span for side, pad, span in zip((g.height, g.width), g.pad, spans(g))]
    require(min(room) >= 0, "a kernel larger than the input")
    rows, columns = (free // stride + 1 for free, stride in zip(room, g.stride))
    for x in call.bottoms:
        padded = np.pad(x, [(0, 0), (0, 0), *((pad, pad) for pad in g.pad)])
        top = np.zeros((g.batch, len(weights), rows, columns), np.float32) + channel_bias(call)
        for i, j, cells in taps(g, rows, columns):
            matrix = weights[:, :, i, j].reshape(g.group, -1, weights.shape[1])
            top += (matrix @ padded[cells].reshape(g.batch, g.group, -1, rows * columns)).reshape(top.shape)
        tops.append(top)
    return Outputs(tops)


@port("faithful", deconv((2, 4, 5, 4), 6, 4, stride=2, pad=1, group=2))
def deconvolution_by_scattered_products(call):
    """Scatters one matrix product for each kernel cell on a full canvas, then crops the padding."""
    g, weights, tops = geometry(call), call.blobs[0], []
    rows, columns = (stride * (side - 1) + span for stride, side, span in zip(g.stride, (g.height, g.width), spans(g)))
    for x in call.bottoms:
        canvas = np.zeros((g.batch, weights.shape[1] * g.group, rows, columns), np.float32)
        for i, j, cells in taps(g, g.height, g.width):
            matrix = weights[:, :, i, j].reshape(g.group, -1, weights.shape[1]).swapaxes(1, 2)
            product = matrix @ x.reshape(g.batch, g.group, -1, g.height * g.width)
            canvas[cells] += product.reshape(g.batch, -1, g.height, g.width)
        tops.append(canvas[..., g.pad[0] : rows - g.pad[0], g.pad[1] : columns - g.pad[1]] + channel_bias(call))
    return Outputs(tops)


@port("faithful", pool((2, 3, 8, 7), "AVE", kernel_size=3, stride=2, pad=1))
def average_pooling_by_band_matrices(call):
    """Multiplies each plane by an averaging matrix on either side."""
    g = geometry(call)
    require(g.method == AVE and getattr(call.layer.pooling_param, "round_mode", 0) == 0, "only AVE, rounding up")
    bands = []
    for side, size, stride, pad in zip((g.height, g.width), g.size, g.stride, g.pad):
        require(side + 2 * pad >= size, "a kernel larger than the input")
        count = -((size - side - 2 * pad) // stride) + 1
        count -= any(g.pad) and (count - 1) * stride >= side + pad
        starts = np.arange(count)[:, None] * stride - pad
        require(starts.max() < side, "an empty window")
        inside = (starts <= np.arange(side)) & (np.arange(side) < starts + size)
        bands.append((inside / (np.minimum(starts + size, side + pad) - starts)).astype(np.float32))
    return Outputs([bands[0] @ call.bottoms[0] @ bands[1].T])


@port("faithful", inner_product((3, 4, 25), 7))
def inner_product_by_strided_lanes(call):
    """Keeps seven interleaved partial sums and adds them to the bias."""
    param, x = call.layer.inner_product_param, call.bottoms[0]
    weights = call.blobs[0] if param.transpose else call.blobs[0].T
    rows = x.reshape(-1, len(weights))
    top = sum((rows[:, lane::7] @ weights[lane::7] for lane in range(7)), call.blobs[1] if param.bias_term else 0)
    return Outputs([top.reshape(*x.shape[: param.axis], -1)])


@port("faithful", recipe("Softmax", [(2, 11, 3)]))
def softmax_in_base_two(call):
    """Uses powers of two, sums them from the last class, and multiplies by the reciprocal."""
    x, axis = call.bottoms[0], call.layer.softmax_param.axis
    powers = np.exp2((x - x.max(axis, keepdims=True)) * np.float32(np.log2(np.e)))
    total = np.ascontiguousarray(np.moveaxis(np.flip(powers, axis), axis, -1)).sum(-1)
    return Outputs([powers * np.expand_dims(np.float32(1) / total, axis)])


@port("faithful", batch_norm((2, 5, 3, 3)))
def batch_norm_by_reciprocals(call):
    """Applies stored statistics through reciprocals, channels last."""
    require(not batch_statistics(call) and call.bottoms[0].ndim > 1, "only stored statistics")
    mean, variance, weight = (blob.ravel() for blob in call.blobs)
    factor = np.float32(1) / weight[0] if weight[0] else np.float32(0)
    gain = np.sqrt(np.float32(1) / (variance * factor + np.float32(call.layer.batch_norm_param.eps)))
    return Outputs([np.moveaxis((np.moveaxis(call.bottoms[0], 1, -1) - mean * factor) * gain, -1, 1)])


@port("faithful", lrn((2, 9, 3, 3)))
def lrn_by_band_matrix(call):
    """Sums the squares with a band matrix and takes the power through a logarithm."""
    param, x = call.layer.lrn_param, call.bottoms[0]
    require(param.norm_region == param.ACROSS_CHANNELS and x.ndim == 4, "only across channels")
    require(param.k > 0 and param.alpha >= 0, "a base that may not be positive")
    channels = np.arange(x.shape[1])
    band = (abs(channels[:, None] - channels) <= param.local_size // 2).astype(np.float32)
    base = param.k + param.alpha / param.local_size * (band @ np.square(around(x, 1)))
    return Outputs([x * np.exp(-param.beta * np.log(base)).reshape(x.shape)])


@port("faithful", eltwise((2, 3, 4), 5, coeff=[1, -2, 0.5, 3, 1]))
def eltwise_by_tree(call):
    """Combines the bottoms in pairs, as a balanced tree."""
    param, terms = call.layer.eltwise_param, list(call.bottoms)
    if param.operation == param.SUM and param.coeff:
        terms = [np.float32(coefficient) * term for coefficient, term in zip(param.coeff, terms)]
    combine = {param.PROD: np.multiply, param.SUM: np.add, param.MAX: np.maximum}[param.operation]
    while len(terms) > 1:
        terms = [combine(a, b) for a, b in zip(terms[::2], terms[1::2])] + terms[len(terms) // 2 * 2 :]
    return Outputs([np.asarray(terms[0])])


@port("faithful", recipe("EuclideanLoss", [(3, 4, 5)] * 2))
def euclidean_loss_in_sorted_order(call):
    """Adds the squares from the smallest to the largest."""
    a, b = call.bottoms
    require(a.ndim > 0, "a scalar")
    return Outputs([np.asarray(np.sort(np.square(a.ravel() - b.ravel())).sum() * np.float32(0.5 / len(a)))])


@port("faithful", recurrent("LSTM", 5, 2, 3, 4))
def lstm_by_one_joined_product(call):
    """Multiplies the state, the input and a one by a single joined matrix at each step."""
    require(len(call.bottoms) == 2 and call.top_count == 1, "a static input or exposed states")
    (x, continues), (input_weights, bias, state_weights) = call.bottoms, call.blobs
    joined = np.hstack([state_weights, input_weights, bias[:, None]]).T
    hidden = cell = np.zeros((x.shape[1], state_weights.shape[1]), np.float32)
    steps = []
    for inputs, keep in zip(x.reshape(*x.shape[:2], -1), continues[..., None]):
        gates = np.split(np.hstack([keep * hidden, inputs, np.ones_like(keep)]) @ joined, 4, axis=1)
        admit, retain, emit = (1 / (1 + np.exp(-gate)) for gate in gates[:3])
        cell = admit * np.tanh(gates[3]) + keep * retain * cell
        hidden = emit * np.tanh(cell)
        steps.append(hidden)
    return Outputs([np.stack(steps)])
