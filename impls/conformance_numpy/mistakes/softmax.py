"""The known mistakes in Softmax."""

from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.layers.softmax import exponentials
from conformance_numpy.mistakes import Mistakes, diff_of, golden, golden_as, golden_with, layer_of
from conformance_numpy.mistakes._classifiers import scores_of, with_axis
from conformance_numpy.mistakes._softmaxes import add_softmax_mistakes, log_probabilities, probabilities
from conformance_numpy.mistakes.answers import golden_on, with_bottom_diffs, with_top
from conformance_numpy.mistakes.fitting import EPSILONS, usual

mistake = Mistakes("Softmax", "softmax")


def _answer_from(call: Call, prob: Array) -> Outputs:
    """These probabilities as the top, and Caffe's backward pass from them."""
    shape = call.bottoms[0].shape
    top = prob.astype(np.float32).reshape(shape)
    if call.top_diffs is None:
        return Outputs([top])
    diff = _diff(call)
    gradient = prob * (diff - (prob * diff).sum(axis=1, keepdims=True))
    return Outputs([top], [gradient.astype(np.float32).reshape(shape)])


def _diff(call: Call) -> Array:
    return diff_of(call).reshape(layer_of(call).folded)


def _with_gradient(call: Call, gradient: Array) -> Outputs:
    return with_bottom_diffs(golden(call), lambda right: gradient.reshape(right.shape))


def _flattened_from_the_axis(call: Call) -> Outputs:
    outer, classes, inner = layer_of(call).folded
    return golden_as(call, folded=(outer, classes * inner, 1))


@mistake("spatial", "it normalises over the last axis; Caffe normalises over axis 1 by default")
def last_axis_by_default(call: Call) -> Outputs:
    return with_axis(call, -1)


@mistake("spatial", "it normalises over all the axes from 1 on together; Caffe normalises each position on its own")
def flattens_each_item(call: Call) -> Outputs:
    return _flattened_from_the_axis(call)


@mistake("spatial", "it cuts the scores into rows without moving the class axis; Caffe's classes lie along axis 1")
def reshapes_without_moving(call: Call) -> Outputs:
    outer, classes, inner = layer_of(call).folded
    return golden_as(call, folded=(outer * inner, classes, 1))


@mistake("axis", "it normalises over axis 1; Caffe normalises over the layer's axis")
def ignores_the_axis(call: Call) -> Outputs:
    return with_axis(call, 1)


@mistake("axis", "it normalises over the last axis; Caffe normalises over the layer's axis")
def always_the_last_axis(call: Call) -> Outputs:
    return with_axis(call, -1)


@mistake("axis", "it normalises over the layer's axis and all later ones together; Caffe takes that axis alone")
def flattens_from_the_axis(call: Call) -> Outputs:
    return _flattened_from_the_axis(call)


@mistake("negative-axis", "it drops the sign of a negative axis; Caffe counts that from the end")
def absolute_axis(call: Call) -> Outputs:
    return with_axis(call, -call.layer.softmax_param.axis)


@mistake("forward", "it normalises over the whole blob; Caffe normalises each position of each item on its own")
def one_sum_for_the_blob(call: Call) -> Outputs:
    return golden_as(call, folded=(1, call.bottoms[0].size, 1))


@mistake("forward", "it normalises over axis 0; Caffe normalises over the layer's axis, 1 by default")
def over_the_batch(call: Call) -> Outputs:
    return with_axis(call, 0)


@mistake("forward", "it gives the logarithms of the probabilities; Caffe gives the probabilities")
def log_softmax(call: Call) -> Outputs:
    answer = golden(call) if call.top_diffs is None else gradient_of_log_softmax(call)
    return with_top(answer, log_probabilities(call).reshape(call.bottoms[0].shape))


@mistake("forward", "it applies the softmax twice; Caffe applies it once")
def softmax_twice(call: Call) -> Outputs:
    outer = golden_on(call, golden(call).tops[0])
    if outer.bottom_diffs is None:
        return outer
    return replace(outer, bottom_diffs=golden_with(call, top_diffs=outer.bottom_diffs).bottom_diffs)


add_softmax_mistakes(mistake, _answer_from)


@mistake("forward", "it adds {number:g} to the sum of exponentials; Caffe adds no epsilon", fit=usual(1e-5, 1e-4, 1e-3))
def epsilon_in_the_sum(call: Call, eps: float) -> Outputs:
    powers, sums = exponentials(scores_of(call))
    return _answer_from(call, powers / (sums + eps))


@mistake("small-probabilities", "it floors the probabilities at {number:g}; Caffe has no floor", fit=usual(*EPSILONS))
def floors_the_probabilities(call: Call, floor: float) -> Outputs:
    return _answer_from(call, np.maximum(probabilities(call), floor))


@mistake("small-probabilities", "it adds {number:g} to the probabilities; Caffe adds no epsilon", fit=usual(*EPSILONS))
def adds_an_epsilon(call: Call, eps: float) -> Outputs:
    return _answer_from(call, probabilities(call) + eps)


@mistake(
    "small-probabilities",
    "it cuts score - maximum off at {number:g}; Caffe lets a probability become as small as float32 can",
    fit=usual(-64, -20, -30, -50, -80),
)
def cuts_the_exponent(call: Call, least: float) -> Outputs:
    scores = scores_of(call)
    return golden_on(call, np.maximum(scores - scores.max(axis=1, keepdims=True), least))


@mistake("backward", "its gradient is diff * p * (1 - p), the Jacobian's diagonal; Caffe applies the whole Jacobian")
def diagonal_jacobian(call: Call) -> Outputs:
    prob = probabilities(call)
    return _with_gradient(call, _diff(call) * prob * (1 - prob))


@mistake("backward", "it passes the diff through unchanged; Caffe's gradient is p * (diff - sum(diff * p))")
def passes_the_diff_through(call: Call) -> Outputs:
    return _with_gradient(call, _diff(call))


@mistake("backward", "its gradient is that of a log-softmax; Caffe's is p * (diff - sum(diff * p))")
def gradient_of_log_softmax(call: Call) -> Outputs:
    diff = _diff(call)
    return _with_gradient(call, diff - probabilities(call) * diff.sum(axis=1, keepdims=True))


@mistake("backward", "it sums diff * p over the whole blob; Caffe sums over the classes of each position")
def one_dot_for_the_blob(call: Call) -> Outputs:
    prob, diff = probabilities(call), _diff(call)
    return _with_gradient(call, prob * (diff - (prob * diff).sum()))


@mistake("backward", "it divides the gradient by the number of positions; Caffe does not divide it")
def averages_the_gradient(call: Call) -> Outputs:
    outer, _, inner = layer_of(call).folded
    return with_bottom_diffs(golden(call), lambda gradient: gradient / (outer * inner))


@mistake("diff-scale", "it limits the gradient to a magnitude of {number:g}; Caffe has no limit", fit=usual(1, 5, 10))
def clips_the_gradient(call: Call, limit: float) -> Outputs:
    return with_bottom_diffs(golden(call), lambda gradient: np.clip(gradient, -limit, limit))
