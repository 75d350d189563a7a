"""Kernel faults in Softmax, SoftmaxWithLoss and Accuracy."""

import numpy as np

from . import backward_kernel, kernel
from .examples import accuracy, classify, recipe
from .tools import around, edited, first, forward, half_sum, ragged, rerun, whole


def by_class(call, array):
    param = call.layer.accuracy_param if call.layer.type == "Accuracy" else call.layer.softmax_param
    return around(array, param.axis)


def position_losses(call):
    """Each position's loss as (outer, inner), 0 where it is ignored."""
    scores = by_class(call, call.bottoms[0]).astype(np.float64)
    labels = call.bottoms[1].reshape(len(scores), 1, -1).astype(int)
    scores -= scores.max(1, keepdims=True)
    losses = np.log(np.exp(scores).sum(1)) - np.take_along_axis(scores, labels.clip(0, scores.shape[1] - 1), 1)[:, 0]
    param = call.layer.loss_param
    ignored = param.HasField("ignore_label") & (labels[:, 0] == param.ignore_label)
    return np.where(ignored, 0, np.minimum(losses, 87.3365))


def rescale_loss(out, losses, total):
    if losses.sum() > 0:
        out.tops[0][...] *= total / losses.sum()


@kernel(recipe("Softmax", [(2, 21)]))
def softmax_padding_lanes_in_sum(call, out):
    """A contiguous row's last partial vector of 16 is filled with scores of zero, which enter the sum."""
    x = by_class(call, call.bottoms[0])
    if x.shape[2] == 1 and ragged(x.shape[1], 16):
        powers = np.exp(x - x.max(1, keepdims=True))
        out.tops[0].flat = powers / (powers.sum(1, keepdims=True) + -x.shape[1] % 16 * np.exp(-x.max(1, keepdims=True)))


@kernel(recipe("Softmax", [(8, 1000)]))
def online_softmax_not_rescaled(call, out):
    """The running sum is not rescaled when a later block of 256 classes raises the maximum."""
    x = by_class(call, call.bottoms[0])
    if x.shape[1] > 256:
        peaks = np.maximum.accumulate(x, 1)[:, np.minimum(np.arange(x.shape[1]) | 255, x.shape[1] - 1)]
        out.tops[0].flat = np.exp(x - peaks[:, -1:]) / np.exp(x - peaks).sum(1, keepdims=True)


@kernel(recipe("Softmax", [(1, 3, 9, 9)]))
def spatial_softmax_remainder_not_divided(call, out):
    """With over 32 inner positions, those past the last multiple of 4 are not divided by their sum."""
    top = by_class(call, out.tops[0])
    if top.shape[2] > 32 and top.shape[2] % 4:
        rest = top[..., whole(top.shape[2], 4) :]
        rest /= rest.max(1, keepdims=True)


@kernel(recipe("Softmax", [(2, 6000)]))
def large_softmax_sum_in_half(call, out):
    """Rows of over 2,000 classes keep a running float16 sum."""
    top = by_class(call, out.tops[0])
    if top.shape[1] > 2000:
        top /= top.max(1, keepdims=True)
        top /= half_sum(top.swapaxes(1, 2))[:, None]


@kernel(recipe("Softmax", [(1, 2, 12, 12)]))
def two_class_softmax_assumes_pairs(call, out):
    """The path for two classes and 64 or more inner positions takes the two scores to be adjacent in memory."""
    x = by_class(call, call.bottoms[0])
    if x.shape[1] == 2 and x.shape[2] >= 64:
        pairs = x.reshape(-1, 2)
        out.tops[0].flat = 1 / (1 + np.exp(pairs[:, ::-1] - pairs))


@backward_kernel(recipe("Softmax", [(3, 100)]))
def softmax_gradient_dot_one_wavefront(call, out):
    """The gradient's dot product covers only the first 64 classes."""
    top, diff = by_class(call, out.tops[0]), by_class(call, call.top_diffs[0])
    if top.shape[1] > 64:
        out.bottom_diffs[0].flat = top * (diff - (top * diff)[:, :64].sum(1, keepdims=True))


@kernel(classify("SoftmaxWithLoss", (8, 1000)))
def loss_labels_in_eight_bits(call, out):
    """Labels that are not ignored pass through unsigned bytes, so classes above 255 wrap."""
    labels, param = call.bottoms[1], call.layer.loss_param
    wraps = (labels >= 256) & ~(param.HasField("ignore_label") & (labels == param.ignore_label))
    return rerun(call, bottoms=[call.bottoms[0], np.where(wraps, labels % 256, labels)])


