"""The known mistakes of ShuffleChannel."""

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, golden_as, layer_of, only_if
from conformance_numpy.mistakes.answers import only_backward
from conformance_numpy.mistakes.moves import moving, reshaped

mistake = Mistakes("ShuffleChannel", "shuffle_channel")


@mistake("direction", "it takes group for the size of a group, and so unshuffles; in Caffe it is the number of groups")
def group_is_a_size(call: Call) -> Outputs:
    return golden_as(call, group=call.bottoms[0].shape[1] // layer_of(call).group)


@mistake("forward", "it leaves the channels in their order; Caffe takes one from each group in turn")
def does_not_shuffle(call: Call) -> Outputs:
    return golden_as(call, group=1)


@mistake("forward", "it always shuffles two groups, as ShuffleNet V2 does; Caffe reads shuffle_channel_param.group")
def always_two_groups(call: Call) -> Outputs:
    only_if(layer_of(call).group > 2 and call.bottoms[0].shape[1] % 2 == 0)
    return golden_as(call, group=2)


@mistake("forward", "it transposes single values, as if the channels came last; Caffe moves whole planes")
def shuffles_values(call: Call) -> Outputs:
    layer = layer_of(call)
    items, channels = layer.shapes[0][:2]
    matrices = (items, -1, layer.group, channels // layer.group)
    return moving(call, lambda x: x.reshape(matrices).swapaxes(2, 3).reshape(layer.top_shapes[0]))


@mistake("default-group", "it shuffles two groups by default; Caffe's default is one group, which changes nothing")
def two_groups_by_default(call: Call) -> Outputs:
    only_if(call.bottoms[0].shape[1] % 2 == 0)
    return golden_as(call, group=2)


@mistake("four-axes", "its top has the shape of the bottom; Caffe's always has four axes")
def keeps_the_shape(call: Call) -> Outputs:
    return reshaped(call, call.bottoms[0].shape)


@mistake("backward", "it shuffles the diff as it does the bottom; Caffe applies the inverse shuffle")
def shuffles_the_diff_again(call: Call) -> Outputs:
    return only_backward(call, group_is_a_size)
