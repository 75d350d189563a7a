"""The known mistakes in SoftmaxWithLoss."""

import math
from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.layers.tolerance import FLT_MIN
from conformance.schema.blobs import Array
from conformance_numpy.layers.softmax import exponentials, softmax
from conformance_numpy.mistakes import Mistakes, diff_of, golden, golden_as, golden_with, layer_of, only_if, setting
from conformance_numpy.mistakes._classifiers import (
    add_ignore_mistakes,
    add_label_value_mistakes,
    add_layout_mistakes,
    add_rounding_mistakes,
    at_labels,
    counted_of,
    labels_of,
    one_hot,
    scores_of,
)
from conformance_numpy.mistakes._losses import add_all_ignored_mistakes, add_loss_mistakes, divided_by, with_nan_loss
from conformance_numpy.mistakes._softmaxes import (
    add_softmax_mistakes,
    log_probabilities,
    probabilities,
    with_costs,
    with_errors,
)
from conformance_numpy.mistakes.answers import golden_on, scaled, with_bottom_diffs, with_top
from conformance_numpy.mistakes.fitting import EPSILONS, usual

mistake = Mistakes("SoftmaxWithLoss", "softmax_with_loss")

CAP = -math.log(FLT_MIN)  # The most that a position costs in Caffe.
FLOORS = (*EPSILONS, 1e-37, 1e-38, 2.0**-149)


def _answer_from(call: Call, prob: Array) -> Outputs:
    """Caffe's loss and gradient from other probabilities."""
    answer = _costing(call, -np.log(np.maximum(at_labels(call, prob), FLT_MIN)))
    return with_errors(call, answer, prob - one_hot(call))


def _costing(call: Call, costs: Array) -> Outputs:
    """Other costs of the positions, with Caffe's gradient."""
    return with_costs(call, golden(call), costs)


def _own(call: Call) -> Array:
    """The probability of each position's label."""
    return at_labels(call, probabilities(call))


def _uncapped(call: Call) -> Array:
    return -at_labels(call, log_probabilities(call))


def _errors(call: Call) -> Array:
    return probabilities(call) - one_hot(call)


def _instead_of(call: Call, normalization: str, divisor: int) -> Outputs:
    """Another divisor under one normalization."""
    only_if(layer_of(call).normalization == normalization)
    return divided_by(call, divisor)


# The floor.


@mistake("floor", "it does not cap a position's loss; Caffe floors the probability at FLT_MIN, so the cap is 87.3365")
def no_floor(call: Call) -> Outputs:
    return _costing(call, _uncapped(call))


@mistake("floor", "it takes the logarithm of a probability that has underflowed; Caffe floors that at FLT_MIN")
def log_of_zero(call: Call) -> Outputs:
    return _costing(call, -np.log(_own(call)))


@mistake("floor", "it floors the label's probability at {number:g}; Caffe floors it at FLT_MIN", fit=usual(*FLOORS))
def other_floor(call: Call, floor: float) -> Outputs:
    return _costing(call, -np.log(np.maximum(_own(call), floor)))


@mistake(
    "floor",
    "it floors the label's probability at {number:g}, with no gradient below; Caffe floors only the loss, at FLT_MIN",
    fit=usual(*FLOORS),
)
def autograd_through_another_floor(call: Call, floor: float) -> Outputs:
    only_if(call.top_diffs)
    return with_errors(call, other_floor(call, floor), np.where(_own(call) < floor, 0, _errors(call)))


@mistake("floor", "it adds {number:g} to the label's probability; Caffe floors that at FLT_MIN", fit=usual(*EPSILONS))
def adds_an_epsilon(call: Call, eps: float) -> Outputs:
    return _costing(call, -np.log(_own(call) + eps))


@mistake(
    "floor",
    "it differentiates -log(probability + {number:g}); Caffe adds no epsilon, and its gradient is p - one_hot(label)",
    fit=usual(*EPSILONS),
)
def autograd_through_an_epsilon(call: Call, eps: float) -> Outputs:
    only_if(call.top_diffs)
    own = _own(call)
    return with_errors(call, adds_an_epsilon(call, eps), _errors(call) * (own / (own + eps)))


@mistake("floor", "it caps a position's loss at {number:g}; Caffe caps it at 87.3365", fit=usual(100, 87, 88, 80, 50))
def other_cap(call: Call, cap: float) -> Outputs:
    return _costing(call, np.minimum(_uncapped(call), cap))


@mistake("floor", "it caps only the final loss at 87.3365; Caffe caps the loss of each position")
def caps_the_mean(call: Call) -> Outputs:
    answer = no_floor(call)
    return with_top(answer, np.minimum(answer.tops[0], CAP))


@mistake("floor", "it floors the label's exponential before dividing by the sum; Caffe floors the probability")
def floors_before_dividing(call: Call) -> Outputs:
    powers, sums = exponentials(scores_of(call))
    return _costing(call, np.log(sums) - np.log(np.maximum(at_labels(call, powers), FLT_MIN)))


