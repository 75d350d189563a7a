"""The known mistakes of Axpy."""

import math
from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, golden, golden_with, only_if
from conformance_numpy.mistakes.answers import gradients_of, with_gradients
from conformance_numpy.mistakes.moves import variation

mistake = Mistakes("Axpy", "axpy")


@mistake("forward", "it scales the third bottom and adds the second; Caffe scales the second and adds the third")
def swaps_x_and_y(call: Call) -> Outputs:
    a, x, y = call.bottoms
    answer = golden_with(call, bottoms=[a, y, x])
    diffs = answer.bottom_diffs
    return replace(answer, bottom_diffs=diffs and [diffs[0], diffs[2], diffs[1]])


@mistake("forward", "it leaves out the third bottom, as a Scale would; Caffe adds it")
def only_scales(call: Call) -> Outputs:
    return variation(call, bottoms={2: np.zeros_like})


@mistake("forward", "it computes a * (x + y); Caffe computes a * x + y")
def scales_the_sum(call: Call) -> Outputs:
    a, x, y = call.bottoms
    answer = golden_with(call, bottoms=[a, x + y, np.zeros_like(y)])
    diffs = answer.bottom_diffs
    return replace(answer, bottom_diffs=diffs and [diffs[0], diffs[1], diffs[1]])


@mistake("per-item", "it scales every item by the factors of the first; in Caffe each item has its own")
def shares_the_factors(call: Call) -> Outputs:
    return variation(call, bottoms={0: lambda a: np.broadcast_to(a[:1], a.shape)})


@mistake("matrix-of-factors", "it aligns the factors with the last two axes; Caffe aligns them with the first two")
def broadcasts_from_the_end(call: Call) -> Outputs:
    a, x, y = call.bottoms
    only_if(x.ndim > 2 and all(size in (1, other) for size, other in zip(a.shape, x.shape[-2:])))
    return Outputs([a * x + y])


def with_factor_diff(call: Call, diff: Array) -> Outputs:
    return with_gradients(call, [diff, *gradients_of(call, golden(call))[1:]])


@mistake("backward", "it gives the factors no gradient; Caffe gives each the sum of diff * x over its plane")
def factors_are_constant(call: Call) -> Outputs:
    return with_factor_diff(call, np.zeros_like(call.bottoms[0]))


@mistake("backward", "a factor's gradient is the mean over its plane; Caffe's is the sum")
def averages_the_plane(call: Call) -> Outputs:
    return with_factor_diff(call, gradients_of(call, golden(call))[0] / math.prod(call.bottoms[1].shape[2:]))
