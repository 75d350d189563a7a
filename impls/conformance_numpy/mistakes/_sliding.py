"""The mistakes that Convolution, Deconvolution and Im2col share."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Edit, Mistakes, diffs_of, golden_with, layer_of, only_if, setting
from conformance_numpy.mistakes.answers import only_backward, with_averaged_blob_diffs, with_blob_diffs
from conformance_numpy.mistakes.moves import every, interleaved, read_as, variation


def sizes(call: Call, **changes: Sequence[int]) -> Edit:
    """An edit that gives `stride`, `pad` or `dilation` one value for each spatial axis."""
    only_if(layer_of(call).rank)
    pairs = {f"{name}_{side}": None for name in changes if name != "dilation" for side in "hw"}
    return setting("convolution_param", **pairs, **changes)


def spans(call: Call) -> list[int]:
    """How many cells the kernel spans along each axis."""
    layer = layer_of(call)
    return [gap * (size - 1) + 1 for gap, size in zip(layer.dilation, layer.kernel)]


def padded(call: Call, widths: Sequence[tuple[int, int]], mode: Any = "constant") -> Outputs:
    """The layer with other padding: so many cells before and after each spatial axis."""
    layer = layer_of(call)
    all_widths = [(0, 0)] * (layer.axis + 1) + list(widths)
    only_if(len(all_widths) == call.bottoms[0].ndim)  # A fork's layer may imply axes that the bottom lacks.
    return variation(call, sizes(call, pad=[0]), bottoms=every(call, lambda x: np.pad(x, all_widths, mode)))


def same_widths(call: Call) -> list[tuple[int, int]]:
    """The padding that TensorFlow calls SAME and ONNX calls SAME_UPPER."""
    layer = layer_of(call)
    totals = [
        max((math.ceil(size / stride) - 1) * stride + span - size, 0)
        for size, stride, span in zip(layer.image, layer.stride, spans(call))
    ]
    return [(total // 2, total - total // 2) for total in totals]


def assigned(call: Call, windows: Array) -> Array:
    """An image, as (item, channel, cell), to which windows are assigned tap by tap. They are (..., tap, position)."""
    layer = layer_of(call)
    image = np.zeros((*layer.image_shape[:2], math.prod(layer.image) + 1), windows.dtype)
    image[:, :, layer.cells()] = windows.reshape(*image.shape[:2], -1)
    return image[:, :, :-1]  # The last cell stands for the padding.


def mirrored(weights: Array) -> Array:
    return np.flip(weights, tuple(range(2, weights.ndim)))


def swapped_layout(weights: Array) -> Array:
    return read_as(weights, [1, 0, *range(2, weights.ndim)])


def add_size_mistakes(mistake: Mistakes) -> None:
    """Mistakes in reading the fields, which all three layers can have."""

    @mistake("dilation", "it ignores dilation; Caffe puts the taps that many cells apart")
    def ignores_dilation(call: Call) -> Outputs:
        return variation(call, sizes(call, dilation=[1]))

    @mistake("stride", "it uses a stride of 1; Caffe uses the layer's stride")
    def ignores_stride(call: Call) -> Outputs:
        return variation(call, sizes(call, stride=[1]))

    @mistake("lone-pad", "it ignores a pad_h or pad_w that is given alone; Caffe applies it to its own axis")
    def ignores_a_lone_pad(call: Call) -> Outputs:
        return variation(call, sizes(call, pad=[0]))

    @mistake("lone-pad", "it applies a lone pad_h or pad_w to both axes; Caffe takes 0 for the other axis")
    def copies_a_lone_pad(call: Call) -> Outputs:
        return variation(call, sizes(call, pad=[max(layer_of(call).pad)]))

    @mistake("pad", "it uses a pad of 0; Caffe applies the layer's pad to both ends of each axis")
    def ignores_pad(call: Call) -> Outputs:
        return variation(call, sizes(call, pad=[0]))

    @mistake("height-and-width", "it swaps the height's stride or pad with the width's; in Caffe _h is the first axis")
    def swaps_height_and_width(call: Call) -> Outputs:
        return variation(call, sizes(call, stride=layer_of(call).stride[::-1], pad=layer_of(call).pad[::-1]))

    @mistake("per-axis", "it uses the first stride on every axis; Caffe gives each axis its own")
    def first_stride_only(call: Call) -> Outputs:
        return variation(call, sizes(call, stride=layer_of(call).stride[:1]))

    @mistake("per-axis", "it uses the first stride, pad and dilation on every axis; Caffe gives each axis its own")
    def first_sizes_only(call: Call) -> Outputs:
        layer = layer_of(call)
        return variation(call, sizes(call, stride=layer.stride[:1], pad=layer.pad[:1], dilation=layer.dilation[:1]))

    @mistake("per-axis", "it gives the first stride, pad and dilation to the last axis; Caffe gives them to the first")
    def reverses_the_sizes(call: Call) -> Outputs:
        layer = layer_of(call)
        edit = sizes(call, stride=layer.stride[::-1], pad=layer.pad[::-1], dilation=layer.dilation[::-1])
        return variation(call, edit)

    @mistake("axis", "its top has one batch axis; Caffe keeps the axes before the channels as they are")
    def one_batch_axis(call: Call) -> Outputs:
        return variation(call, tops=every(call, lambda top: top.reshape(-1, *top.shape[layer_of(call).axis :])))

    @mistake("spatial-axes", "its top ends in an extra axis of size 1; Caffe's has as many axes as the bottom")
    def adds_a_width(call: Call) -> Outputs:
        only_if(layer_of(call).rank == 1)
        return variation(call, tops=every(call, lambda top: top[..., None]))


def add_padding_mistakes(mistake: Mistakes) -> None:
    """Mistakes of the layers that pad their bottom: Convolution and Im2col."""

    @mistake("pad", "it pads as SAME does, the end more than the start; Caffe pads both ends by pad")
    def uneven_same_padding(call: Call) -> Outputs:
        only_if(any(before != after for before, after in same_widths(call)))
        return padded(call, same_widths(call))

    @mistake("forward", "it pads as SAME does, to a top of ceil(size / stride); Caffe pads by pad, which defaults to 0")
    def same_padding(call: Call) -> Outputs:
        return padded(call, same_widths(call))

    @mistake("pad", "it puts all the padding at the end of each axis; Caffe puts half of it at the start")
    def all_padding_at_the_end(call: Call) -> Outputs:
        return padded(call, [(0, 2 * pad) for pad in layer_of(call).pad])

    @mistake("pad", "it pads only the start of each axis; Caffe pads both ends")
    def pads_the_start_only(call: Call) -> Outputs:
        return padded(call, [(pad, 0) for pad in layer_of(call).pad])

    @mistake("pad", "it pads with copies of the border; Caffe pads with zeros")
    def pads_with_the_border(call: Call) -> Outputs:
        return padded(call, [(pad, pad) for pad in layer_of(call).pad], "edge")

    @mistake("pad", "it pads with a reflection of the bottom; Caffe pads with zeros")
    def pads_by_reflection(call: Call) -> Outputs:
        return padded(call, [(pad, pad) for pad in layer_of(call).pad], "reflect")

    @mistake(
        "pad", "it pads the start of both axes by the first pad and their ends by the second; Caffe has one per axis"
    )
    def pads_in_the_wrong_order(call: Call) -> Outputs:
        only_if(layer_of(call).rank == 2)
        return padded(call, [layer_of(call).pad] * 2)

    @mistake("round-down", "it rounds the top's size up; Caffe rounds it down")
    def rounds_up(call: Call) -> Outputs:
        layer = layer_of(call)
        extras = [-spare % stride for spare, stride in zip(layer.spare, layer.stride)]
        return padded(call, [(pad, pad + extra) for pad, extra in zip(layer.pad, extras)])


def add_filter_mistakes(mistake: Mistakes, layout: str) -> None:
    """Mistakes of the layers with weights, whose first two axes `layout` names: Convolution and Deconvolution."""

    @mistake("tap-order", "it mirrors the kernel; Caffe applies it as it is stored")
    def mirrors_the_kernel(call: Call) -> Outputs:
        return variation(call, blobs={0: mirrored})

    @mistake("tap-order", "it transposes the kernel; in Caffe's weights the width is the last axis")
    def transposes_the_kernel(call: Call) -> Outputs:
        return variation(call, blobs={0: lambda w: read_as(w, [0, 1, *reversed(range(2, w.ndim))])})

    @mistake("weight-layout", f"it reads the weights with their first two axes swapped; Caffe's are ({layout}, kernel)")
    def swaps_the_weight_axes(call: Call) -> Outputs:
        return variation(call, blobs={0: swapped_layout})

    @mistake(
        "weight-layout", f"it mirrors the kernel and swaps the weights' first two axes; Caffe's are ({layout}, kernel)"
    )
    def swaps_and_mirrors(call: Call) -> Outputs:
        return variation(call, blobs={0: lambda w: mirrored(swapped_layout(w))})

    @mistake("forward", f"it reads the weights with the kernel's axes first; Caffe's are ({layout}, kernel)")
    def kernel_axes_first(call: Call) -> Outputs:
        return variation(call, blobs={0: lambda w: read_as(w, [*range(2, w.ndim), 1, 0])})

    @mistake("forward", f"it reads the weights with the kernel's axes in the middle; Caffe's are ({layout}, kernel)")
    def kernel_axes_in_the_middle(call: Call) -> Outputs:
        return variation(call, blobs={0: lambda w: read_as(w, [0, *range(2, w.ndim), 1])})

    @mistake("bias", "it adds no bias; Caffe adds the second blob unless bias_term is false")
    def no_bias(call: Call) -> Outputs:
        return variation(call, blobs={1: np.zeros_like})

    @mistake("group", "it deals the channels out to the groups in turn; Caffe gives each group a consecutive block")
    def interleaves_the_channels(call: Call) -> Outputs:
        layer = layer_of(call)
        return variation(call, bottoms=every(call, lambda x: interleaved(x, layer.axis, layer.group)))

    @mistake("group", "it gives every group the first block of channels; Caffe gives each group its own")
    def first_block_for_all(call: Call) -> Outputs:
        layer = layer_of(call)
        channels = np.arange(layer.channels) % (layer.channels // layer.group)
        return variation(call, bottoms=every(call, lambda x: x.take(channels, layer.axis)))

    @mistake("several-bottoms", "it computes every top from the first bottom; Caffe computes each from its own")
    def first_bottom_for_all(call: Call) -> Outputs:
        answer = golden_with(call, bottoms=[call.bottoms[0]] * len(call.bottoms))
        if answer.bottom_diffs is None:
            return answer
        total = np.sum(np.array(answer.bottom_diffs), axis=0)
        return replace(answer, bottom_diffs=[total, *map(np.zeros_like, call.bottoms[1:])])

    @mistake("batch-gradients", "it averages the blobs' gradients over the batch; Caffe sums them")
    def averages_over_the_batch(call: Call) -> Outputs:
        return with_averaged_blob_diffs(call, layer_of(call).batch)

    @mistake("shared-gradients", "its blobs' gradients come from the last bottom alone; Caffe sums over all bottoms")
    def last_bottom_overwrites(call: Call) -> Outputs:
        last = golden_with(call, bottoms=call.bottoms[-1:], top_diffs=diffs_of(call)[-1:], top_count=1)
        return replace(variation(call), blob_diffs=last.blob_diffs)

    @mistake("backward", "its bottom's gradient is that of a mirrored kernel; Caffe's is that of the forward kernel")
    def mirrors_in_backward(call: Call) -> Outputs:
        return only_backward(call, lambda call: golden_with(call, blobs=[mirrored(call.blobs[0]), *call.blobs[1:]]))

    @mistake("backward", "its weights' gradient is mirrored; Caffe's has the taps in the order of the weights")
    def mirrors_the_weight_gradient(call: Call) -> Outputs:
        return with_blob_diffs(call, lambda weights, *bias: [mirrored(weights), *bias])
