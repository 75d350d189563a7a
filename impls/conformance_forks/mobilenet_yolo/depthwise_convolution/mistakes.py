"""The known mistakes of DepthwiseConvolution, besides those of Convolution. The fork's own GPU kernel makes both."""

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, layer_of, only_if, setting
from conformance_numpy.mistakes.moves import every, variation

mistake = Mistakes("DepthwiseConvolution", "depthwise_convolution")


@mistake("stated-group", "it filters each channel on its own, as the fork does on a GPU; on the CPU `group` decides")
def always_depthwise(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.num_output == layer.channels != layer.group)

    def first_filters(weight: Array) -> Array:
        return np.reshape(weight, (-1, 1, *weight.shape[2:]))[: layer.channels]

    return variation(call, setting("convolution_param", group=layer.channels), blobs={0: first_filters})


@mistake("convolution.dilation", "it dilates only for the top's size, as the fork does on a GPU; the CPU dilates taps")
def dilates_only_the_shape(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(max(layer.dilation) > 1)
    corner = tuple(map(slice, layer.top_shapes[0]))
    return variation(call, setting("convolution_param", dilation=None), tops=every(call, lambda top: top[corner]))
