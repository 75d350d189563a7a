"""The known mistakes of ConvolutionDepthwise, besides those of Convolution."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes
from conformance_numpy.mistakes.moves import read_as, variation

mistake = Mistakes("ConvolutionDepthwise", "convolution_depthwise")


@mistake("forward", "it reads the weights as (height, width, channels); Caffe stores (channels, 1, height, width)")
def reads_the_channels_last(call: Call) -> Outputs:
    return variation(call, blobs={0: lambda weights: read_as(weights, (2, 3, 0, 1))})


@mistake("forward", "it applies the first filter to every channel; in Caffe each channel has its own")
def shares_the_first_filter(call: Call) -> Outputs:
    return variation(call, blobs={0: lambda weights: np.broadcast_to(weights[:1], weights.shape)})
