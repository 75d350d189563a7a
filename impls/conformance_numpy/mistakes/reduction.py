"""The known mistakes of Reduction."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, golden_as, golden_with, layer_of, only_if, setting
from conformance_numpy.mistakes.answers import only_backward
from conformance_numpy.mistakes.moves import reshaped, variation

mistake = Mistakes("Reduction", "reduction")


def finished(
    call: Call, operation: str, function: Callable[[Array], Array], slope: Callable[[Array], Array]
) -> Outputs:
    """The layer's coeff times a function of another operation's result. `slope` is that function's derivative."""
    edit, coeff = setting("reduction_param", operation=operation, coeff=1), layer_of(call).coeff
    sums = golden_with(call, edit, top_diffs=None).tops[0]
    diffs = call.top_diffs and [np.asarray(coeff * slope(sums) * call.top_diffs[0])]
    return replace(golden_with(call, edit, top_diffs=diffs), tops=[np.asarray(coeff * function(sums))])


@mistake("later-axes", "it reduces only the one axis; Caffe reduces all later axes too")
def one_axis_only(call: Call) -> Outputs:
    last = {0: lambda x: np.moveaxis(x, layer_of(call).axis, -1)}
    return variation(call, setting("reduction_param", axis=-1), bottoms=last)


@mistake("forward", "it keeps the reduced axes with a size of 1; Caffe drops them")
def keeps_the_axes(call: Call) -> Outputs:
    shape = call.definition.top_shapes[0]
    return reshaped(call, shape + (1,) * (call.bottoms[0].ndim - len(shape)))


@mistake("axis", "it reduces all the axes; Caffe keeps those before axis")
def ignores_axis(call: Call) -> Outputs:
    return variation(call, setting("reduction_param", axis=None))


@mistake("forward", "its axis defaults to 1; Caffe's defaults to 0")
def axis_1_by_default(call: Call) -> Outputs:
    only_if(not call.layer.reduction_param.HasField("axis"))
    return variation(call, setting("reduction_param", axis=1))


@mistake("coeff", "it ignores coeff; Caffe multiplies the result by it")
def ignores_coeff(call: Call) -> Outputs:
    return variation(call, setting("reduction_param", coeff=None))


@mistake("coeff", "its gradient leaves coeff out; Caffe multiplies the gradient by it too")
def no_coeff_in_backward(call: Call) -> Outputs:
    return only_backward(call, ignores_coeff)


@mistake("mean", "it takes the sum; with MEAN, Caffe divides that by the number of values")
def sum_for_mean(call: Call) -> Outputs:
    return variation(call, setting("reduction_param", operation="SUM"))


@mistake("mean", "it divides by the size of the first reduced axis; Caffe divides by the number of reduced values")
def mean_over_one_axis(call: Call) -> Outputs:
    layer = layer_of(call)
    return golden_as(call, factor=layer.coeff / layer.shapes[0][layer.axis])


@mistake("mean", "its gradient is that of the sum; with MEAN, Caffe divides it by the number of values")
def undivided_gradient(call: Call) -> Outputs:
    return only_backward(call, sum_for_mean)


@mistake("forward", "it divides by the number of values; Caffe does so only for MEAN")
def mean_for_sum(call: Call) -> Outputs:
    return golden_as(call, factor=layer_of(call).coeff / layer_of(call).count)


@mistake("backward", "it divides the gradient by the number of values; Caffe does so only for MEAN")
def divided_gradient(call: Call) -> Outputs:
    return only_backward(call, mean_for_sum)


@mistake("sumsq", "it halves the sum of squares; Caffe does not")
def halves_the_squares(call: Call) -> Outputs:
    return golden_as(call, factor=layer_of(call).coeff / 2)


@mistake("sumsq", "it takes the root of the sum of squares; Caffe does not")
def root_of_the_squares(call: Call) -> Outputs:
    return finished(call, "SUMSQ", np.sqrt, lambda sums: 0.5 / np.sqrt(sums))


@mistake("asum", "it takes the absolute value of the sum; Caffe sums the absolute values")
def absolute_sum(call: Call) -> Outputs:
    return finished(call, "SUM", np.abs, np.sign)


@mistake("asum-at-zero", "its gradient takes 0 for positive; Caffe's is 0 there")
def zero_is_positive(call: Call) -> Outputs:
    x = call.bottoms[0]
    return only_backward(call, lambda call: golden_with(call, bottoms=[np.where(x == 0, 1, x)]))


@mistake("asum-at-zero", "its gradient takes 0 for negative; Caffe's is 0 there")
def zero_is_negative(call: Call) -> Outputs:
    x = call.bottoms[0]
    return only_backward(call, lambda call: golden_with(call, bottoms=[np.where(x == 0, -1, x)]))