@mistake("gradient-past-floor", "its gradient is 0 where the loss is capped; Caffe's stays p - one_hot(label)")
def autograd_through_the_floor(call: Call) -> Outputs:
    return with_errors(call, golden(call), np.where(_own(call) < FLT_MIN, 0, _errors(call)))


@mistake("gradient-past-floor", "its gradient is NaN where the label's probability is 0; Caffe's is p - one_hot(label)")
def divides_by_the_probability(call: Call) -> Outputs:
    return with_errors(call, golden(call), np.where(_own(call) == 0, np.nan, _errors(call)))


# The divisor.


@mistake("forward", "it sums the losses; by default Caffe divides by the number of labels that count")
def sums_by_default(call: Call) -> Outputs:
    return _instead_of(call, "VALID", 1)


@mistake("valid", "it divides by the batch size; under VALID, the default, Caffe divides by the labels that count")
def valid_is_the_first_axis(call: Call) -> Outputs:
    return _instead_of(call, "VALID", len(call.bottoms[0]))


@mistake("valid", "it divides as BATCH_SIZE does; Caffe's default is VALID, which divides by the labels that count")
def valid_is_batch_size(call: Call) -> Outputs:
    return _instead_of(call, "VALID", layer_of(call).outer)


@mistake("valid", "its divisor counts the ignored positions too; under VALID, the default, Caffe leaves them out")
def valid_counts_ignored(call: Call) -> Outputs:
    return _instead_of(call, "VALID", layer_of(call).positions)


@mistake("valid", "its gradient's divisor counts the ignored positions too; under VALID Caffe leaves them out")
def gradient_counts_ignored(call: Call) -> Outputs:
    return replace(valid_counts_ignored(call), tops=golden(call).tops)


@mistake("valid", "it averages the mean losses of the images; Caffe divides once, by the labels of the whole batch")
def mean_of_images(call: Call) -> Outputs:
    layer, counted = layer_of(call), counted_of(call)
    only_if(layer.normalization == "VALID")
    weights = counted.sum() / (layer.outer * np.maximum(counted.sum(axis=2, keepdims=True), 1))
    return with_errors(call, _costing(call, np.minimum(_uncapped(call), CAP) * weights), _errors(call) * weights)


@mistake("full", "under FULL it divides by the labels that count; Caffe counts the ignored positions too")
def full_is_valid(call: Call) -> Outputs:
    return _instead_of(call, "FULL", counted_of(call).sum())


@mistake("full", "under FULL it divides by the number of scores; Caffe divides by the number of positions")
def full_counts_scores(call: Call) -> Outputs:
    return _instead_of(call, "FULL", call.bottoms[0].size)


@mistake("batch-size", "under BATCH_SIZE it divides by the labels that count; Caffe divides by the batch size")
def batch_size_is_valid(call: Call) -> Outputs:
    return _instead_of(call, "BATCH_SIZE", counted_of(call).sum())


@mistake("batch-size", "under BATCH_SIZE it divides by the number of positions; Caffe divides by the batch size")
def batch_size_is_full(call: Call) -> Outputs:
    return _instead_of(call, "BATCH_SIZE", layer_of(call).positions)


@mistake("batch-is-outer", "its batch size is the first axis; Caffe's is the product of all axes before the classes")
def batch_is_the_first_axis(call: Call) -> Outputs:
    return _instead_of(call, "BATCH_SIZE", len(call.bottoms[0]))


@mistake("none", "under NONE it divides by the labels that count; Caffe leaves the sum undivided")
def none_is_valid(call: Call) -> Outputs:
    return _instead_of(call, "NONE", counted_of(call).sum())


@mistake("none", "under NONE it divides by the batch size; Caffe leaves the sum undivided")
def none_divides_by_the_batch(call: Call) -> Outputs:
    return _instead_of(call, "NONE", len(call.bottoms[0]))


@mistake(
    "normalize", "it divides by the labels that count although normalize is false; Caffe then takes the batch size"
)
def ignores_normalize(call: Call) -> Outputs:
    return golden_as(call, normalization="VALID")


@mistake("normalize", "it does not divide if normalize is false; Caffe then divides by the batch size")
def false_means_none(call: Call) -> Outputs:
    return _instead_of(call, "BATCH_SIZE", 1)


@mistake("normalize", "it divides by all positions if normalize is true; Caffe then leaves out the ignored ones")
def true_means_full(call: Call) -> Outputs:
    return valid_counts_ignored(call)


@mistake("normalization-wins", "it divides as normalize says; in Caffe a normalization that is present overrides that")
def normalize_wins(call: Call) -> Outputs:
    return golden_with(call, setting("loss_param", normalization=None))


@mistake("forward", "it also divides by the number of classes; Caffe has one loss for each position")
def mean_over_the_classes_too(call: Call) -> Outputs:
    return scaled(golden(call), 1 / layer_of(call).classes)


@mistake("forward", "it adds {number:g} to the divisor; Caffe takes the larger of that and 1", fit=usual(1e-4, 1e-3))
def epsilon_in_the_divisor(call: Call, eps: float) -> Outputs:
    return divided_by(call, layer_of(call).divisor(counted_of(call).sum()) + eps)


