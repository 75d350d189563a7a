"""The known mistakes of a pixel shuffle. Those of BVLC's Reshape apply as well."""

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, layer_of, only_if
from conformance_numpy.mistakes.answers import only_backward
from conformance_numpy.mistakes.moves import interleaved, moving, variation

mistake = Mistakes("Reshape", "synopsys_reshape")


@mistake(
    "channel-order",
    "it takes a block from channels that lie apart, as depth_to_space and the mode DCR do; Caffe takes adjacent ones",
)
def depth_first(call: Call) -> Outputs:
    cells = layer_of(call).factor ** 2
    return variation(call, bottoms={0: lambda x: interleaved(x, 1, x.shape[1] // cells)})


@mistake("forward", "it only reshapes; with a pixelshuffler Caffe spreads the channels over blocks of pixels")
def only_reshapes(call: Call) -> Outputs:
    only_if(layer_of(call).factor > 1)
    return moving(call, lambda x: x.reshape(call.definition.top_shapes[0]))


@mistake("forward", "it fills each block by columns; Caffe fills it by rows")
def transposes_the_blocks(call: Call) -> Outputs:
    r = layer_of(call).factor
    only_if(r > 1)
    items, channels = call.bottoms[0].shape[:2]
    blocks = (items, channels // r**2, r, r, -1)
    return variation(call, bottoms={0: lambda x: x.reshape(blocks).swapaxes(2, 3).reshape(x.shape)})


@mistake("forward", "it lays whole planes side by side; Caffe interleaves their pixels")
def tiles_the_planes(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.factor > 1)
    tiles = (-1, layer.factor, layer.factor, *layer.shapes[0][2:4])
    return moving(call, lambda x: x.reshape(tiles).swapaxes(2, 3).reshape(layer.top_shapes[0]))


@mistake("backward", "it only reshapes the diff; with a pixelshuffler Caffe moves it back to the channels")
def only_reshapes_the_diff(call: Call) -> Outputs:
    return only_backward(call, only_reshapes)
