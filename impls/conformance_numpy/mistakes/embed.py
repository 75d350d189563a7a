"""The known mistakes of Embed."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, diff_of, golden_with, layer_of
from conformance_numpy.mistakes.answers import only_backward, with_blob_diffs
from conformance_numpy.mistakes.moves import read_as, reshaped, variation

mistake = Mistakes("Embed", "embed")


@mistake("bias", "it adds no bias; Caffe adds the second blob unless bias_term is false")
def no_bias(call: Call) -> Outputs:
    return variation(call, blobs={1: np.zeros_like})


@mistake("forward", "it reads the weights as (num_output, input_dim); Caffe's are (input_dim, num_output)")
def transposes_the_weights(call: Call) -> Outputs:
    return variation(call, blobs={0: lambda weights: read_as(weights, [1, 0])})


@mistake("truncation", "it rounds the indices to the nearest integer; Caffe truncates them")
def rounds_the_indices(call: Call) -> Outputs:
    return golden_with(call, bottoms=[np.asarray(np.rint(call.bottoms[0]))])


@mistake("forward", "it counts the indices from 1; Caffe counts them from 0")
def counts_from_one(call: Call) -> Outputs:
    return variation(call, blobs={0: lambda weights: np.roll(weights, 1, axis=0)})


@mistake("forward", "it takes the index 0 for padding, with a row of zeros; Caffe reads that row like any other")
def zero_is_padding(call: Call) -> Outputs:
    return variation(call, blobs={0: lambda weights: np.pad(weights[1:], [(1, 0), (0, 0)])})


@mistake("appended-axis", "it flattens the indices into one axis; Caffe keeps all their axes")
def flattens_the_indices(call: Call) -> Outputs:
    return reshaped(call, [-1, layer_of(call).num_output])


@mistake("appended-axis", "it drops the indices' axes of size 1; Caffe keeps them")
def squeezes_the_indices(call: Call) -> Outputs:
    return variation(call, bottoms={0: np.squeeze})


@mistake("repeated-indices", "a row that is picked several times keeps only the last diff; Caffe sums them")
def assigns_the_diffs(call: Call) -> Outputs:
    layer, gradient = layer_of(call), np.zeros_like(call.blobs[0])
    gradient[layer.rows(call.bottoms[0])] = diff_of(call).reshape(-1, layer.num_output)
    return with_blob_diffs(call, lambda weights, *bias: [gradient, *bias])


@mistake("repeated-indices", "it averages the diffs of a row that is picked several times; Caffe sums them")
def averages_the_diffs(call: Call) -> Outputs:
    layer = layer_of(call)
    uses = np.bincount(layer.rows(call.bottoms[0]), minlength=layer.input_dim).astype(np.float32)
    return with_blob_diffs(call, lambda weights, *bias: [weights / np.maximum(uses, 1)[:, None], *bias])


@mistake("backward", "it gives row 0 no gradient, as if it were padding; Caffe treats it like any other row")
def no_gradient_for_row_zero(call: Call) -> Outputs:
    return only_backward(call, zero_is_padding)