@kernel(classify("SoftmaxWithLoss", (1, 4, 18, 18)))
def loss_last_block_not_reduced(call, out):
    """Positions are reduced in blocks of 256, and a last partial block is left out of the sum."""
    losses = position_losses(call).ravel()
    if ragged(losses.size, 256):
        rescale_loss(out, losses, losses[: whole(losses.size, 256)].sum())


@kernel(classify("SoftmaxWithLoss", (2, 3, 64, 64)))
def loss_sum_in_half(call, out):
    """Each image's losses are added in float16 when it has over 1,500 positions."""
    losses = position_losses(call)
    if losses.shape[1] > 1500:
        rescale_loss(out, losses, half_sum(losses).sum())


@kernel(classify("SoftmaxWithLoss", (3, 4, 7, 7)))
def loss_labels_aligned_stride(call, out):
    """With over 16 positions an image, labels are read with a stride rounded down to 4, so later images' slip."""
    outer, _, inner = by_class(call, call.bottoms[0]).shape
    if inner > 16:
        labels = call.bottoms[1].ravel()[np.arange(outer)[:, None] * whole(inner, 4) + np.arange(inner)]
        return rerun(call, bottoms=[call.bottoms[0], labels.reshape(call.bottoms[1].shape)])


@backward_kernel(classify("SoftmaxWithLoss", (2, 21, 5, 5), loss_param={"ignore_label": 0}))
def loss_ignored_gradient_sixteen_classes(call, out):
    """An ignored position's gradient is cleared for the first 16 classes only."""
    param, diff = call.layer.loss_param, by_class(call, out.bottom_diffs[0])
    if param.HasField("ignore_label") and diff.shape[1] > 16:
        x = by_class(call, call.bottoms[0])
        powers = np.exp(x - x.max(1, keepdims=True))
        ignored = call.bottoms[1].reshape(len(x), 1, -1).astype(int) == param.ignore_label
        factor = out.tops[0] / max(position_losses(call).sum(), 1e-30) * call.top_diffs[0]
        diff[:, 16:] += (ignored * factor * powers / powers.sum(1, keepdims=True))[:, 16:]


@backward_kernel(classify("SoftmaxWithLoss", (100, 10)))
def loss_gradient_row_remainder_unscaled(call, out):
    """The gradient of rows past the last multiple of 32 is not divided by the normaliser."""
    diff = by_class(call, out.bottom_diffs[0])
    if ragged(len(diff), 32) and out.tops[0] > 0:
        diff[whole(len(diff), 32) :] *= position_losses(call).sum() / out.tops[0]


@kernel(accuracy((1, 3, 24, 24)))
def accuracy_hits_in_eight_bits(call, out):
    """Hits are counted in a saturating byte."""
    param, labels = call.layer.accuracy_param, call.bottoms[1].astype(int)
    counted = np.sum(~(param.HasField("ignore_label") & (labels == param.ignore_label)))
    if counted > 255:
        out.tops[0][...] = np.minimum(out.tops[0], 255 / counted)


@kernel(accuracy((60, 10)))
def accuracy_class_remainder_never_wins(call, out):
    """The top-1 search skips the classes past the last multiple of 8."""
    scores = by_class(call, call.bottoms[0]).copy()
    if call.layer.accuracy_param.top_k == 1 and ragged(scores.shape[1], 8):
        scores[:, whole(scores.shape[1], 8) :] = -3e38
        return rerun(call, bottoms=first(call.bottoms, scores.reshape(call.bottoms[0].shape)))


@kernel(classify("Accuracy", (64, 20), accuracy_param={"top_k": 10}))
def accuracy_heap_of_five(call, out):
    """The heap of best scores holds 5, so a larger `top_k` acts as 5."""
    if call.layer.accuracy_param.top_k > 5:
        return rerun(call, layer=edited(call, "accuracy_param", top_k=5))


@kernel(accuracy((50, 4)))
def accuracy_mean_of_thread_means(call, out):
    """A batch of over 32 on two axes is cut into parts of 32, whose accuracies are averaged with equal weights."""
    scores, labels = call.bottoms
    if scores.ndim == 2 and call.layer.accuracy_param.axis in (1, -1) and ragged(len(scores), 32):
        parts = [[scores[i : i + 32], labels.ravel()[i : i + 32]] for i in range(0, len(scores), 32)]
        out.tops[0][...] = np.mean([forward(call, bottoms=part) for part in parts])
