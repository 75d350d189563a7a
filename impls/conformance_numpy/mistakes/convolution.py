"""The known mistakes of Convolution."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, layer_of, only_if
from conformance_numpy.mistakes._sliding import add_filter_mistakes, add_padding_mistakes, add_size_mistakes
from conformance_numpy.mistakes.moves import every, variation

mistake = Mistakes("Convolution", "convolution")
add_filter_mistakes(mistake, "outputs, channels")
add_size_mistakes(mistake)
add_padding_mistakes(mistake)


@mistake("forward", "it takes the three channels in reverse order, as RGB for BGR; Caffe takes them as they come")
def reverses_the_channels(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.channels == 3)
    return variation(call, bottoms=every(call, lambda x: np.flip(x, layer.axis)))
