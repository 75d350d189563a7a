"""Softmax, the losses, Accuracy and ArgMax."""

import numpy as np

from . import port
from .tools import around, bfloat, half_sum, integers, normal, recipe, rerun, settings, top, uniform, whole, zeroed


def classified(layer, shape, deviation=1.0, **fields):
    return recipe(layer, normal(shape, deviation), integers((shape[0], *shape[2:]), shape[1]), **fields)


def confident(shape, **fields):
    """Accuracy on scores that favour the label, which counts down from the last class."""
    labels = (shape[1] - 1 - np.arange(np.prod(shape) // shape[1])).reshape(shape[0], *shape[2:]) % shape[1]

    def scores(random):
        return random.standard_normal(shape) + 3 * np.moveaxis(np.eye(shape[1])[labels], -1, 1)

    return recipe("Accuracy", scores, lambda random: labels, **fields)


def by_class(call, array):
    axis = call.layer.accuracy_param.axis if call.layer.type == "Accuracy" else call.layer.softmax_param.axis
    return around(array, axis)


def scores_and_labels(call):
    """Scores as (outer, classes, inner), labels as (outer, inner), and which labels count."""
    p, x = settings(call), by_class(call, call.bottoms[0])
    labels = call.bottoms[1].reshape(len(x), -1).astype(int)
    return x, labels, labels != p.ignore_label if p.HasField("ignore_label") else np.ones(labels.shape, bool)


def position_losses(call):
    x, labels, counted = scores_and_labels(call)
    shifted = x - x.max(1, keepdims=True)
    chosen = np.take_along_axis(shifted, np.where(counted, labels, 0)[:, None], 1)[:, 0]
    return np.where(counted, np.minimum(np.log(np.exp(shifted).sum(1)) - chosen, 87.3365), 0)


def rescale_loss(out, right_sum, wrong_sum):
    if right_sum:
        out.tops[0] *= wrong_sum / right_sum


@port("kernel", recipe("Softmax", (2, 21)))
def softmax_padding_lanes_counted(call, out):
    """Contiguous rows over 16 classes are padded with zero scores to a multiple of 8, which enter the sum."""
    x = by_class(call, call.bottoms[0])
    if x.shape[2] == 1 and x.shape[1] > 16:
        wide = np.pad(x, [(0, 0), (0, -x.shape[1] % 8), (0, 0)])
        by_class(call, out.tops[0])[...] = top(call, x=wide, axis=1)[:, : x.shape[1]]


@port("kernel", recipe("Softmax", (2, 1500)))
def softmax_online_sum_not_rescaled(call, out):
    """The online softmax takes 1024 classes at a time and does not rescale its sum when the maximum grows."""
    x = by_class(call, call.bottoms[0])
    if x.shape[1] > 1024:
        peak, total = np.float32(-np.inf), 0
        for block in np.split(x, range(1024, x.shape[1], 1024), 1):
            peak = np.maximum(peak, block.max(1, keepdims=True))
            total = total + np.exp(block - peak).sum(1, keepdims=True)
        by_class(call, out.tops[0])[...] = np.exp(x - peak) / total


@port("kernel", recipe("Softmax", (1, 3, 9, 9)))
def softmax_position_tail_not_divided(call, out):
    """With over 32 inner positions, those past the last multiple of 16 are not divided by their sum."""
    y = by_class(call, out.tops[0])
    if y.shape[2] > 32:
        tail = y[..., whole(y.shape[2], 16) :]
        tail /= tail.max(1, keepdims=True)


@port("kernel", recipe("Softmax", (2, 4000)))
def softmax_half_sum(call, out):
    """The sum over more than 512 classes is accumulated in half precision."""
    y = by_class(call, out.tops[0])
    if y.shape[1] > 512:
        powers = y / y.max(1, keepdims=True)
        y[...] = powers / half_sum(powers, 1)[:, None]


@port("kernel", recipe("Softmax", normal((32, 200), 120)))
def softmax_maximum_of_first_warp(call, out):
    """The maximum is taken over the first 32 classes and exp saturates at 88, so widely spread scores tie."""
    x = by_class(call, call.bottoms[0])
    if x.shape[1] > 32:
        powers = np.exp(np.minimum(x - x[:, :32].max(1, keepdims=True), 88).astype(np.float64))
        by_class(call, out.tops[0])[...] = powers / powers.sum(1, keepdims=True)


@port("kernel", recipe("Softmax", (1, 8, 4, 4)))
def softmax_packed_lanes_not_reduced(call, out):
    """Four-axis input with 8 or more channels packed by 4 is normalised over the packs but not across the lanes."""
    x = by_class(call, call.bottoms[0])
    if call.bottoms[0].ndim == 4 and settings(call).axis == 1 and x.shape[1] >= 8 and x.shape[1] % 4 == 0:
        out.tops[0] = top(call, x=x.reshape(len(x), x.shape[1] // 4, -1)).reshape(out.tops[0].shape)


@port("kernel", recipe("Softmax", (2, 200)), passes="backward")
def softmax_gradient_dot_tail(call, out):
    """Backward's dot product takes blocks of 128 classes and drops a partial block after the first."""
    y, diff = by_class(call, out.tops[0]), by_class(call, call.top_diffs[0])
    if y.shape[1] > 128:
        by_class(call, out.bottom_diffs[0])[...] += y * (y * diff)[:, whole(y.shape[1], 128) :].sum(1, keepdims=True)


@port("kernel", recipe("Softmax", (3, 4, 8, 8)), passes="backward")
def softmax_gradient_scratch_not_cleared(call, out):
    """With 64 or more inner positions, the dot products are not cleared between images."""
    y, diff = by_class(call, out.tops[0]), by_class(call, call.top_diffs[0])
    if y.shape[2] >= 64:
        by_class(call, out.bottom_diffs[0])[1:] -= y[1:] * np.cumsum((y * diff).sum(1, keepdims=True), 0)[:-1]


@port("kernel", classified("SoftmaxWithLoss", (16, 1000)))
def softmax_loss_labels_8_bits(call, out):
    """Labels are stored in 8 bits."""
    x, labels, counted = scores_and_labels(call)
    if x.shape[1] > 256:
        return rerun(
            call, bottoms=[call.bottoms[0], np.where(counted, labels % 256, labels).reshape(call.bottoms[1].shape)]
        )


@port("kernel", classified("SoftmaxWithLoss", (2, 4, 48, 48)))
def softmax_loss_half_total(call, out):
    """The total over more than 1024 positions is accumulated in half precision."""
    if call.bottoms[1].size > 1024:
        losses = position_losses(call).ravel()
        rescale_loss(out, losses.sum(), half_sum(losses, 0))


@port("kernel", classified("SoftmaxWithLoss", (100, 5)))
def softmax_loss_partial_block(call, out):
    """Positions are summed in blocks of 64, and a partial block after the first is left out."""
    if call.bottoms[1].size > 64:
        losses = position_losses(call).ravel()
        rescale_loss(out, losses.sum(), losses[: whole(losses.size, 64)].sum())


@port("kernel", classified("SoftmaxWithLoss", (1, 4, 10, 14)))
def softmax_loss_label_rows_by_height(call, out):
    """Label maps of over 100 cells are indexed with the height as their row step, which is wrong unless square."""
    x, labels = call.bottoms
    if x.ndim == 4 and call.layer.softmax_param.axis == 1 and x[0, 0].size > 100:
        cells = np.arange(x.shape[2])[:, None] * x.shape[2] + np.arange(x.shape[3])
        return rerun(call, bottoms=[x, np.take(labels.reshape(len(x), -1), cells, 1, mode="wrap")])


@port("kernel", classified("SoftmaxWithLoss", (2, 21, 4, 4), ignore_label=0), passes="backward")
def softmax_loss_ignored_cleared_in_part(call, out):
    """At ignored positions only the first 16 classes are cleared; the rest keep their scaled probabilities."""
    x, _, counted = scores_and_labels(call)
    if x.shape[1] > 16 and not counted.all():
        powers = np.exp(x - x.max(1, keepdims=True))
        left = powers / powers.sum(1, keepdims=True) * ~counted[:, None] * call.top_diffs[0] / max(counted.sum(), 1)
        by_class(call, out.bottom_diffs[0])[:, 16:] += left[:, 16:]


@port("kernel", classified("SoftmaxWithLoss", (1, 2, 80, 80)), passes="backward")
def softmax_loss_gradient_grid_limit(call, out):
    """The gradient's scaling is launched for at most 8192 values with no loop, and later ones lack the top diff."""
    if call.bottoms[0].size > 8192:
        out.bottom_diffs[0].reshape(-1)[8192:] = np.ravel(rerun(call, diff=np.ones(())).bottom_diffs[0])[8192:]


@port("kernel", confident((400, 4)))
def accuracy_hits_8_bits(call, out):
    """Hits are counted in 8 bits."""
    count = scores_and_labels(call)[2].sum()
    if count > 255:
        out.tops[0][...] = np.round(out.tops[0] * count) % 256 / count


@port("kernel", confident((8, 37)))
def accuracy_class_tail_unseen(call, out):
    """With over 32 classes, top-1 never looks past the last multiple of 8."""
    x = by_class(call, call.bottoms[0]).copy()
    if x.shape[1] > 32 and settings(call).top_k == 1:
        x[:, whole(x.shape[1], 8) :] = np.finfo(np.float32).min
        return rerun(call, x=x.reshape(call.bottoms[0].shape))


@port("kernel", classified("Accuracy", (64, 20), top_k=10))
def accuracy_heap_of_eight(call, out):
    """The heap holds 8 classes, so a larger top_k acts as 8."""
    if settings(call).top_k > 8:
        return rerun(call, top_k=8)


@port("kernel", confident((3, 5, 9, 9)))
def accuracy_first_images_labels(call, out):
    """With 64 or more inner positions, the label pointer is not advanced between images."""
    x, labels, _ = scores_and_labels(call)
    if x.shape[2] >= 64:
        return rerun(call, bottoms=[call.bottoms[0], np.resize(labels[0], call.bottoms[1].shape)])


@port("kernel", confident((50, 10)))
def accuracy_threads_drop_remainder(call, out):
    """Over 40 rows are split evenly among 4 threads; those left over count as misses."""
    x, labels, counted = scores_and_labels(call)
    if len(x) > 40 and counted.any():
        rows = whole(len(x), 4)
        share = top(call, bottoms=[x[:rows], labels[:rows]], axis=1)
        out.tops[0][...] = np.nan_to_num(share) * counted[:rows].sum() / counted.sum()


@port("kernel", *[classified("Accuracy", (40, 12), tops=2)] * 2)
def accuracy_class_counts_not_reset(call, out, memory):
    """The per-class counts behind the second top are not reset while the number of classes (10 or more) is the same."""
    x, labels, counted = scores_and_labels(call)
    if len(out.tops) > 1 and x.shape[1] >= 10:
        counts = np.bincount(labels[counted], minlength=x.shape[1])
        if memory.get("classes") != x.shape[1]:
            memory.update(classes=x.shape[1], counts=0)
        memory["counts"] += counts
        out.tops[1] *= counts / np.maximum(memory["counts"], 1)


@port("kernel", recipe("ArgMax", (8, 1000)))
def argmax_indices_in_bfloat(call, out):
    """Indices pass through bfloat16, so those above 256 are rounded down."""
    if not settings(call).out_max_val:
        out.tops[0] = bfloat(out.tops[0])


@port("kernel", recipe("ArgMax", (8, 64), axis=1, top_k=5))
def argmax_one_candidate_per_lane(call, out):
    """With 32 or more candidates along an axis, each of 8 lanes keeps only its best for the top k."""
    p = settings(call)
    if p.HasField("axis") and 1 < p.top_k <= 8 and (x := around(call.bottoms[0], p.axis).copy()).shape[1] >= 32:
        for lane in (x[:, start::8] for start in range(8)):
            lane[lane < lane.max(1, keepdims=True)] = -np.inf
        return rerun(call, x=x.reshape(call.bottoms[0].shape))


@port("kernel", recipe("EuclideanLoss", (3, 45), (3, 45)))
def euclidean_four_accumulators(call, out):
    """From 128 values on, four vector accumulators of 8 are used and the fourth is never added."""
    if call.bottoms[0].size >= 128:
        squares = np.square(call.bottoms[0].ravel() - call.bottoms[1].ravel())
        rescale_loss(out, squares.sum(), squares[np.arange(squares.size) % 32 < 24].sum())


@port("kernel", classified("HingeLoss", (8, 200)), passes="backward")
def hinge_gradient_signed_8_bit_labels(call, out):
    """Backward holds labels in signed 8 bits, and does not flip the true class's sign from 128 on."""
    diff = out.bottom_diffs[0].reshape(len(call.bottoms[0]), -1)
    labels = call.bottoms[1].ravel()[: len(diff)].astype(int)
    diff[np.flatnonzero(labels > 127), labels[labels > 127]] *= -1


@port("kernel", recipe("InfogainLoss", (6, 40), integers((6,), 40), uniform((40, 40))))
def infogain_row_buffer(call, out):
    """A row of H is loaded into 32 registers, and later columns count as zero."""
    if len(call.bottoms) == 3 and (classes := round(call.bottoms[2].size ** 0.5)) > 32:
        matrix = zeroed(call.bottoms[2].reshape(classes, classes), np.s_[:, 32:])
        return rerun(call, bottoms=[*call.bottoms[:2], matrix.reshape(call.bottoms[2].shape)])


@port("kernel", recipe("MultinomialLogisticLoss", uniform((128, 10), 0.01, 0.2), integers((128,), 10)))
def multinomial_logarithm_of_product(call, out):
    """One logarithm is taken per 64 rows, of a product that underflows and is floored at the smallest normal."""
    x = call.bottoms[0].reshape(len(call.bottoms[0]), -1)
    if len(x) >= 64:
        chosen = np.maximum(x[np.arange(len(x)), call.bottoms[1].ravel().astype(int)], 1e-20)
        products = np.multiply.reduceat(chosen, np.arange(0, len(x), 64))
        out.tops[0][...] = -np.log(np.maximum(products, np.finfo(np.float32).tiny)).sum() / len(x)


@port("kernel", recipe("SigmoidCrossEntropyLoss", (4, 75), integers((4, 75), 2)), passes="backward")
def sigmoid_loss_gradient_tail_without_targets(call, out):
    """With over 256 values, those past the last multiple of 16 do not have their targets subtracted."""
    x, targets = call.bottoms
    if x.size > 256 and not settings(call).HasField("ignore_label"):
        targets = zeroed(targets.ravel(), np.s_[whole(x.size, 16) :]).reshape(targets.shape)
        out.bottom_diffs[0] = rerun(call, bottoms=[x, targets]).bottom_diffs[0]


@port("kernel", recipe("ContrastiveLoss", (8, 160), (8, 160), integers((8,), 2)))
def contrastive_distance_of_first_features(call, out):
    """The distance is reduced by 128 threads with no loop, and misses later features."""
    first, second, labels = call.bottoms
    if first.ndim > 1 and first.shape[1] > 128:
        out.tops[0] = top(call, bottoms=[first[:, :128], second[:, :128], labels])


@port("meaning", recipe("Softmax", (2, 3, 4)))
def softmax_flattens_from_axis(call, out):
    """Everything from the axis on is normalised together, as in ONNX before opset 13."""
    x = by_class(call, call.bottoms[0])
    out.tops[0] = top(call, x=x.reshape(len(x), -1), axis=1).reshape(out.tops[0].shape)


@port("meaning", recipe("Softmax", (2, 3, 4)))
def softmax_defaults_to_last_axis(call, out):
    """The axis defaults to the last."""
    if not settings(call).HasField("axis"):
        return rerun(call, axis=-1)


@port("meaning", classified("SoftmaxWithLoss", (8, 5), 12))
def softmax_loss_keras_clip(call, out):
    """Probabilities are floored at 1e-7, as in Keras."""
    losses = position_losses(call)
    rescale_loss(out, losses.sum(), np.minimum(losses, -np.log(1e-7)).sum())


@port("meaning", classified("SoftmaxWithLoss", (2, 3, 4, 4), ignore_label=1))
def softmax_loss_mean_of_image_means(call, out):
    """VALID averages each image over its own counted labels, then averages the images."""
    p = settings(call)
    if p.HasField("ignore_label") and p.normalization == p.VALID and not p.HasField("normalize"):
        counts = scores_and_labels(call)[2].sum(1)
        out.tops[0][...] = (position_losses(call).sum(1) / np.maximum(counts, 1)).mean()


@port("meaning", classified("SoftmaxWithLoss", (4, 3), normalize=False))
def softmax_loss_unnormalized_is_sum(call, out):
    """normalize: false means no divisor at all."""
    p = settings(call)
    if p.HasField("normalize") and not p.normalize and not p.HasField("normalization"):
        return rerun(call, normalization=p.NONE)


@port("meaning", confident((12, 3), ignore_label=1))
def accuracy_divides_by_all(call, out):
    """Ignored labels stay in the divisor."""
    out.tops[0] *= scores_and_labels(call)[2].mean()


@port("meaning", recipe("Accuracy", integers((32, 4), 2), integers((32,), 4)))
def accuracy_ties_all_hit(call, out):
    """Classes that tie at the boundary all count as in the top k, as in TensorFlow's in_top_k."""
    x, labels, counted = scores_and_labels(call)
    if counted.any():
        true = np.take_along_axis(x, np.where(counted, labels, 0)[:, None], 1)
        out.tops[0][...] = ((x > true).sum(1) < settings(call).top_k)[counted].mean()


@port("meaning", recipe("ArgMax", integers((4, 6), 2), axis=1))
def argmax_first_of_ties(call, out):
    """Along an axis, ties go to the lowest index."""
    p = settings(call)
    if p.HasField("axis") and not p.out_max_val:
        out.tops[0] = call.bottoms[0].shape[p.axis] - 1 - top(call, x=np.flip(call.bottoms[0], p.axis))


@port("meaning", recipe("EuclideanLoss", (3, 4), (3, 4)))
def euclidean_half_mean_square(call, out):
    """The loss is half the mean over all values."""
    out.tops[0] *= len(call.bottoms[0]) / call.bottoms[0].size


@port("meaning", classified("HingeLoss", (4, 3), norm="L2"))
def hinge_l2_halved(call, out):
    """L2 is halved, like the Euclidean loss."""
    if settings(call).norm == settings(call).L2:
        out.tops[0] /= 2


@port("meaning", recipe("InfogainLoss", (6, 4), integers((6,), 4), uniform((4, 4))))
def infogain_label_picks_column(call, out):
    """The label picks a column of H."""
    if len(call.bottoms) == 3:
        matrix = call.bottoms[2].reshape(round(call.bottoms[2].size ** 0.5), -1)
        return rerun(call, bottoms=[*call.bottoms[:2], matrix.T.reshape(call.bottoms[2].shape)])


@port("meaning", recipe("SigmoidCrossEntropyLoss", (4, 5), integers((4, 5), 2)))
def sigmoid_loss_defaults_to_valid(call, out):
    """The default divisor is the schema's VALID."""
    p = settings(call)
    if not p.HasField("normalization") and not p.HasField("normalize"):
        return rerun(call, normalization=p.VALID)


@port("meaning", recipe("ContrastiveLoss", (8, 3), (8, 3), integers((8,), 2)))
def contrastive_one_means_dissimilar(call, out):
    """Label 1 means dissimilar, as in Hadsell's paper."""
    return rerun(call, bottoms=[*call.bottoms[:2], np.trunc(call.bottoms[2]) == 0])
