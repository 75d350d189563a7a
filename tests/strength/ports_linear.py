"""Ports of InnerProduct, Scale, Bias, Embed and Parameter."""

from dataclasses import replace

import numpy as np

from conformance.backends.registry import golden
from conformance_numpy.mistakes import golden_with
from strength import faithful, wrong


@wrong("InnerProduct", "inner_product.transpose")
def transpose_dropped(call, bottom, weights, *bias):
    layer = call.definition
    top = bottom.reshape(layer.rows, -1) @ weights.reshape(layer.num_output, -1).T + sum(bias)
    return top.reshape(layer.top_shapes[0])


@wrong("InnerProduct", "inner_product.flatten")
def flattens_channels_last(call, bottom, *_):
    return golden_with(call, bottoms=[np.moveaxis(bottom, call.definition.axis, -1).reshape(bottom.shape)]).tops


@wrong("InnerProduct", "inner_product.axis")
def always_a_matrix(call, *_):
    return golden(call).tops[0].reshape(-1, call.definition.num_output)


@faithful("InnerProduct")
def running_sum(call, bottom, weights, *bias):
    layer = call.definition
    products = bottom.reshape(layer.rows, -1, 1) * (weights if layer.transpose else weights.T)
    return (products.cumsum(1)[:, -1] + sum(bias)).reshape(layer.top_shapes[0])


@wrong("Scale", "scale.alignment")
def numpy_broadcasting(call, bottom, factor, *bias):
    return bottom * factor + sum(bias)


@wrong("Scale", "scale.bias")
def bias_before_the_product(call, bottom, factor, *bias):
    aligned = call.definition.aligned
    return (bottom + sum(each.reshape(aligned) for each in bias)) * factor.reshape(aligned)


@wrong("Scale", "scale.second-bottom")
def no_gradient_for_the_second_bottom(call, *_):
    answer = golden(call)
    return replace(answer, bottom_diffs=[answer.bottom_diffs[0], *map(np.zeros_like, call.bottoms[1:])])


@faithful("Scale")
def fused_multiply_add(call, bottom, *operands):
    factor, *bias = (operand.reshape(call.definition.aligned).astype(np.float64) for operand in operands)
    return np.asarray(bottom * factor + sum(bias), np.float32)


@wrong("Bias", "bias.alignment")
def lines_up_the_last_axes(call, bottom, bias):
    return bottom + bias


@wrong("Bias", "bias.summed-gradient")
def gradient_averaged(call, bottom, bias):
    gradient = call.top_diffs[0].mean(tuple(call.definition.other_axes))
    return call.definition.outputs(golden(call).tops, [call.top_diffs[0], gradient])


@wrong("Bias", "bias.exact-shape", rejects=False)
def unit_axes_broadcast(call, bottom, *rest):
    if len(call.bottoms) == 2 and rest[0].ndim:
        shape = bottom.shape[call.layer.bias_param.axis :][: rest[0].ndim]
        return golden_with(call, bottoms=[bottom, np.broadcast_to(rest[0], shape)])
    return golden(call)


@wrong("Embed", "embed.bias")
def without_bias(call, indices, weights, *_):
    return weights[indices.astype(int)]


@wrong("Embed", "embed.truncation")
def rounds_indices(call, indices, weights, *bias):
    return weights[np.rint(indices).astype(int)] + sum(bias)


@wrong("Embed", "embed.repeated-indices")
def buffered_scatter(call, indices, weights, *_):
    answer, gradient = golden(call), np.zeros_like(weights)
    gradient[indices.astype(int)] += call.top_diffs[0]
    return replace(answer, blob_diffs=[gradient, *answer.blob_diffs[1:]])


@wrong("Parameter", "parameter.backward")
def a_constant(call, blob):
    return call.definition.outputs([blob], [np.zeros_like(blob)])


@wrong("Parameter", "parameter.scalar")
def at_least_one_axis(call, blob):
    return np.atleast_1d(blob)
