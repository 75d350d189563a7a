"""The known mistakes of PSPNet's BN."""

from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_forks.pspnet.pspnet_bn.golden import batch_statistics
from conformance_numpy.mistakes import Mistakes, golden, golden_as, golden_with, layer_of, only_if, setting
from conformance_numpy.mistakes.answers import gradients_of, with_gradients
from conformance_numpy.mistakes.fitting import usual

mistake = Mistakes("BN", "pspnet_bn")


def with_stored(call: Call, mean: Array, variance: Array) -> Outputs:
    """The layer on other stored statistics."""
    only_if(not layer_of(call).updates_blobs)
    return golden_with(call, blobs=[*call.blobs[:2], mean, variance])


def statistics_of(call: Call) -> tuple[Array, Array]:
    return batch_statistics(call.bottoms[0].reshape(layer_of(call).image_shape))


@mistake(
    "eps",
    "it uses an eps of {number:g}; Caffe uses the layer's, which is 1e-5 by default",
    fit=usual(1e-3, 1e-5, 2e-5, 1e-4, 1e-6, 1e-9, 0.0),
)
def another_eps(call: Call, eps: float) -> Outputs:
    return golden_as(call, eps=eps)


@mistake("eps", "it adds eps to the deviation; Caffe adds it to the variance, inside the root")
def eps_outside_the_root(call: Call) -> Outputs:
    eps = layer_of(call).eps
    return with_stored(call, call.blobs[2], np.square(np.sqrt(call.blobs[3]) + eps) - eps)


@mistake("forward", "it takes the fourth blob for 1 / deviation, as early forms of this layer did; it is the variance")
def inverse_deviation(call: Call) -> Outputs:
    return with_stored(call, call.blobs[2], 1 / np.square(call.blobs[3]) - layer_of(call).eps)


@mistake("forward", "it reads the blobs as mean, variance, slope and bias; Caffe has the slope and the bias first")
def statistics_first(call: Call) -> Outputs:
    only_if(not layer_of(call).updates_blobs)
    return golden_with(call, blobs=[*call.blobs[2:], *call.blobs[:2]], top_diffs=None)


@mistake("forward", "it only scales and shifts, as SegNet's BN does; this BN first normalises by its last two blobs")
def only_scales_and_shifts(call: Call) -> Outputs:
    return with_stored(call, np.zeros_like(call.blobs[2]), np.ones_like(call.blobs[3]) - layer_of(call).eps)


@mistake("forward", "it only normalises, as BatchNorm does; this BN also applies its slope and its bias")
def only_normalises(call: Call) -> Outputs:
    slope, bias, *statistics = call.blobs
    return golden_with(call, blobs=[np.ones_like(slope), np.zeros_like(bias), *statistics])


@mistake("forward", "it normalises by the batch's statistics; in the phase TEST Caffe uses the stored ones")
def batch_statistics_in_test(call: Call) -> Outputs:
    only_if(layer_of(call).phase == "TEST")
    return with_stored(call.without_backward(), *statistics_of(call))


@mistake("frozen", "it normalises by the batch's statistics; a frozen layer uses the stored ones in TRAIN too")
def ignores_frozen(call: Call) -> Outputs:
    return with_stored(call.without_backward(), *statistics_of(call))


@mistake("batch-statistics", "it normalises by the stored statistics; in TRAIN Caffe uses the batch's unless frozen")
def always_frozen(call: Call) -> Outputs:
    return replace(golden_with(call, setting("bn_param", frozen=True), top_diffs=None), blobs=call.blobs)


@mistake("moving-averages", "it weights the batch by momentum, as PyTorch does; Caffe weights the stored value by it")
def opposite_momentum(call: Call) -> Outputs:
    return golden_as(call, momentum=1 - layer_of(call).momentum)


@mistake("moving-averages", "it stores the unbiased variance, as PyTorch does; this BN stores the biased one")
def unbiased_variance(call: Call) -> Outputs:
    layer, answer = layer_of(call), golden(call)
    count = call.bottoms[0].size // layer.image_shape[1]
    only_if(count > 1)
    *others, variance = answer.blobs or ()
    return replace(answer, blobs=[*others, variance + (1 - layer.momentum) * statistics_of(call)[1] / (count - 1)])


def with_constant_statistics(call: Call, mean: Array, variance: Array) -> Outputs:
    """Caffe's answer with the bottom's diff of a frozen layer that has these statistics."""
    frozen = golden_with(call, setting("bn_param", frozen=True), blobs=[*call.blobs[:2], mean, variance])
    return with_gradients(call, [*gradients_of(call, frozen), *gradients_of(call, golden(call))[1:]])


@mistake("batch-gradient", "its gradient treats the batch's statistics as constants; Caffe's goes through them")
def detaches_the_statistics(call: Call) -> Outputs:
    return with_constant_statistics(call, *statistics_of(call))


@mistake("gradient-in-test", "it gives the true derivative; unless frozen, Caffe uses the formula of TRAIN in TEST too")
def true_derivative_in_test(call: Call) -> Outputs:
    return with_constant_statistics(call, *call.blobs[2:])
