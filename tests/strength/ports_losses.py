"""Ports of ArgMax and of the losses other than SoftmaxWithLoss."""

from dataclasses import replace

import numpy as np

from conformance import Outputs
from conformance_numpy.mistakes import golden_with
from strength import faithful, wrong


def divided(call, divisor):
    answer = golden_with(call)
    diffs = answer.bottom_diffs and [None if diff is None else diff / divisor for diff in answer.bottom_diffs]
    return Outputs([answer.tops[0] / divisor], diffs)


def ranked(call, order):
    """ArgMax, given the order of the candidates along axis 1."""
    layer = call.definition
    indices = order[:, : layer.top_k]
    values = np.take_along_axis(call.bottoms[0].reshape(layer.folded), indices, 1)
    parts = [indices.astype(np.float32)] * layer.gives_indices + [values] * layer.gives_values
    return np.concatenate(parts, 1).reshape(layer.top_shapes[0])


@faithful("ArgMax")
def ascending_sort_reversed(call, x):
    return ranked(call, np.argsort(x.reshape(call.definition.folded), 1, "stable")[:, ::-1])


@wrong("ArgMax", "arg_max.ties")
def first_of_equals(call, x):
    return ranked(call, np.argsort(-x.reshape(call.definition.folded), 1, "stable"))


@wrong("ArgMax", "arg_max.values-only")
def always_indices_with_an_axis(call, x):
    return golden_with(call, lambda layer: call.definition.axis is None or layer.argmax_param.ClearField("out_max_val"))


@wrong("ArgMax", "arg_max.indices-then-values")
def values_first(call, x):
    (top,) = golden_with(call).tops
    return top[:, ::-1] if call.definition.axis is None else top


@wrong("EuclideanLoss", "euclidean_loss.sum-over-item")
def mean_squared_error(call, first, second):
    return divided(call, call.definition.item_size)


@wrong("EuclideanLoss", "euclidean_loss.forward")
def not_halved(call, first, second):
    return divided(call, 0.5)


@wrong("EuclideanLoss", "euclidean_loss.no-broadcast")
def broadcasts(call, first, second):
    return np.square(first - second).sum() / (2 * len(first))


@faithful("EuclideanLoss")
def running_sum_of_item_norms(call, first, second):
    norms = np.linalg.norm((first - second.reshape(first.shape)).reshape(len(first), -1), axis=1)
    return np.cumsum(norms**2 * np.float32(0.5 / len(first)))[-1]


@wrong("HingeLoss", "hinge_loss.l2")
def drops_the_norm(call, scores, labels):
    return golden_with(call, lambda layer: layer.ClearField("hinge_loss_param"))


@wrong("HingeLoss", "hinge_loss.forward")
def mean_over_classes(call, scores, labels):
    return divided(call, call.definition.item_size)


@wrong("HingeLoss", "hinge_loss.on-the-margin")
def gradient_on_the_margin(call, scores, labels):
    inside = np.where(np.abs(scores) == 1, np.nextafter(scores, 0), scores)
    moved = golden_with(call, bottoms=[scores if call.definition.squared else inside, labels])
    return replace(moved, tops=golden_with(call).tops)


@wrong("MultinomialLogisticLoss", "multinomial_logistic_loss.floor")
def clips_at_1e_7(call, prob, labels):
    return golden_with(call, bottoms=[np.maximum(prob, 1e-7), labels])


@wrong("MultinomialLogisticLoss", "multinomial_logistic_loss.gradient-past-floor")
def no_gradient_through_the_clamp(call, prob, labels):
    answer = golden_with(call)
    return replace(answer, bottom_diffs=call.top_diffs and [np.where(prob < 1e-20, 0, answer.bottom_diffs[0]), None])


@wrong("MultinomialLogisticLoss", "multinomial_logistic_loss.batch")
def sums_the_batch(call, prob, labels):
    return divided(call, 1 / len(prob))


@wrong("InfogainLoss", "infogain_loss.label-picks-row")
def transposes_the_matrix(call, scores, labels, matrix):
    return golden_with(call, bottoms=[scores, labels, call.definition.matrix(*call.bottoms).T])


@wrong("InfogainLoss", "infogain_loss.row-sums")
def normalises_the_rows(call, scores, labels, matrix):
    matrix = call.definition.matrix(*call.bottoms)
    return golden_with(call, bottoms=[scores, labels, matrix / matrix.sum(1, keepdims=True)])


@wrong("InfogainLoss", "infogain_loss.normalization")
def drops_the_normalization(call, *bottoms):
    return golden_with(call, lambda layer: layer.loss_param.ClearField("normalization"))


@wrong("SigmoidCrossEntropyLoss", "sigmoid_cross_entropy_loss.default-divisor")
def trusts_the_default_of_the_schema(call, logits, targets):
    def edit(layer):
        if not layer.loss_param.HasField("normalize"):
            layer.loss_param.normalization = layer.loss_param.normalization

    return golden_with(call, edit)


@wrong("SigmoidCrossEntropyLoss", "sigmoid_cross_entropy_loss.large-logits")
def clips_the_probability(call, logits, targets):
    return golden_with(call, bottoms=[np.where(np.isfinite(logits), logits.clip(-16, 16), logits), targets])


@wrong("SigmoidCrossEntropyLoss", "sigmoid_cross_entropy_loss.soft-targets")
def whole_targets(call, logits, targets):
    return golden_with(call, bottoms=[logits, np.trunc(targets)])


@faithful("SigmoidCrossEntropyLoss")
def softplus_less_product(call, logits, targets):
    counted = call.definition.counted(targets)
    losses = np.logaddexp(0, logits) - logits * targets.reshape(logits.shape) + 0 * logits
    return losses[counted].sum() / call.definition.divisor(counted.sum())


@wrong("ContrastiveLoss", "contrastive_loss.forward")
def one_means_dissimilar(call, first, second, labels):
    return golden_with(call, bottoms=[first, second, np.asarray(np.trunc(labels) == 0, np.float32)])


@wrong("ContrastiveLoss", "contrastive_loss.legacy-version")
def drops_the_legacy_flag(call, *bottoms):
    return golden_with(call, lambda layer: layer.contrastive_loss_param.ClearField("legacy_version"))


@wrong("ContrastiveLoss", "contrastive_loss.margin")
def drops_the_margin(call, *bottoms):
    return golden_with(call, lambda layer: layer.contrastive_loss_param.ClearField("margin"))


@wrong("ContrastiveLoss", "contrastive_loss.gradient-guard")
def exact_derivative(call, first, second, labels):
    answer, layer = golden_with(call), call.definition
    if layer.legacy_version or not call.top_diffs:
        return answer
    distance = np.linalg.norm(first.reshape(layer.rows) - second.reshape(layer.rows), axis=1, keepdims=True)
    factor = np.where(~layer.similar(labels) & (distance > 0), 1 + 1e-4 / distance, 1)
    diffs = [(diff.reshape(layer.rows) * factor).reshape(diff.shape) for diff in answer.bottom_diffs[:2]]
    return replace(answer, bottom_diffs=[*diffs, None])
