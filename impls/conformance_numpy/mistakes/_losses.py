"""The variations and the mistakes that the losses share."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.schema import enum_name
from conformance.schema.blobs import Array, Shape
from conformance_numpy.mistakes import Mistakes, diff_of, diffs_of, golden, golden_as, golden_with, layer_of, only_if
from conformance_numpy.mistakes.answers import golden_on, scaled, with_top

MAX_PAIRS = 1 << 16


def broadcast_pairs(first: Shape, second: Shape) -> list[Array]:
    """The flat indices of the values that meet when two shapes broadcast."""
    only_if(all(a == b or 1 in (a, b) for a, b in zip(first[::-1], second[::-1])))
    only_if(math.prod(np.broadcast_shapes(first, second)) <= MAX_PAIRS)
    indices = [np.arange(math.prod(shape)).reshape(shape) for shape in (first, second)]
    return [index.ravel() for index in np.broadcast_arrays(*indices)]


def on_rows(call: Call, tables: Sequence[Array], picks: Sequence[Array]) -> Outputs:
    """The golden's answer on some rows of each bottom, which `tables` holds reshaped. A row may be picked again."""
    answer = golden_with(call, bottoms=[table[pick] for table, pick in zip(tables, picks)])
    if answer.bottom_diffs is None:
        return answer
    gradients = [np.zeros(table.shape, table.dtype) for table in tables]
    for gradient, pick, diff in zip(gradients, picks, answer.bottom_diffs):
        if diff is not None:
            np.add.at(gradient, pick, diff)
    return replace(answer, bottom_diffs=[diff.reshape(x.shape) for diff, x in zip(gradients, call.bottoms)])


def divided_by(call: Call, divisor: float) -> Outputs:
    """The answer of a loss that reads `loss_param`, with another divisor in both passes."""
    return scaled(golden_as(call, normalization="NONE"), 1 / max(divisor, 1))


def with_nan_loss(call: Call) -> Outputs:
    return with_top(golden(call), np.nan)


def _with_weight(call: Call, weight: Array | float) -> Outputs:
    """The golden's answer with another diff for the loss."""
    return golden_with(call, top_diffs=[np.asarray(weight, np.float32), *diffs_of(call)[1:]])


def add_loss_mistakes(mistake: Mistakes) -> None:
    """The mistakes that any loss can have."""

    @mistake(
        "loss-weight", "its gradient is that of a weight of 1; Caffe multiplies by the top's diff, the loss weight"
    )
    def ignores_the_weight(call: Call) -> Outputs:
        return _with_weight(call, 1)

    @mistake("loss-weight", "it multiplies the top by loss_weight; Caffe scales only the gradient")
    def weights_the_top(call: Call) -> Outputs:
        answer = golden(call)
        return with_top(answer, answer.tops[0] * layer_of(call).loss_weight(0))

    @mistake("loss-weight", "it multiplies the top and its diff by loss_weight; in Caffe the diff is that weight")
    def weights_the_top_and_its_diff(call: Call) -> Outputs:
        only_if(call.top_diffs)
        return scaled(golden(call), layer_of(call).loss_weight(0))

    @mistake("loss-weight", "its gradient has both loss_weight and the top's diff; in Caffe the diff is that weight")
    def weights_the_gradient_twice(call: Call) -> Outputs:
        return _with_weight(call, diff_of(call) * layer_of(call).loss_weight(0))

    @mistake("loss-weight", "it multiplies the gradient by loss_weight; Caffe multiplies by the top's diff")
    def reads_the_weight_and_not_the_diff(call: Call) -> Outputs:
        return _with_weight(call, layer_of(call).loss_weight(0))

    @mistake("forward", "its loss has the shape (1); Caffe's has no axes")
    def loss_is_a_vector(call: Call) -> Outputs:
        answer = golden(call)
        return with_top(answer, answer.tops[0].reshape(1))


def add_batch_mistakes(mistake: Mistakes) -> None:
    """The mistakes of a loss that always divides by the batch size."""

    @mistake("batch", "it sums over the batch; Caffe divides by the batch size")
    def sums_the_batch(call: Call) -> Outputs:
        return scaled(golden(call), layer_of(call).batch)

    @mistake("batch", "its gradient is not divided by the batch size; Caffe divides it as it does the loss")
    def undivided_gradient(call: Call) -> Outputs:
        return _with_weight(call, diff_of(call) * layer_of(call).batch)


def add_loss_param_mistake(mistake: Mistakes) -> None:
    """The mistake of a loss whose last bottom has one label for each item."""

    @mistake("no-loss-param", "it leaves out the items with ignore_label; in Caffe this layer reads no loss_param")
    def reads_ignore_label(call: Call) -> Outputs:
        batch, param = layer_of(call).batch, call.layer.loss_param
        *values, labels = call.bottoms
        (kept,) = np.nonzero(np.trunc(labels.ravel()[:batch]) != param.ignore_label)
        only_if(param.HasField("ignore_label") and kept.size < batch)
        if not kept.size:
            return scaled(golden(call), 0)
        divisor = {"VALID": kept.size, "NONE": 1}.get(enum_name(param, "normalization"), batch)
        return scaled(on_rows(call, [*values, labels.ravel()], [kept] * len(call.bottoms)), kept.size / divisor)


def add_item_label_mistakes(mistake: Mistakes) -> None:
    """The mistakes of a loss whose label is an index into the flattened item."""
    add_loss_param_mistake(mistake)

    @mistake(
        "flattened", "it flattens each item with the channels last; Caffe's label indexes it with the channels first"
    )
    def flattens_with_channels_last(call: Call) -> Outputs:
        scores = call.bottoms[0]
        only_if(scores.ndim > 2)
        order = np.moveaxis(np.arange(scores[0].size).reshape(scores.shape[1:]), 0, -1).ravel()
        labels = call.bottoms[1].ravel().copy()
        labels[: len(scores)] = order[layer_of(call).labels(labels).ravel()]
        return golden_on(call, labels, index=1)


def add_all_ignored_mistakes(mistake: Mistakes) -> None:
    @mistake("all-ignored", "its loss is NaN when every label is ignored; Caffe divides by at least 1, which gives 0")
    def mean_of_nothing(call: Call) -> Outputs:
        only_if(layer_of(call).normalization == "VALID")
        return with_nan_loss(call)

    @mistake("all-ignored", "its loss and gradient are NaN when every label is ignored; Caffe divides by at least 1")
    def divides_by_zero(call: Call) -> Outputs:
        only_if(layer_of(call).normalization == "VALID" and call.top_diffs)
        return scaled(golden(call), np.nan)
