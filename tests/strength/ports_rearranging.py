"""Ports of the layers that rearrange values."""

from dataclasses import replace

import numpy as np

from conformance import Outputs
from conformance_numpy.mistakes import golden_with
from strength import faithful, wrong


def with_gradients(call, gradients):
    """The golden's tops, and as bottom diffs what a function makes of the top diffs."""
    return replace(golden_with(call), bottom_diffs=call.top_diffs and gradients(*call.top_diffs))


def forward_with(call, edit):
    return golden_with(call, edit, top_diffs=None)


def channels_last(bottom):
    return np.moveaxis(bottom, 1, -1) if bottom.ndim > 2 else bottom


@wrong("Concat", "concat.concat-dim")
def ignores_concat_dim(call, *bottoms):
    return np.concatenate(bottoms, call.layer.concat_param.axis)


@wrong("Concat", "concat.concat-dim")
def takes_concat_dim_0_as_absent(call, *bottoms):
    param = call.layer.concat_param
    return np.concatenate(bottoms, param.concat_dim if param.concat_dim not in (0, 1) else param.axis)


@wrong("Concat", "concat.many-bottoms")
def joins_two(call, *bottoms):
    return np.concatenate(bottoms[:2], call.definition.axis)


@wrong("Concat", "concat.unequal-sizes")
def cuts_the_diff_evenly(call, *bottoms):
    return with_gradients(call, lambda diff: np.array_split(diff, len(bottoms), call.definition.axis))


@faithful("Concat", precision="float64")
def joins_with_the_axis_in_front(call, *bottoms):
    axis = call.definition.axis
    return np.array([row for x in bottoms for row in x.swapaxes(0, axis)], np.float64).swapaxes(0, axis)


def window(call, bottom, offsets):
    return bottom[tuple(slice(at, at + size) for at, size in zip(offsets, call.definition.top_shapes[0]))]


@wrong("Crop", "crop.forward")
def crops_the_centre(call, bottom, reference):
    layer = call.definition
    centre = [(size - kept) // 2 for size, kept in zip(bottom.shape, layer.top_shapes[0])]
    return window(call, bottom, layer.offsets if call.layer.crop_param.offset else centre)


@wrong("Crop", "crop.one-offset")
def pads_the_offsets_with_zeros(call, bottom, reference):
    return window(call, bottom, [0] * call.definition.axis + list(call.layer.crop_param.offset) + [0] * bottom.ndim)


@wrong("Crop", "crop.offset-per-axis")
def reads_x_before_y(call, bottom, reference):
    axis, offsets = call.definition.axis, call.definition.offsets
    return window(call, bottom, offsets[:axis] + offsets[axis:][::-1])


@wrong("Crop", "crop.leading-axes")
def takes_the_whole_shape_of_the_reference(call, bottom, reference):
    return bottom[tuple(slice(at, at + size) for at, size in zip(call.definition.offsets, reference.shape))]


@wrong("Flatten", "flatten.forward")
def flattens_channels_last(call, bottom):
    return channels_last(bottom).reshape(call.definition.top_shapes[0])


@wrong("Flatten", "flatten.end-axis")
def ignores_end_axis(call, bottom):
    return forward_with(call, lambda layer: layer.flatten_param.ClearField("end_axis"))


@wrong("Flatten", "flatten.axis")
def flattens_to_a_row_at_axis_0(call, bottom):
    shape = call.definition.top_shapes[0]
    return bottom.reshape(shape if len(shape) > 1 else (1, -1))


@wrong("Reshape", "reshape.negative-axis")
def adds_only_the_rank(call, bottom):
    def edit(layer):
        layer.reshape_param.axis -= layer.reshape_param.axis < 0

    return forward_with(call, edit)


@wrong("Reshape", "reshape.num-axes")
def ignores_num_axes(call, bottom):
    return forward_with(call, lambda layer: layer.reshape_param.ClearField("num_axes"))


@wrong("Reshape", "reshape.copy")
def passes_0_on(call, bottom):
    layer = call.definition
    return bottom.reshape((*bottom.shape[: layer.start], *layer.dims, *bottom.shape[layer.stop :]))


@wrong("Split", "split.backward")
def averages_the_diffs(call, bottom):
    return with_gradients(call, lambda *diffs: [np.mean(diffs, 0)])


@wrong("Split", "split.many-tops")
def adds_two_diffs(call, bottom):
    return with_gradients(call, lambda *diffs: [np.sum(diffs[:2], 0)])


@faithful("Split")
def adds_from_the_last(call, bottom):
    return with_gradients(call, lambda *diffs: [np.sum(diffs[::-1], 0)])


@wrong("Slice", "slice.points")
def ignores_the_points(call, bottom):
    return np.array_split(bottom, call.top_count, call.definition.axis)


@wrong("Slice", "slice.positions")
def reads_points_as_sizes(call, bottom):
    layer = call.definition
    return np.split(bottom, np.cumsum(layer.points) if layer.points else call.top_count, layer.axis)


@wrong("Slice", "slice.slice-dim")
def ignores_slice_dim(call, bottom):
    return forward_with(call, lambda layer: layer.slice_param.ClearField("slice_dim"))


@wrong("Slice", "slice.forward")
def deals_the_channels_out(call, bottom):
    layer, tops = call.definition, call.top_count
    if layer.points:
        return golden_with(call)
    return [bottom.take(range(i, bottom.shape[layer.axis], tops), layer.axis) for i in range(tops)]


@wrong("Tile", "tile.blocks")
def repeats_each_value(call, bottom):
    return bottom.repeat(call.definition.tiles, call.definition.axis)


@wrong("Tile", "tile.backward")
def keeps_the_first_diff(call, bottom):
    return with_gradients(call, lambda diff: [np.split(diff, call.definition.tiles, call.definition.axis)[0]])


@faithful("Tile", precision="float64")
def concatenates_copies(call, bottom):
    tiles, axis = call.definition.tiles, call.definition.axis
    gradient = sum(np.split(call.top_diffs[0].astype(np.float64), tiles, axis))
    return Outputs([np.concatenate([bottom] * tiles, axis)], [gradient])


@wrong("BatchReindex", "batch_reindex.truncation")
def rounds_the_indices(call, bottom, indices):
    return bottom[np.rint(indices).astype(int)]


@wrong("BatchReindex", "batch_reindex.repeated-rows")
def assigns_the_diffs(call, bottom, indices):
    gradient = np.zeros_like(bottom)
    gradient[indices.astype(int)] += call.top_diffs[0]
    return Outputs([bottom[indices.astype(int)]], [gradient, None])


@wrong("Filter", "filter.any-non-zero")
def keeps_positive_rows(call, *bottoms):
    return [bottom[bottoms[-1].ravel() > 0] for bottom in bottoms[:-1]]


@wrong("Filter", "filter.forward")
def zeroes_the_dropped_rows(call, *bottoms):
    return [np.where(bottoms[-1].ravel() != 0, bottom.T, 0).T for bottom in bottoms[:-1]]


@wrong("Silence", "silence.backward")
def takes_the_bottoms_for_losses(call, *bottoms):
    return Outputs([], [np.ones_like(bottom) for bottom in bottoms])


@wrong("Silence", "silence.forward")
def passes_the_bottoms_on(call, *bottoms):
    return list(bottoms)
