"""The known mistakes in MultinomialLogisticLoss."""

import numpy as np

from conformance import Call, Outputs
from conformance.layers.bvlc._losses import LOG_FLOOR
from conformance.layers.tolerance import FLT_MIN
from conformance.schema.blobs import Array
from conformance_numpy.layers.softmax import softmax
from conformance_numpy.mistakes import Mistakes, diff_of, golden, layer_of, only_if
from conformance_numpy.mistakes._classifiers import add_rounding_mistakes
from conformance_numpy.mistakes._losses import (
    add_batch_mistakes,
    add_item_label_mistakes,
    add_loss_mistakes,
    broadcast_pairs,
    on_rows,
    with_nan_loss,
)
from conformance_numpy.mistakes.answers import golden_on, with_bottom_diffs, with_top
from conformance_numpy.mistakes.fitting import EPSILONS, usual

mistake = Mistakes("MultinomialLogisticLoss", "multinomial_logistic_loss")


def _is_own(call: Call) -> Array:
    """The mask of each item's label, in the shape of the probabilities."""
    layer = layer_of(call)
    return (np.arange(layer.item_size) == layer.labels(call.bottoms[1])).reshape(call.bottoms[0].shape)


def _costing(call: Call, costs: Array, slopes: Array | float) -> Outputs:
    """The answer if each value, where it is the label's, has this cost and this slope."""
    is_own = _is_own(call)
    answer = with_top(golden(call), costs[is_own].mean())
    return with_bottom_diffs(answer, lambda _: np.where(is_own, slopes * diff_of(call) / layer_of(call).batch, 0))


@mistake("floor", "it takes the logarithm of the bare probability; Caffe floors that at 1e-20")
def no_floor(call: Call) -> Outputs:
    prob = call.bottoms[0]
    return _costing(call, -np.log(prob), -1 / prob)


@mistake("floor", "it floors the probability at {number:g}; Caffe floors it at 1e-20", fit=usual(*EPSILONS, FLT_MIN))
def other_floor(call: Call, floor: float) -> Outputs:
    prob = np.maximum(call.bottoms[0], floor)
    return _costing(call, -np.log(prob), -1 / prob)


@mistake(
    "floor",
    "it floors the probability at {number:g}, with no gradient below; Caffe's floor is 1e-20, and passes the gradient",
    fit=usual(*(floor for floor in EPSILONS if floor != 1e-20), FLT_MIN),
)
def autograd_through_another_floor(call: Call, floor: float) -> Outputs:
    only_if(call.top_diffs)
    return with_bottom_diffs(other_floor(call, floor), lambda gradient: np.where(call.bottoms[0] < floor, 0, gradient))


@mistake("floor", "it adds {number:g} to the probability; Caffe floors that at 1e-20", fit=usual(*EPSILONS))
def adds_an_epsilon(call: Call, eps: float) -> Outputs:
    prob = call.bottoms[0] + eps
    return _costing(call, -np.log(prob), -1 / prob)


@mistake("gradient-past-floor", "its gradient is 0 below the floor; Caffe divides by the floored probability")
def autograd_through_the_floor(call: Call) -> Outputs:
    return with_bottom_diffs(golden(call), lambda gradient: np.where(call.bottoms[0] < LOG_FLOOR, 0, gradient))


@mistake("forward", "it takes the bottom for logarithms already; Caffe takes the logarithm inside the layer")
def no_logarithm(call: Call) -> Outputs:
    return _costing(call, -call.bottoms[0], -1)


@mistake("forward", "it applies a softmax first; Caffe takes the bottom for probabilities")
def softmax_first(call: Call) -> Outputs:
    layer = layer_of(call)
    prob = softmax(call.bottoms[0].reshape(layer.rows)).reshape(call.bottoms[0].shape)
    return with_bottom_diffs(golden_on(call, prob), lambda _: (prob - _is_own(call)) * diff_of(call) / layer.batch)


@mistake("backward", "its gradient is p - one_hot(label), that of a softmax loss; Caffe's is -1 / p at the label")
def gradient_of_a_softmax_loss(call: Call) -> Outputs:
    errors = call.bottoms[0] - _is_own(call)
    return with_bottom_diffs(golden(call), lambda _: errors * diff_of(call) / layer_of(call).batch)


@mistake("unnormalised", "it divides each item by its sum; Caffe takes the values as they are")
def normalises(call: Call) -> Outputs:
    layer, prob = layer_of(call), call.bottoms[0]
    sums = prob.sum(axis=tuple(range(1, prob.ndim)), keepdims=True)
    return with_bottom_diffs(golden_on(call, prob / sums), lambda diff: (diff + diff_of(call) / layer.batch) / sums)


@mistake("unnormalised", "it caps the probability at 1; in Caffe a larger value gives a negative loss")
def caps_at_one(call: Call) -> Outputs:
    prob = call.bottoms[0]
    return with_bottom_diffs(golden_on(call, np.minimum(prob, 1)), lambda gradient: np.where(prob > 1, 0, gradient))


add_batch_mistakes(mistake)
add_item_label_mistakes(mistake)
add_rounding_mistakes(mistake)
add_loss_mistakes(mistake)


@mistake("label-shape", "it pairs every item with every label, as broadcasting does; Caffe pairs them one to one")
def broadcasts_the_labels(call: Call) -> Outputs:
    batch, (prob, labels) = layer_of(call).batch, call.bottoms
    return on_rows(call, [prob, labels.ravel()], broadcast_pairs((batch,), (batch, 1)))


@mistake("non-finite", "NaN or infinity in another class makes its loss NaN; Caffe reads only the label's value")
def one_hot_product(call: Call) -> Outputs:
    only_if(not np.isfinite(call.bottoms[0][~_is_own(call)]).all())
    return with_nan_loss(call)
