"""The known mistakes in ContrastiveLoss."""

from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, diff_of, golden, golden_as, golden_with, layer_of, only_if
from conformance_numpy.mistakes._losses import (
    add_batch_mistakes,
    add_loss_mistakes,
    add_loss_param_mistake,
    broadcast_pairs,
    on_rows,
)
from conformance_numpy.mistakes.answers import scaled, with_bottom_diffs, with_top, without_second_gradient
from conformance_numpy.mistakes.fitting import usual

mistake = Mistakes("ContrastiveLoss", "contrastive_loss")


def _similar(call: Call) -> Array:
    """The mask of the similar pairs, as a column."""
    return layer_of(call).similar(call.bottoms[2])


def _difference(call: Call) -> Array:
    rows = layer_of(call).rows
    return call.bottoms[0].reshape(rows) - call.bottoms[1].reshape(rows)


def _squared_distances(call: Call) -> Array:
    return np.square(_difference(call)).sum(axis=1, keepdims=True)


def _with_similar(call: Call, similar: Array) -> Outputs:
    return golden_with(call, bottoms=[*call.bottoms[:2], similar.astype(np.float32)])


def _with_slopes(call: Call, answer: Outputs, slopes: Array | float, where: Array) -> Outputs:
    """The answer with other slopes for some dissimilar pairs. The golden's docstring says what a pair's slope is."""
    if answer.bottom_diffs is None:
        return answer
    layer, (first, second, _) = layer_of(call), call.bottoms
    changed = slopes * _difference(call) * diff_of(call) / layer.batch
    gradient = np.where(where & ~_similar(call), changed, np.asarray(answer.bottom_diffs[0]).reshape(layer.rows))
    return replace(answer, bottom_diffs=[gradient.reshape(first.shape), -gradient.reshape(second.shape), None])


@mistake("gradient-guard", "its gradient divides by the distance; Caffe's divides by the distance + 1e-4")
def exact_derivative(call: Call) -> Outputs:
    margin, distances = layer_of(call).margin, np.sqrt(_squared_distances(call))
    return _with_slopes(call, golden(call), (distances - margin) / distances, (distances > 0) & (distances < margin))


@mistake("forward", "it takes label 1 for a dissimilar pair; in Caffe it marks a similar one")
def one_means_dissimilar(call: Call) -> Outputs:
    return _with_similar(call, ~_similar(call))


@mistake("forward", "it does not halve the costs; Caffe divides their sum by 2N")
def not_halved(call: Call) -> Outputs:
    return scaled(golden(call), 2)


@mistake("legacy-version", "it squares margin - distance; with legacy_version Caffe takes margin - squared distance")
def ignores_legacy_version(call: Call) -> Outputs:
    return golden_as(call, legacy_version=False)


@mistake("dissimilar", "a dissimilar pair costs it margin - squared distance; Caffe squares margin - distance")
def always_legacy_version(call: Call) -> Outputs:
    return golden_as(call, legacy_version=True)


@mistake(
    "dissimilar",
    "it adds {number:g} under the root of the distance; Caffe adds no epsilon",
    fit=usual(1e-6, 1e-7, 1e-8, 1e-9, 1e-5, 1e-4),
)
def epsilon_under_the_root(call: Call, eps: float) -> Outputs:
    layer, squared = layer_of(call), _squared_distances(call)
    distances = np.sqrt(squared + eps)
    shortfalls = np.maximum(layer.margin - distances, 0)
    answer = with_top(golden(call), np.where(_similar(call), squared, shortfalls**2).mean() / 2)
    only_if(not np.isclose(answer.tops[0], golden(call).tops[0], rtol=1e-4, atol=0))  # The gradient cannot prove it.
    return _with_slopes(call, answer, -shortfalls / distances, shortfalls > 0)


@mistake("margin", "it takes 1 for the margin; Caffe reads contrastive_loss_param.margin")
def ignores_the_margin(call: Call) -> Outputs:
    return golden_as(call, margin=1)


@mistake("margin", "it squares the margin under legacy_version; Caffe takes the margin as it is")
def squares_the_margin(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.legacy_version)
    return golden_as(call, margin=layer.margin**2)


@mistake("zero-distance", "its gradient is NaN for a dissimilar pair of equal features; Caffe's is 0")
def root_of_zero(call: Call) -> Outputs:
    return _with_slopes(call, golden(call), np.nan, _squared_distances(call) == 0)


@mistake("on-the-margin", "a pair on the margin gets {number:g} times the gradient; Caffe gives it 0", usual(1, 0.5))
def gradient_on_the_margin(call: Call, share: float) -> Outputs:
    return _with_slopes(call, golden(call), -share, _squared_distances(call) == layer_of(call).margin)


@mistake("label-truncation", "it takes any label but 0 for similar; Caffe truncates the label first")
def label_is_not_truncated(call: Call) -> Outputs:
    return _with_similar(call, call.bottoms[2] != 0)


@mistake("label-truncation", "it takes only label 1 for similar; Caffe takes any label that does not truncate to 0")
def only_one_is_similar(call: Call) -> Outputs:
    return _with_similar(call, call.bottoms[2] == 1)


@mistake("loose-shapes", "it matches every pair with every label, as broadcasting does; Caffe gives each pair its own")
def broadcasts_the_labels(call: Call) -> Outputs:
    first, second, labels = call.bottoms
    pairs, picks = broadcast_pairs((len(first),), labels.shape)
    return on_rows(call, [first, second, labels.ravel()], [pairs, pairs, picks])


@mistake("backward", "its gradient for the second bottom is 0; Caffe's is the negative of the first's")
def no_second_gradient(call: Call) -> Outputs:
    return without_second_gradient(golden(call))


add_batch_mistakes(mistake)
add_loss_param_mistake(mistake)
add_loss_mistakes(mistake)


@mistake(
    "non-finite", "its gradient is NaN for a pair at an infinite or NaN distance; Caffe selects each pair's formula"
)
def autograd_through_the_distance(call: Call) -> Outputs:
    is_finite = np.isfinite(_squared_distances(call))
    return with_bottom_diffs(
        golden(call), lambda right: np.where(is_finite, right.reshape(len(is_finite), -1), np.nan).reshape(right.shape)
    )
