"""The known mistakes of InnerProduct."""

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, layer_of, only_if
from conformance_numpy.mistakes.answers import with_averaged_blob_diffs, with_blob_diffs
from conformance_numpy.mistakes.moves import channels_last, read_as, reshaped, variation

mistake = Mistakes("InnerProduct", "inner_product")


def by_columns(matrix: Array) -> Array:
    return read_as(matrix, [1, 0])


@mistake("weight-layout", "it reads the weights as (inputs, outputs); without transpose, Caffe's are (outputs, inputs)")
def transposes_the_weights(call: Call) -> Outputs:
    return variation(call, blobs={0: by_columns})


@mistake("transpose", "it reads the weights as (outputs, inputs); with transpose, Caffe's are (inputs, outputs)")
def ignores_transpose(call: Call) -> Outputs:
    return variation(call, blobs={0: by_columns})


@mistake("flatten", "it flattens the bottom with the channels last; Caffe has them before the height and the width")
def flattens_channels_last(call: Call) -> Outputs:
    return variation(call, bottoms={0: lambda x: channels_last(x, layer_of(call).axis)})


@mistake("flatten", "it flattens each plane column by column; Caffe goes row by row")
def flattens_by_column(call: Call) -> Outputs:
    only_if(call.bottoms[0].ndim == layer_of(call).axis + 3)
    return variation(call, bottoms={0: lambda x: x.swapaxes(-1, -2)})


@mistake("bias", "it adds no bias; Caffe adds the second blob unless bias_term is false")
def no_bias(call: Call) -> Outputs:
    return variation(call, blobs={1: np.zeros_like})


@mistake("axis", "its top is always a matrix; Caffe keeps the axes before axis as they are")
def always_a_matrix(call: Call) -> Outputs:
    return reshaped(call, [-1, layer_of(call).num_output])


@mistake("flatten", "its top keeps the flattened axes with a size of 1; Caffe's ends with the outputs")
def keeps_unit_axes(call: Call) -> Outputs:
    shape = call.definition.top_shapes[0]
    return reshaped(call, shape + (1,) * (call.bottoms[0].ndim - len(shape)))


@mistake("batch-gradients", "it averages the blobs' gradients over the batch; Caffe sums them")
def averages_over_the_batch(call: Call) -> Outputs:
    return with_averaged_blob_diffs(call, layer_of(call).rows)


@mistake("backward", "its weights' gradient is transposed; Caffe's is laid out as the weights are")
def transposes_the_weight_gradient(call: Call) -> Outputs:
    return with_blob_diffs(call, lambda weights, *bias: [weights.T.reshape(weights.shape), *bias])
