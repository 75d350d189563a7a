"""The mistakes about the class axis and the labels, which Accuracy, SoftmaxWithLoss and InfogainLoss share."""

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, golden_as, golden_with, layer_of, only_if, setting
from conformance_numpy.mistakes.answers import golden_on, with_bottom_diffs
from conformance_numpy.mistakes.fitting import usual


def scores_of(call: Call) -> Array:
    """The scores as (outer, classes, inner)."""
    return call.bottoms[0].reshape(layer_of(call).folded)


def labels_of(call: Call) -> Array:
    """The labels as (outer, 1, inner) class indices, 0 where they are ignored."""
    return layer_of(call).labels(call.bottoms[1])[0]


def counted_of(call: Call) -> Array:
    """The mask of the positions that are not ignored, as (outer, 1, inner)."""
    return layer_of(call).labels(call.bottoms[1])[1]


def one_hot(call: Call) -> Array:
    """The mask of each position's own class, laid out as the scores are."""
    return np.arange(layer_of(call).classes)[:, None] == labels_of(call)


def at_labels(call: Call, values: Array) -> Array:
    """Of values that are laid out as the scores, those of each position's own class."""
    return np.take_along_axis(values, labels_of(call), axis=1)


def with_axis(call: Call, axis: int) -> Outputs:
    """The golden's answer with the classes on another axis."""
    fields = {"Accuracy": "accuracy_param", "InfogainLoss": "infogain_loss_param"}
    field = fields.get(call.layer.type, "softmax_param")
    return golden_with(call, setting(field, axis=axis))


def ignoring(call: Call, ignored: Array) -> Outputs:
    """The golden's answer if the positions of this mask, and no others, are ignored."""
    labels = np.trunc(call.bottoms[1])
    only_if(((labels >= 0) | ignored).all())
    field = "accuracy_param" if call.layer.type == "Accuracy" else "loss_param"
    bottoms = [call.bottoms[0], np.where(ignored, -1, labels), *call.bottoms[2:]]
    return golden_with(call, setting(field, ignore_label=-1), bottoms=bottoms)


def _with_swapped_axis(call: Call) -> Outputs:
    """The answer if the class axis is swapped with the last, and the labels are read in their own order."""
    layer, shape = layer_of(call), call.bottoms[0].shape
    positions = np.arange(layer.positions).reshape(*shape[: layer.axis], 1, *shape[layer.axis + 1 :])
    order = positions.swapaxes(layer.axis, -1).ravel()
    return golden_on(call, call.bottoms[1].ravel()[np.argsort(order)], index=1)


def add_layout_mistakes(mistake: Mistakes) -> None:
    @mistake("spatial", "it cuts the scores into rows without moving the class axis; Caffe's classes lie along axis 1")
    def reshapes_without_moving(call: Call) -> Outputs:
        layer = layer_of(call)
        answer = golden_on(call, call.bottoms[0].reshape(layer.outer, layer.inner, layer.classes).swapaxes(1, 2))
        return with_bottom_diffs(answer, lambda diff: diff.reshape(layer.folded).swapaxes(1, 2).reshape(diff.shape))

    @mistake("spatial", "it looks for the classes on the last axis; Caffe takes axis 1 by default")
    def last_axis_by_default(call: Call) -> Outputs:
        return with_axis(call, -1)

    @mistake("axis", "it looks for the classes on axis 1; Caffe takes the layer's axis")
    def ignores_the_axis(call: Call) -> Outputs:
        return with_axis(call, 1)

    @mistake("axis", "it looks for the classes on the last axis; Caffe takes the layer's axis")
    def always_the_last_axis(call: Call) -> Outputs:
        return with_axis(call, -1)

    @mistake("spatial", "it swaps axis 1 with the last, so labels meet other positions; Caffe keeps their order")
    def swaps_axis_1(call: Call) -> Outputs:
        return _with_swapped_axis(call)

    @mistake("axis", "it swaps the class axis with the last, so labels meet other positions; Caffe keeps their order")
    def swaps_the_axis(call: Call) -> Outputs:
        return _with_swapped_axis(call)


def add_ignore_mistakes(mistake: Mistakes) -> None:
    @mistake("ignore-label", "it counts the positions whose label is ignore_label; Caffe leaves them out")
    def ignores_nothing(call: Call) -> Outputs:
        return ignoring(call, np.zeros(call.bottoms[1].shape, bool))

    @mistake(
        "nothing-ignored",
        "it ignores the label {number:g} although ignore_label is absent; Caffe then counts every label",
        fit=usual(0, 255),
    )
    def ignores_a_label_by_default(call: Call, label: float) -> Outputs:
        return ignoring(call, np.trunc(call.bottoms[1]) == label)


def add_label_value_mistakes(mistake: Mistakes) -> None:
    """The mistakes whose rules only Accuracy and SoftmaxWithLoss have."""

    @mistake("ignore-any-value", "it counts the label 0 although ignore_label is 0; Caffe ignores it like any other")
    def ignore_label_0_means_unset(call: Call) -> Outputs:
        only_if(layer_of(call).ignore_label == 0)
        return golden_as(call, ignore_label=None)

    @mistake(
        "ignore-any-value", "it takes a negative ignore_label for a class from the end; Caffe ignores the position"
    )
    def negative_label_wraps(call: Call) -> Outputs:
        layer, labels = layer_of(call), np.trunc(call.bottoms[1])
        return golden_on(call, np.where(labels < 0, labels + layer.classes, labels), index=1)

    @mistake("ignore-any-value", "it removes the ignored class from the scores; in Caffe that class still competes")
    def removes_the_ignored_class(call: Call) -> Outputs:
        layer = layer_of(call)
        return golden_on(
            call, np.where(np.arange(layer.classes)[:, None] == layer.ignore_label, -np.inf, scores_of(call))
        )

    @mistake("negative-axis", "it drops the sign of a negative axis; Caffe counts that from the end")
    def absolute_axis(call: Call) -> Outputs:
        return with_axis(call, -layer_of(call).stated_axis)

    @mistake("label-truncation", "it compares a label with ignore_label before truncating it; Caffe truncates first")
    def ignores_before_truncating(call: Call) -> Outputs:
        return ignoring(call, call.bottoms[1] == layer_of(call).ignore_label)


def add_rounding_mistakes(mistake: Mistakes) -> None:
    """The mistakes of any layer whose second bottom holds class indices."""

    @mistake("label-truncation", "it rounds a label to the nearest whole number; Caffe truncates it toward zero")
    def rounds_labels(call: Call) -> Outputs:
        return golden_on(call, np.rint(call.bottoms[1]), index=1)