@mistake("many-positions", "it keeps only 8 bits of the number of labels that count; Caffe counts them all")
def count_in_8_bits(call: Call) -> Outputs:
    return _instead_of(call, "VALID", counted_of(call).sum() % 256)


@mistake("backward", "it does not divide the gradient; Caffe divides it as it does the loss")
def undivided_gradient(call: Call) -> Outputs:
    return replace(divided_by(call, 1), tops=golden(call).tops)


@mistake("backward", "it applies the divisor to the gradient twice; Caffe applies it once")
def gradient_divided_twice(call: Call) -> Outputs:
    divisor = layer_of(call).divisor(counted_of(call).sum())
    return with_bottom_diffs(golden(call), lambda gradient: gradient / divisor)


add_all_ignored_mistakes(mistake)
add_loss_mistakes(mistake)

# The axis and the labels.

add_layout_mistakes(mistake)
add_ignore_mistakes(mistake)
add_label_value_mistakes(mistake)
add_rounding_mistakes(mistake)


@mistake("many-classes", "it keeps only 8 bits of a label; Caffe's labels have 32")
def labels_in_8_bits(call: Call) -> Outputs:
    labels = call.bottoms[1].ravel()
    return golden_on(call, np.where(counted_of(call).ravel(), labels_of(call).ravel() % 256, labels), index=1)


@mistake("ignore-label", "it gives ignored positions the gradient of label 0; Caffe gives them none")
def ignored_positions_get_a_gradient(call: Call) -> Outputs:
    scale = diff_of(call) / layer_of(call).divisor(counted_of(call).sum())
    return with_bottom_diffs(golden(call), lambda gradient: (_errors(call) * scale).reshape(gradient.shape))


@mistake("ignored-non-finite", "NaN at an ignored position reaches its gradient; Caffe's gradient there is 0")
def multiplies_the_gradient_by_the_mask(call: Call) -> Outputs:
    is_nan = np.isnan(probabilities(call)).reshape(call.bottoms[0].shape)
    return with_bottom_diffs(golden(call), lambda gradient: np.where(is_nan, np.nan, gradient))


@mistake("ignored-non-finite", "NaN at an ignored position reaches its loss; Caffe skips that position")
def multiplies_by_the_mask(call: Call) -> Outputs:
    only_if(np.isnan(probabilities(call)).any())
    return with_top(multiplies_the_gradient_by_the_mask(call), np.nan)


# The softmax and the logarithm.


@mistake("forward", "it applies the softmax twice; Caffe applies it once, to raw scores")
def softmax_twice(call: Call) -> Outputs:
    prob = probabilities(call)
    errors = softmax(prob) - one_hot(call)
    return with_errors(call, golden_on(call, prob), prob * (errors - (prob * errors).sum(axis=1, keepdims=True)))


@mistake("forward", "it takes the scores for logarithms of probabilities; Caffe applies the softmax and the logarithm")
def no_log_softmax(call: Call) -> Outputs:
    return with_errors(call, _costing(call, -at_labels(call, scores_of(call))), np.where(one_hot(call), -1, 0))


@mistake("forward", "a position costs it -probability; Caffe takes -log(probability)")
def no_logarithm(call: Call) -> Outputs:
    return with_errors(call, _costing(call, -_own(call)), _errors(call) * _own(call))


@mistake("forward", "it takes the logarithm to the base {number:g}; Caffe takes the natural one", fit=usual(2, 10))
def other_logarithm(call: Call, base: float) -> Outputs:
    return scaled(golden(call), 1 / math.log(base))


@mistake("forward", "it smooths the labels by {number:g}; Caffe does not smooth them", fit=usual(0.1, 0.05, 0.01))
def smooths_the_labels(call: Call, share: float) -> Outputs:
    targets = np.where(one_hot(call), 1 - share, 0) + share / layer_of(call).classes
    costs = -(targets * log_probabilities(call)).sum(axis=1, keepdims=True)
    return with_errors(call, _costing(call, costs), probabilities(call) - targets)


add_softmax_mistakes(mistake, _answer_from)


@mistake("backward", "it gives a gradient only to the label's score; Caffe gives every other class its probability")
def gradient_at_the_label_only(call: Call) -> Outputs:
    return with_errors(call, golden(call), np.where(one_hot(call), _errors(call), 0))


@mistake("small-gradients", "its gradient floors the probabilities at {number:g}; Caffe's does not", usual(*EPSILONS))
def floors_the_gradient(call: Call, floor: float) -> Outputs:
    return with_errors(call, golden(call), np.maximum(probabilities(call), floor) - one_hot(call))


@mistake("non-finite", "a NaN probability costs it 87.3365; Caffe lets NaN pass the floor")
def floor_hides_nan(call: Call) -> Outputs:
    return _costing(call, np.fmin(_uncapped(call), CAP))


@mistake("non-finite", "a score of -inf makes its loss NaN; Caffe reads only the label's probability")
def one_hot_product(call: Call) -> Outputs:
    only_if((np.isinf(scores_of(call)) & counted_of(call)).any())
    return with_nan_loss(call)
