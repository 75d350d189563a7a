"""The known mistakes of BatchNorm."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.layers._moments import normalization_gradient
from conformance_numpy.mistakes import (
    Mistakes,
    diff_of,
    golden,
    golden_as,
    golden_with,
    layer_of,
    only_if,
    setting,
)
from conformance_numpy.mistakes._normalizing import centred, narrowest_group, normalized
from conformance_numpy.mistakes.answers import with_gradients
from conformance_numpy.mistakes.fitting import round_eps, round_numbers, usual
from conformance_numpy.mistakes.moves import variation

mistake = Mistakes("BatchNorm", "batch_norm")


def stored(call: Call) -> tuple[Array, Array]:
    """The mean and the variance that the blobs stand for."""
    means, variances, (weight,) = call.blobs
    factor = 1 / weight if weight else 0
    return means * factor, variances * factor


def with_stored(call: Call, mean: Array, variance: Array, **attributes: Any) -> Outputs:
    """The layer with these statistics in the place of the stored ones."""
    only_if(layer_of(call).use_global_stats)
    return golden_as(replace(call, blobs=[mean, variance, np.ones_like(call.blobs[2])]), **attributes)


def with_eps_outside(call: Call, eps: float) -> Outputs:
    """The layer with this eps added to the root of the variance, and none under the root."""
    layer = layer_of(call)
    if layer.use_global_stats:
        mean, variance = stored(call)
        return with_stored(call, mean, (np.sqrt(variance) + eps) ** 2, eps=0)
    return normalized(call, layer.folded, lambda v: np.sqrt(v) + eps, lambda v: 1 + eps / np.sqrt(v))


def with_mode(call: Call, use_global_stats: bool | None) -> Outputs:
    answer = variation(call, setting("batch_norm_param", use_global_stats=use_global_stats))
    return replace(answer, blobs=answer.blobs or call.blobs)


def with_update(call: Call, update: Callable[[Array, Array], Array], **attributes: Any) -> Outputs:
    """The layer with blobs that are a function of each old blob and of what Caffe adds to it."""
    answer = golden_as(replace(call, blobs=[np.zeros_like(blob) for blob in call.blobs]), **attributes)
    return replace(answer, blobs=[update(old, new) for old, new in zip(call.blobs, answer.blobs or ())])


def with_moving_averages(call: Call, **attributes: Any) -> Outputs:
    """The layer with the frameworks' moving averages, which are then stored as multiples of Caffe's third blob."""
    fraction, (old_weight,) = layer_of(call).fraction, call.blobs[2]
    weight, factor = fraction * old_weight + 1, 1 / old_weight if old_weight else 0
    answer = with_update(call, lambda old, new: (fraction * old * factor + (1 - fraction) * new) * weight, **attributes)
    return replace(answer, blobs=[*(answer.blobs or ())[:2], np.array([weight])])


def fit_eps(call: Call, outputs: Outputs) -> list[float]:
    layer = layer_of(call)
    if layer.use_global_stats:
        mean, variance = stored(call)
        x = call.bottoms[0].reshape(layer.folded) - mean[:, None]
    else:
        x, variance = centred(call, layer.folded)
    smallest, divisor = narrowest_group(x, variance, outputs)
    return [0, *(round_eps(divisor * divisor - smallest) or (1e-3, 1e-4))]  # The usual ones need no second channel.


def fit_fraction(call: Call, outputs: Outputs) -> list[float]:
    """The third blob becomes fraction * itself + 1."""
    weight, common = float(call.blobs[2][0]), [0, 1, 0.9, 0.99, 0.9997]
    if not weight or not outputs.blobs or outputs.blobs[-1].size != 1:
        return common
    return [*round_numbers((outputs.blobs[-1].item() - 1) / weight), *common]


@mistake("weight", "it uses the stored mean and variance as they are; Caffe divides both by the third blob")
def ignores_the_weight(call: Call) -> Outputs:
    return with_stored(call, call.blobs[0], call.blobs[1])


@mistake("weight", "it multiplies the stored mean and variance by the third blob; Caffe divides them by it")
def multiplies_by_the_weight(call: Call) -> Outputs:
    means, variances, weight = call.blobs
    return with_stored(call, means * weight, variances * weight)


@mistake("weight", "it divides only the stored mean by the third blob; Caffe divides the variance too")
def divides_the_mean_only(call: Call) -> Outputs:
    return with_stored(call, stored(call)[0], call.blobs[1])


@mistake("weight", "it divides only the stored variance by the third blob; Caffe divides the mean too")
def divides_the_variance_only(call: Call) -> Outputs:
    return with_stored(call, call.blobs[0], stored(call)[1])


@mistake("eps", "it uses an eps of 1e-05; Caffe uses the layer's")
def ignores_eps(call: Call) -> Outputs:
    return variation(call, setting("batch_norm_param", eps=None))


@mistake("eps-inside-root", "it adds eps to the root of the variance; Caffe adds it before taking the root")
def eps_outside_the_root(call: Call) -> Outputs:
    return with_eps_outside(call, layer_of(call).eps)


@mistake("weight", "it adds eps before it divides the variance by the third blob; Caffe adds it afterwards")
def eps_before_the_weight(call: Call) -> Outputs:
    return golden_as(call, eps=layer_of(call).eps / float(call.blobs[2][0]))


@mistake("forward", "it computes as if eps were {number:g}; Caffe uses the layer's, 1e-05 by default", fit_eps)
def another_eps(call: Call, eps: float) -> Outputs:
    return golden_as(call, eps=eps)


@mistake(
    "forward",
    "it adds {number:g} to the root of the variance; Caffe adds the layer's eps before taking the root",
    usual(1e-3, 1e-4, 1e-5, 1e-6),
)
def another_eps_outside_the_root(call: Call, eps: float) -> Outputs:
    return with_eps_outside(call, eps)


@mistake(
    "weight",
    "it divides by the third blob plus {number:g}; Caffe divides by the blob itself",
    usual(1e-12, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5),
)
def guards_the_weight(call: Call, guard: float) -> Outputs:
    return golden_with(call, blobs=[*call.blobs[:2], call.blobs[2] + guard])


@mistake("zero-weight", "it divides by a third blob of 0; Caffe then takes 0 for the mean and the variance")
def divides_by_a_zero_weight(call: Call) -> Outputs:
    means, variances, weight = call.blobs
    return with_stored(call, means / weight, variances / weight)


@mistake("zero-weight", "it uses the stored mean and variance as they are; with a third blob of 0, Caffe takes 0")
def ignores_a_zero_weight(call: Call) -> Outputs:
    return ignores_the_weight(call)


@mistake("use-global-stats", "it chooses the statistics by the phase; Caffe obeys use_global_stats where it is given")
def follows_the_phase(call: Call) -> Outputs:
    return with_mode(call, None)


@mistake("forward", "it normalises by the statistics of the batch, as in training; Caffe uses the stored ones here")
def always_trains(call: Call) -> Outputs:
    return with_mode(call, False)


@mistake("batch-statistics", "it normalises by the stored statistics; Caffe uses those of the batch here")
def never_trains(call: Call) -> Outputs:
    return with_mode(call, True)


@mistake("forward", "it takes the first blob for the variance and the second for the mean; Caffe has the mean first")
def swaps_mean_and_variance(call: Call) -> Outputs:
    mean, variance = stored(call)
    return with_stored(call, variance, mean)


@mistake("forward", "it takes 1 for the variance, as it does if that was never loaded; Caffe uses the second blob")
def variance_of_one(call: Call) -> Outputs:
    mean, variance = stored(call)
    return with_stored(call, mean, np.ones_like(variance))


@mistake("forward", "it takes 0 for the mean, as it does if that was never loaded; Caffe uses the first blob")
def mean_of_zero(call: Call) -> Outputs:
    mean, variance = stored(call)
    return with_stored(call, np.zeros_like(mean), variance)


@mistake("forward", "it divides by the variance; Caffe divides by its root")
def takes_no_root(call: Call) -> Outputs:
    mean, variance = stored(call)
    return with_stored(call, mean, (variance + layer_of(call).eps) ** 2, eps=0)


@mistake("batch-statistics", "it normalises by the unbiased variance; Caffe uses the biased one")
def unbiased_variance(call: Call) -> Outputs:
    layer = layer_of(call)
    return normalized(
        call, layer.folded, lambda v: np.sqrt(v * layer.correction + layer.eps), lambda v: layer.correction
    )


@mistake("batch-statistics", "it normalises each item on its own; Caffe's statistics span the batch")
def each_item_alone(call: Call) -> Outputs:
    layer = layer_of(call)
    return normalized(call, (1, -1, layer.folded[2]), lambda variance: np.sqrt(variance + layer.eps))


@mistake("any-rank", "it takes the last axis for the channels; Caffe takes axis 1")
def channels_on_the_last_axis(call: Call) -> Outputs:
    swapped = {0: lambda values: values.swapaxes(1, -1)}
    return variation(call, bottoms=swapped, tops=swapped)


@mistake("moving-sums", "it leaves the blobs as they were; Caffe adds the batch's statistics to them")
def leaves_the_blobs(call: Call) -> Outputs:
    return replace(golden(call), blobs=call.blobs)


@mistake("unbiased-variance", "it stores the biased variance; Caffe multiplies it by count / (count - 1)")
def stores_the_biased_variance(call: Call) -> Outputs:
    return golden_as(call, correction=1)


@mistake("fraction", "it keeps 0.999 of the old blobs; Caffe keeps the layer's moving_average_fraction")
def ignores_the_fraction(call: Call) -> Outputs:
    return variation(call, setting("batch_norm_param", moving_average_fraction=None))


@mistake("moving-sums", "it keeps {number:g} times the old blobs; Caffe keeps moving_average_fraction", fit_fraction)
def another_fraction(call: Call, fraction: float) -> Outputs:
    return golden_as(call, fraction=fraction)


@mistake("moving-sums", "it adds 1 - fraction times the new statistics to the blobs; Caffe adds them whole")
def averages_the_blobs(call: Call) -> Outputs:
    fraction = layer_of(call).fraction
    return with_update(call, lambda old, new: fraction * old + (1 - fraction) * new)


@mistake(
    "moving-sums", "it keeps moving averages with a fixed momentum; Caffe keeps sums: blob = fraction * blob + new"
)
def fixed_momentum(call: Call) -> Outputs:
    return with_moving_averages(call)


@mistake("moving-sums", "it keeps moving averages, of the biased variance; Caffe keeps sums, of the unbiased one")
def fixed_momentum_and_biased_variance(call: Call) -> Outputs:
    return with_moving_averages(call, correction=1)


@mistake("batch-gradient", "its gradient takes the batch's mean and variance for constants; Caffe's goes through them")
def constant_statistics(call: Call) -> Outputs:
    layer, diff = layer_of(call), diff_of(call)
    _, variance = centred(call, layer.folded)
    return with_gradients(call, [(diff.reshape(layer.folded) / np.sqrt(variance + layer.eps)).reshape(diff.shape)])


@mistake("backward", "its gradient has the terms for batch statistics; with stored ones, Caffe only divides the diff")
def batch_gradient_for_stored(call: Call) -> Outputs:
    layer, diff = layer_of(call), diff_of(call)
    only_if(layer.use_global_stats)
    top, deviation = golden(call.without_backward()).tops[0], np.sqrt(stored(call)[1] + layer.eps)
    gradient = normalization_gradient(top.reshape(layer.folded), diff.reshape(layer.folded), deviation[:, None])
    return with_gradients(call, [gradient.reshape(diff.shape)])
