"""The known mistakes in SigmoidCrossEntropyLoss."""

import math
from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.schema import LayerParameter
from conformance.schema.blobs import Array
from conformance_numpy.layers._neuron import sigmoid
from conformance_numpy.mistakes import Mistakes, diff_of, golden, golden_as, golden_with, layer_of, only_if, setting
from conformance_numpy.mistakes._losses import (
    add_all_ignored_mistakes,
    add_loss_mistakes,
    broadcast_pairs,
    divided_by,
    on_rows,
    with_nan_loss,
)
from conformance_numpy.mistakes.answers import golden_on, scaled, with_bottom_diffs, with_top
from conformance_numpy.mistakes.fitting import EPSILONS, usual

mistake = Mistakes("SigmoidCrossEntropyLoss", "sigmoid_cross_entropy_loss")


def _targets(call: Call) -> Array:
    return call.bottoms[1].reshape(call.bottoms[0].shape)


def _counted(call: Call) -> Array:
    return layer_of(call).counted(call.bottoms[1])


def _divisor(call: Call) -> int:
    return layer_of(call).divisor(_counted(call).sum())


def _costing(call: Call, costs: Array) -> Outputs:
    """Other costs of the logits, with Caffe's gradient."""
    return with_top(golden(call), costs[_counted(call)].sum() / _divisor(call))


def _cross_entropy(call: Call, of_one: Array, of_zero: Array) -> Outputs:
    """The loss from the probabilities of the targets 1 and 0."""
    targets = _targets(call)
    return _costing(call, -targets * np.log(of_one) - (1 - targets) * np.log(of_zero))


def _with_targets(call: Call, targets: Array) -> Outputs:
    """Other values for the targets that count."""
    return golden_on(call, np.where(_counted(call), targets, _targets(call)), index=1)


@mistake(
    "default-divisor", "it divides by the number of targets that count; by default Caffe divides by the batch size"
)
def mean_by_default(call: Call) -> Outputs:
    return golden_as(call, normalization="VALID")


@mistake("default-divisor", "it sums the losses; by default Caffe divides by the batch size")
def sums_by_default(call: Call) -> Outputs:
    return golden_as(call, normalization="NONE")


@mistake("normalization", "it divides by the batch size; Caffe divides as loss_param.normalization says")
def ignores_the_normalization(call: Call) -> Outputs:
    return golden_as(call, normalization="BATCH_SIZE")


@mistake("normalization", "it divides by the number of all targets; Caffe divides as loss_param.normalization says")
def always_the_mean(call: Call) -> Outputs:
    return golden_as(call, normalization="FULL")


@mistake(
    "normalize", "it divides by the batch size although normalize is true; Caffe then takes the targets that count"
)
def ignores_normalize(call: Call) -> Outputs:
    return golden_with(call, setting("loss_param", normalize=None))


@mistake("normalize", "it divides as normalize says; in Caffe a normalization that is present overrides that")
def normalize_wins(call: Call) -> Outputs:
    return golden_with(call, setting("loss_param", normalization=None))


@mistake("backward", "it does not divide the gradient; Caffe divides it as it does the loss")
def undivided_gradient(call: Call) -> Outputs:
    return replace(divided_by(call, 1), tops=golden(call).tops)


@mistake("ignore-label", "it counts the targets that equal ignore_label; Caffe leaves them out")
def ignores_nothing(call: Call) -> Outputs:
    return golden_as(call, ignore_label=None)


@mistake("forward", "it ignores the target {number:g} although ignore_label is absent; Caffe counts it", usual(0, -1))
def ignores_a_target_by_default(call: Call, label: float) -> Outputs:
    only_if(layer_of(call).ignore_label is None)
    return golden_as(call, ignore_label=label)


@mistake("ignore-truncation", "it compares a target with ignore_label as it is; Caffe truncates it first")
def ignores_before_truncating(call: Call) -> Outputs:
    return golden_as(call, counted=lambda _: _targets(call) != layer_of(call).ignore_label)


@mistake("forward", "it applies the sigmoid twice; Caffe applies it once, to raw logits")
def sigmoid_twice(call: Call) -> Outputs:
    prob = sigmoid(call.bottoms[0])
    return with_bottom_diffs(golden_on(call, prob), lambda gradient: gradient * prob * (1 - prob))


