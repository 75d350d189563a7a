"""The known mistakes in HingeLoss."""

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, diff_of, golden, golden_as, layer_of, only_if
from conformance_numpy.mistakes._classifiers import add_rounding_mistakes
from conformance_numpy.mistakes._losses import (
    add_batch_mistakes,
    add_item_label_mistakes,
    add_loss_mistakes,
    broadcast_pairs,
    on_rows,
    with_nan_loss,
)
from conformance_numpy.mistakes.answers import golden_on, scaled, with_bottom_diffs
from conformance_numpy.mistakes.fitting import usual

mistake = Mistakes("HingeLoss", "hinge_loss")


def _signs(call: Call) -> Array:
    """1 for the label's class and -1 for the others, in the shape of the scores."""
    layer = layer_of(call)
    is_own = np.arange(layer.item_size) == layer.labels(call.bottoms[1])
    return np.where(is_own, 1, -1).reshape(call.bottoms[0].shape)


def _against_the_label(call: Call) -> Outputs:
    """The multi-class hinge: max(0, 1 + x - x[label]), summed over the other classes."""
    layer = layer_of(call)
    scores, is_own = call.bottoms[0].reshape(layer.rows), _signs(call).reshape(layer.rows) > 0

    def through_the_difference(gradient: Array) -> Array:
        rows = gradient.reshape(layer.rows)
        return np.where(is_own, -rows.sum(axis=1, keepdims=True), rows).reshape(gradient.shape)

    return with_bottom_diffs(
        golden_on(call, np.where(is_own, 1, scores - scores[is_own][:, None])), through_the_difference
    )


@mistake("l2", "it does not square the hinges; under the norm L2 Caffe does")
def ignores_the_norm(call: Call) -> Outputs:
    return golden_as(call, squared=False)


@mistake("l2", "it halves the squared hinges; Caffe does not")
def halves_the_squares(call: Call) -> Outputs:
    return scaled(golden(call), 0.5)


@mistake("l2", "its gradient under L2 is the signed hinge; Caffe's is twice that")
def gradient_without_the_two(call: Call) -> Outputs:
    return with_bottom_diffs(golden(call), lambda gradient: gradient / 2)


@mistake("forward", "it averages over the classes; Caffe sums over them")
def mean_over_classes(call: Call) -> Outputs:
    return scaled(golden(call), 1 / layer_of(call).item_size)


@mistake("forward", "it compares each score with the label's; Caffe holds each score to the margin on its own")
def multi_class_hinge(call: Call) -> Outputs:
    return _against_the_label(call)


@mistake("forward", "it compares each score with the label's and averages; Caffe sums each score's own hinge")
def multi_margin_loss(call: Call) -> Outputs:
    return scaled(_against_the_label(call), 1 / layer_of(call).item_size)


@mistake("on-the-margin", "a score on the margin gets {number:g} times the gradient; Caffe gives it 0", usual(1, 0.5))
def gradient_on_the_margin(call: Call, share: float) -> Outputs:
    signs = _signs(call)
    inside = -signs * diff_of(call) / layer_of(call).batch
    return with_bottom_diffs(golden(call), lambda right: np.where(signs * call.bottoms[0] == 1, share * inside, right))


@mistake("backward", "its gradient at the label is positive; Caffe's is negative")
def gradient_without_the_sign(call: Call) -> Outputs:
    return with_bottom_diffs(golden(call), lambda gradient: -_signs(call) * gradient)


add_batch_mistakes(mistake)
add_item_label_mistakes(mistake)
add_rounding_mistakes(mistake)
add_loss_mistakes(mistake)


@mistake("label-shape", "it pairs every item with every label, as broadcasting does; Caffe pairs them one to one")
def broadcasts_the_labels(call: Call) -> Outputs:
    batch, (scores, labels) = layer_of(call).batch, call.bottoms
    return scaled(on_rows(call, [scores, labels.ravel()], broadcast_pairs((batch,), (batch, 1))), batch)


@mistake("non-finite", "a NaN score makes its loss NaN; in Caffe that score costs nothing")
def keeps_nan(call: Call) -> Outputs:
    layer, is_nan = layer_of(call), np.isnan(call.bottoms[0])
    only_if(is_nan.any())
    slopes = np.nan if layer.squared else -_signs(call)
    return with_bottom_diffs(
        with_nan_loss(call), lambda right: np.where(is_nan, slopes * diff_of(call) / layer.batch, right)
    )
