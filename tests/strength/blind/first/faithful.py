"""Right answers by unusual routes, in float32 and forward only. Each function returns the list of tops."""

from itertools import product

import numpy as np

from conformance import Unsupported

from . import port
from .dense import channelwise, dense, matrices
from .losses import by_class, classified, scores_and_labels
from .normalization import across, batch_norm, mvn_rows, uses_batch
from .pooling import pool
from .recurrent import sequence
from .tools import around, conv, deconv, recipe, settings, window


def require(condition, what):
    if not condition:
        raise Unsupported(f"only {what}")


def planar(call):
    g = window(call)
    require(g and len(call.bottoms) == 1 and min(g.dilation) > 0, "one bottom with two spatial axes")
    return g


def padded(call, g):
    x = np.pad(call.bottoms[0], [(0, 0), (0, 0), (g.pad[0],) * 2, (g.pad[1],) * 2])
    sizes = [(n - d * (k - 1) - 1) // s + 1 for n, d, k, s in zip(x.shape[2:], g.dilation, g.kernel, g.stride)]
    require(min(sizes) > 0, "kernels that fit")
    return x, sizes


def taps(g, sizes):
    """Each kernel position with the cells it meets, last position first."""
    for tap in reversed(list(product(*map(range, g.kernel)))):
        yield tap, [slice(t * d, t * d + (n - 1) * s + 1, s) for t, d, n, s in zip(tap, g.dilation, sizes, g.stride)]


def biased(call, y):
    return y + call.blobs[1].reshape(-1, 1, 1) if len(call.blobs) > 1 else y


def tree_sum(x):
    """Sum the last axis by folding it in half."""
    while x.shape[-1] > 1:
        if x.shape[-1] % 2:
            x = np.concatenate([x, np.zeros_like(x[..., :1])], -1)
        x = x[..., : x.shape[-1] // 2] + x[..., x.shape[-1] // 2 :]
    return x[..., 0]


def sigmoid(x):
    small = np.exp(-np.abs(x))
    return np.where(x >= 0, 1, small) / (1 + small)


@port("faithful", conv((2, 6, 9, 8), 4, 3, group=2, stride=2, pad=1))
def conv_by_shifted_products(call):
    """One matrix product per tap, from the last tap to the first."""
    g = planar(call)
    x, sizes = padded(call, g)
    weights, y = call.blobs[0].reshape(g.group, g.outputs // g.group, -1, *g.kernel), 0
    for (row, column), (rows, columns) in taps(g, sizes):
        y = y + weights[..., row, column] @ x[:, :, rows, columns].reshape(g.images, g.group, g.channels // g.group, -1)
    return [biased(call, y.reshape(g.images, g.outputs, *sizes))]


@port("faithful", conv((2, 8, 9, 8), 4, 3, pad=1))
def conv_by_winograd(call):
    """Winograd F(2,3) along the rows."""
    g = planar(call)
    require(g.plain and g.kernel == (3, 3) and g.stride == (1, 1), "plain 3x3 kernels at stride 1")
    x, (height, width) = padded(call, g)
    x = np.pad(x, [(0, 0), (0, 0), (0, 0), (0, width % 2)])
    a, b, c, d = (x[..., start : start + width + width % 2 : 2] for start in range(4))
    left, middle, right = np.moveaxis(call.blobs[0], 3, 0)
    weights = left, (left + middle + right) / 2, (left - middle + right) / 2, right
    m = [
        sum(np.einsum("oc,nchw->nohw", w[..., r], v[:, :, r : r + height], optimize=True) for r in range(3))
        for w, v in zip(weights, (a - c, b + c, c - b, b - d))
    ]
    y = np.stack([m[0] + m[1] + m[2], m[1] - m[2] - m[3]], -1).reshape(g.images, g.outputs, height, -1)
    return [biased(call, y[..., :width])]


@port("faithful", deconv((2, 4, 5, 6), 6, 4, group=2, stride=2, pad=1))
def deconv_by_scattered_taps(call):
    """Each tap's product is added into an uncropped canvas."""
    g = planar(call)
    plane = g.height, g.width
    sizes = [s * (n - 1) + d * (k - 1) + 1 for s, n, d, k in zip(g.stride, plane, g.dilation, g.kernel)]
    x = call.bottoms[0].reshape(g.images, g.group, g.channels // g.group, -1)
    weights = call.blobs[0].reshape(g.group, g.channels // g.group, -1, *g.kernel).swapaxes(1, 2)
    y = np.zeros((g.images, g.outputs, *sizes), np.float32)
    for (row, column), (rows, columns) in taps(g, plane):
        y[:, :, rows, columns] += (weights[..., row, column] @ x).reshape(g.images, g.outputs, *plane)
    return [biased(call, y[:, :, g.pad[0] : sizes[0] - g.pad[0], g.pad[1] : sizes[1] - g.pad[1]])]


@port("faithful", dense((3, 300), 7))
def dense_by_split_depth(call):
    """Seven interleaved shares of the depth, added onto the bias."""
    x, weights = matrices(call)
    y = sum(
        (x[:, share::7] @ weights[:, share::7].T for share in range(7)), call.blobs[1] if len(call.blobs) > 1 else 0
    )
    return [y.reshape(*call.bottoms[0].shape[: settings(call).axis], -1)]


@port("faithful", pool((2, 3, 9, 8), "AVE", 3, stride=2, pad=1))
def pool_by_separate_axes(call):
    """Rows are pooled first, then columns."""
    g, y = window(call), call.bottoms[0]
    require(g and call.top_count == 1, "one top")
    for kernel, stride, pad in zip(g.kernel, g.stride, g.pad):
        size = y.shape[2]
        count = -(-(size + 2 * pad - kernel) // stride) + 1
        count -= bool(max(g.pad)) and (count - 1) * stride >= size + pad
        require(count > 0 and (count - 1) * stride - pad < size, "windows that hold a cell")
        lines = []
        for start in range(-pad, count * stride - pad, stride):
            cells = y[:, :, max(start, 0) : start + kernel]
            lines.append(cells.max(2) if g.maximum else cells.sum(2) / (min(start + kernel, size + pad) - start))
        y = np.stack(lines, 3)
    return [y]


@port("faithful", recipe("Softmax", (3, 150, 2)))
def softmax_online(call):
    """A running maximum and a rescaled running sum over blocks of 64, then a reciprocal."""
    x = by_class(call, call.bottoms[0])
    peak, total = x[:, :1], 0
    for block in np.split(x, range(64, x.shape[1], 64), 1):
        higher = np.maximum(peak, block.max(1, keepdims=True))
        peak, total = higher, total * np.exp(peak - higher) + np.exp(block - higher).sum(1, keepdims=True)
    return [(np.exp(x - peak) * (1 / total)).reshape(call.bottoms[0].shape)]


@port("faithful", classified("SoftmaxWithLoss", (4, 6, 3, 3), ignore_label=2))
def softmax_loss_in_base_two(call):
    """A log-sum-exp in base 2, capped like Caffe's floor, with tree sums."""
    p = settings(call)
    x, labels, counted = scores_and_labels(call)
    bits = (x - x.max(1, keepdims=True)) * np.float32(np.log2(np.e))
    chosen = np.take_along_axis(bits, np.where(counted, labels, 0)[:, None], 1)[:, 0]
    losses = np.where(counted, np.minimum(np.log2(tree_sum(np.exp2(bits).swapaxes(1, 2))) - chosen, 126), 0)
    mode = p.normalization
    if p.HasField("normalize") and not p.HasField("normalization"):
        mode = p.VALID if p.normalize else p.BATCH_SIZE
    divisor = {p.FULL: labels.size, p.VALID: int(counted.sum()), p.BATCH_SIZE: len(x), p.NONE: 1}[mode]
    return [tree_sum(losses.ravel()) * np.float32(np.log(2)) / max(divisor, 1)]


@port("faithful", classified("Accuracy", (20, 6), top_k=2))
def accuracy_by_counting_rivals(call):
    """Counts the classes that rank above the label instead of sorting."""
    require(call.top_count == 1 and call.revision == "1.0", "one top in 1.0")
    x, labels, counted = scores_and_labels(call)
    true = np.take_along_axis(x, np.where(counted, labels, 0)[:, None], 1)
    above = (x > true) | ((x == true) & (np.arange(x.shape[1])[:, None] > labels[:, None]))
    return [np.float32((above.sum(1) < settings(call).top_k)[counted].sum()) / np.float32(counted.sum())]


@port("faithful", batch_norm((2, 5, 4, 4)))
def batch_norm_by_reciprocal_root(call):
    """Multiplies by a reciprocal root that has had a Newton step."""
    require(not uses_batch(call), "stored statistics")
    weight = call.blobs[2].ravel()[0]
    mean, variance = (
        blob.reshape(-1, 1) / weight if weight else np.zeros((blob.size, 1), "f") for blob in call.blobs[:2]
    )
    variance = variance + settings(call).eps
    root = variance**-0.5
    root = np.where(np.isfinite(root) & (root > 0), root * (1.5 - 0.5 * variance * root * root), root)
    return [((around(call.bottoms[0], 1) - mean) * root).reshape(call.bottoms[0].shape)]


@port("faithful", recipe("LRN", (2, 9, 3, 3)))
def lrn_by_band_matrix(call):
    """The window is a band matrix, and the power is taken through a logarithm."""
    p, x = settings(call), call.bottoms[0]
    require(across(call) and p.k > 0 and p.alpha >= 0, "a positive scale across channels")
    channels = np.arange(x.shape[1])
    band = (np.abs(channels[:, None] - channels) <= p.local_size // 2).astype(np.float32)
    scale = p.k + p.alpha / p.local_size * (band @ np.square(around(x, 1)))
    return [x * np.exp(-p.beta * np.log(scale)).reshape(x.shape)]


@port("faithful", recipe("MVN", (2, 3, 5, 7)))
def mvn_by_tree_sums(call):
    """Tree sums of values shifted by the row's first."""
    p, x = settings(call), mvn_rows(call, call.bottoms[0])
    y = x - x[:, :1]
    y = y - tree_sum(y)[:, None] / x.shape[1]
    if p.normalize_variance:
        y = y * (1 / (np.sqrt(tree_sum(y * y)[:, None] / x.shape[1]) + p.eps))
    return [y.reshape((*call.bottoms[0].shape, 1, 1, 1, 1)[:4])]


@port("faithful", recipe("Eltwise", *[(2, 3, 4)] * 5, coeff=[1, -2, 0.5, 1, 3]))
def eltwise_sum_as_tree(call):
    """SUM adds its bottoms as a balanced tree."""
    p = settings(call)
    require(p.operation == p.SUM, "SUM")
    return [tree_sum(np.stack(call.bottoms, -1) * np.array(list(p.coeff) or [1], np.float32))]


@port("faithful", recipe("Reduction", (3, 500), axis=1, operation="SUMSQ", coeff=0.5))
def reduction_as_tree(call):
    """A tree sum over the reversed row."""
    p = settings(call)
    x = call.bottoms[0].reshape(*call.bottoms[0].shape[: p.axis], -1)[..., ::-1]
    terms = {p.SUM: x, p.ASUM: np.abs(x), p.SUMSQ: x * x, p.MEAN: x / x.shape[-1]}[p.operation]
    return [tree_sum(terms) * p.coeff]


@port("faithful", channelwise("PReLU", (2, 3, 4, 4)))
def prelu_by_sign_factor(call):
    """Multiplies by a factor picked with the sign bit."""
    x = around(call.bottoms[0], 1)
    return [(x * np.where(np.signbit(x), call.blobs[0].reshape(-1, 1), 1)).reshape(call.bottoms[0].shape)]


@port("faithful", recipe("TanH", (4, 9)))
def tanh_by_expm1(call):
    """tanh from expm1 of the magnitude."""
    small = np.expm1(-2 * np.abs(call.bottoms[0]))
    return [np.copysign(-small / (2 + small), call.bottoms[0])]


@port("faithful", sequence("LSTM", 6, 2, 3, 4))
def lstm_by_joined_weights(call):
    """One product per step, of the joined input, state and 1 with the joined weights and bias."""
    require(len(call.bottoms) == 2, "no static input or exposed state")
    x, markers = call.bottoms
    weights = np.concatenate([call.blobs[0], call.blobs[2], call.blobs[1][:, None]], 1).T
    hidden = cell = np.zeros((x.shape[1], settings(call).num_output), np.float32)
    steps = []
    for inputs, keep in zip(x.reshape(*markers.shape, -1), markers[..., None]):
        gates = np.concatenate([inputs, keep * hidden, np.ones_like(keep)], 1) @ weights
        admit, forget, emit, candidate = np.split(gates, 4, 1)
        cell = keep * sigmoid(forget) * cell + sigmoid(admit) * np.tanh(candidate)
        hidden = sigmoid(emit) * np.tanh(cell)
        steps.append(hidden)
    return [np.stack(steps)]