@mistake("large-logits", "it takes the logarithm of a sigmoid that has rounded to 0 or 1; Caffe works on the logit")
def logarithm_of_the_sigmoid(call: Call) -> Outputs:
    prob = sigmoid(call.bottoms[0])
    return _cross_entropy(call, prob, 1 - prob)


@mistake(
    "large-logits", "it keeps the sigmoid {number:g} away from 0 and 1; Caffe clamps nothing", fit=usual(*EPSILONS)
)
def clips_the_probability(call: Call, eps: float) -> Outputs:
    prob = np.clip(sigmoid(call.bottoms[0]), eps, 1 - eps)
    return _cross_entropy(call, prob, 1 - prob)


@mistake("large-logits", "it adds {number:g} inside the logarithms; Caffe adds no epsilon", fit=usual(*EPSILONS))
def adds_an_epsilon(call: Call, eps: float) -> Outputs:
    prob = sigmoid(call.bottoms[0])
    return _cross_entropy(call, prob + eps, 1 - prob + eps)


@mistake(
    "large-logits", "it floors the logarithm of a rounded sigmoid at -100, as BCELoss does; Caffe works on the logit"
)
def floors_the_logarithms(call: Call) -> Outputs:
    prob = sigmoid(call.bottoms[0]).astype(np.float64)
    return _cross_entropy(call, np.maximum(prob, math.exp(-100)), np.maximum(1 - prob, math.exp(-100)))


@mistake(
    "large-logits",
    "it limits the logits to a magnitude of {number:g}; Caffe clamps nothing",
    fit=usual(10, 15, 16, 20, 30, 50),
)
def clamps_the_logits(call: Call, limit: float) -> Outputs:
    return golden_on(call, np.clip(call.bottoms[0], -limit, limit))


@mistake("large-logits", "its loss is infinite where exp(x) overflows; Caffe takes the exponential of -|x|")
def plain_softplus(call: Call) -> Outputs:
    logits = call.bottoms[0]
    return _costing(call, np.log1p(np.exp(logits)) - logits * _targets(call))


@mistake("soft-targets", "it truncates the targets to whole numbers; Caffe uses them as they are")
def truncates_the_targets(call: Call) -> Outputs:
    return _with_targets(call, np.trunc(_targets(call)))


@mistake("soft-targets", "it rounds the targets to whole numbers; Caffe uses them as they are")
def rounds_the_targets(call: Call) -> Outputs:
    return _with_targets(call, np.rint(_targets(call)))


@mistake("any-target", "it limits the targets to the range from 0 to 1; Caffe uses them as they are")
def clamps_the_targets(call: Call) -> Outputs:
    return _with_targets(call, np.clip(_targets(call), 0, 1))


@mistake("target-shape", "it broadcasts the targets against the logits; Caffe pairs them one to one")
def broadcasts_the_targets(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.normalization == "BATCH_SIZE")
    picks = broadcast_pairs(*layer.shapes)
    summed = replace(call, layer=LayerParameter(type=call.layer.type, loss_param={"normalization": "NONE"}))
    return scaled(on_rows(summed, [bottom.ravel() for bottom in call.bottoms], picks), 1 / layer.batch)


@mistake("zero-logit", "its gradient at a logit of 0 is {number:g} - target; Caffe's is 0.5 - target", fit=usual(0, 1))
def other_gradient_at_zero(call: Call, prob: float) -> Outputs:
    at_zero = (prob - _targets(call)) * diff_of(call) / _divisor(call)
    return with_bottom_diffs(
        golden(call), lambda right: np.where((call.bottoms[0] == 0) & _counted(call), at_zero, right)
    )


@mistake("ignored-non-finite", "NaN or infinity at an ignored position reaches its loss; Caffe skips that position")
def multiplies_by_the_mask(call: Call) -> Outputs:
    return with_bottom_diffs(with_nan_loss(call), lambda right: np.where(np.isnan(call.bottoms[0]), np.nan, right))


@mistake("non-finite", "an infinite logit makes its loss infinite; Caffe's formula gives NaN")
def infinite_loss(call: Call) -> Outputs:
    only_if(np.isinf(call.bottoms[0][_counted(call)]).any())
    return with_top(golden(call), np.inf)


add_all_ignored_mistakes(mistake)
add_loss_mistakes(mistake)
