"""The known mistakes of SegNet's BN."""

from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance_forks.pspnet.pspnet_bn.golden import batch_statistics
from conformance_numpy.mistakes import Mistakes, diff_of, golden, golden_as, layer_of, only_if
from conformance_numpy.mistakes.answers import gradients_of, with_gradients
from conformance_numpy.mistakes.fitting import usual
from conformance_numpy.mistakes.moves import reshaped, variation

mistake = Mistakes("BN", "segnet_bn")


@mistake("forward", "it normalises by the batch's statistics; with bn_mode INFERENCE, Caffe only scales and shifts")
def always_normalises(call: Call) -> Outputs:
    return golden_as(call, normalizes=True)


@mistake("forward", "it leaves the shift out; Caffe adds the second blob")
def ignores_the_shift(call: Call) -> Outputs:
    return variation(call, blobs={1: np.zeros_like})


@mistake("learn", "it only scales and shifts; unless bn_mode is INFERENCE, Caffe normalises first, in either phase")
def never_normalises(call: Call) -> Outputs:
    only_if(call.top_count == 1)
    return golden_as(call, normalizes=False)


@mistake(
    "eps", "it adds an eps of {number:g} to the variance; Caffe adds 1e-9", fit=usual(1e-5, 1e-3, 2e-5, 1e-4, 1e-6)
)
def another_eps(call: Call, eps: float) -> Outputs:
    return golden_as(call, eps=eps)


@mistake("statistics", "its third top is the deviation; Caffe's is the variance")
def gives_the_deviation(call: Call) -> Outputs:
    only_if(call.top_count == 3)
    answer = golden(call)
    return replace(answer, tops=[*answer.tops[:2], np.sqrt(answer.tops[2] + layer_of(call).eps)])


@mistake("fewer-axes", "its top has the bottom's shape; Caffe's always has four axes")
def keeps_the_shape(call: Call) -> Outputs:
    return reshaped(call, call.bottoms[0].shape)


@mistake("batch-gradient", "its gradient treats the batch's statistics as constants; Caffe's goes through them")
def detaches_the_statistics(call: Call) -> Outputs:
    layer, bottom = layer_of(call), call.bottoms[0]
    _, variance = batch_statistics(bottom.reshape(layer.image_shape))
    gradient = diff_of(call) * call.blobs[0] / np.sqrt(variance + layer.eps)
    return with_gradients(call, [gradient.reshape(bottom.shape), *gradients_of(call, golden(call))[1:]])
