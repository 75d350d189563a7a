"""The known mistakes in InfogainLoss."""

import numpy as np

from conformance import Call, Outputs
from conformance.layers.bvlc._losses import LOG_FLOOR
from conformance.layers.tolerance import FLT_MIN
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, diffs_of, golden, golden_as, layer_of, only_if
from conformance_numpy.mistakes._classifiers import (
    add_ignore_mistakes,
    add_layout_mistakes,
    labels_of,
    scores_of,
)
from conformance_numpy.mistakes._losses import add_all_ignored_mistakes, add_loss_mistakes, divided_by
from conformance_numpy.mistakes._softmaxes import (
    add_overflow_mistake,
    log_probabilities,
    probabilities,
    with_costs,
    with_errors,
)
from conformance_numpy.mistakes.answers import with_bottom_diffs, with_top
from conformance_numpy.mistakes.fitting import EPSILONS, usual

mistake = Mistakes("InfogainLoss", "infogain_loss")


def _matrix(call: Call) -> Array:
    return layer_of(call).matrix(*call.bottoms)


def _rows(call: Call) -> Array:
    """H[label], laid out as the scores are."""
    return _matrix(call)[labels_of(call)[:, 0]].swapaxes(1, 2)


def _with_matrix(call: Call, matrix: Array) -> Outputs:
    return golden_as(call, source_matrix=matrix)


def _with_logarithms(call: Call, logarithms: Array) -> Outputs:
    """The loss from other logarithms of the probabilities, with Caffe's gradient."""
    return with_costs(call, golden(call), -(_rows(call) * logarithms).sum(axis=1, keepdims=True))


def _errors(prob: Array, rows: Array) -> Array:
    return prob * rows.sum(axis=1, keepdims=True) - rows


def _answer_from(call: Call, prob: Array) -> Outputs:
    """Caffe's tops and gradient from other probabilities."""
    answer = with_errors(call, _with_logarithms(call, np.log(np.maximum(prob, LOG_FLOOR))), _errors(prob, _rows(call)))
    return with_top(answer, prob.reshape(call.bottoms[0].shape), index=1) if call.top_count == 2 else answer


@mistake("forward", "it takes the bottom for probabilities; Caffe applies a softmax first")
def no_softmax(call: Call) -> Outputs:
    prob = np.maximum(scores_of(call), LOG_FLOOR)
    return with_errors(call, _with_logarithms(call, np.log(prob)), -_rows(call) / prob)


@mistake("label-picks-row", "its label picks a column of H; Caffe's picks a row")
def transposes_the_matrix(call: Call) -> Outputs:
    return _with_matrix(call, _matrix(call).T)


@mistake("forward", "it takes the identity for H, as a plain softmax loss does; Caffe weighs by the label's row")
def ignores_the_matrix(call: Call) -> Outputs:
    return _with_matrix(call, np.eye(layer_of(call).classes, dtype=np.float32))


@mistake("forward", "it uses only the diagonal of H, as class weights; Caffe weighs by the label's whole row")
def diagonal_only(call: Call) -> Outputs:
    return _with_matrix(call, np.diag(np.diag(_matrix(call))))


@mistake("row-sums", "it divides each row of H by its sum; Caffe takes H as it is")
def normalises_the_rows(call: Call) -> Outputs:
    matrix = _matrix(call)
    return _with_matrix(call, matrix / matrix.sum(axis=1, keepdims=True))


@mistake("row-sums", "its gradient is p - H[label]; Caffe's is p * sum(H[label]) - H[label]")
def gradient_without_the_row_sum(call: Call) -> Outputs:
    return with_errors(call, golden(call), probabilities(call) - _rows(call))


@mistake("backward", "its gradient is -H[label] / p; Caffe differentiates through the softmax too")
def gradient_skips_the_softmax(call: Call) -> Outputs:
    return with_errors(call, golden(call), -_rows(call) / np.maximum(probabilities(call), LOG_FLOOR))


@mistake("normalization", "it divides by the labels that count; Caffe divides as loss_param.normalization says")
def ignores_the_normalization(call: Call) -> Outputs:
    return golden_as(call, normalization="VALID")


@mistake(
    "normalization", "it divides by the first axis; Caffe divides as loss_param.normalization says, VALID by default"
)
def always_the_first_axis(call: Call) -> Outputs:
    return divided_by(call, len(call.bottoms[0]))


@mistake(
    "normalization", "its divisor counts the ignored positions too; under VALID, the default, Caffe leaves them out"
)
def valid_counts_ignored(call: Call) -> Outputs:
    only_if(layer_of(call).normalization == "VALID")
    return golden_as(call, normalization="FULL")


@mistake("axis", "its batch size is the first axis; Caffe's is the product of all axes before the classes")
def batch_is_the_first_axis(call: Call) -> Outputs:
    only_if(layer_of(call).normalization == "BATCH_SIZE")
    return divided_by(call, len(call.bottoms[0]))


@mistake("probability-top", "its gradient includes the second top's diff; Caffe does not read that")
def reads_the_second_diff(call: Call) -> Outputs:
    prob = probabilities(call)
    diff = diffs_of(call)[1].reshape(prob.shape)
    extra = prob * (diff - (prob * diff).sum(axis=1, keepdims=True))
    return with_bottom_diffs(golden(call), lambda gradient: gradient + extra.reshape(gradient.shape))


@mistake("floor", "it does not floor the probabilities; Caffe floors them at 1e-20")
def no_floor(call: Call) -> Outputs:
    return _with_logarithms(call, log_probabilities(call))


@mistake("floor", "it floors the probabilities at {number:g}; Caffe floors them at 1e-20", usual(*EPSILONS, FLT_MIN))
def other_floor(call: Call, floor: float) -> Outputs:
    return _with_logarithms(call, np.log(np.maximum(probabilities(call), floor)))


@mistake("floor", "it adds {number:g} to the probabilities; Caffe floors them at 1e-20", fit=usual(*EPSILONS))
def adds_an_epsilon(call: Call, eps: float) -> Outputs:
    return _with_logarithms(call, np.log(probabilities(call) + eps))


@mistake("gradient-past-floor", "a floored probability adds nothing to its gradient; Caffe's gradient has no floor")
def autograd_through_the_floor(call: Call) -> Outputs:
    prob = probabilities(call)
    return with_errors(call, golden(call), _errors(prob, np.where(prob < LOG_FLOOR, 0, _rows(call))))


add_layout_mistakes(mistake)
add_ignore_mistakes(mistake)
add_all_ignored_mistakes(mistake)
add_overflow_mistake(mistake, _answer_from)
add_loss_mistakes(mistake)
