"""The known mistakes of Deconvolution."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, golden, layer_of
from conformance_numpy.mistakes._sliding import add_filter_mistakes, add_size_mistakes, assigned, sizes, spans
from conformance_numpy.mistakes.moves import every, variation

mistake = Mistakes("Deconvolution", "deconvolution")
add_filter_mistakes(mistake, "channels, outputs")
add_size_mistakes(mistake)


def cut(call: Call, starts: Sequence[int], lengths: Sequence[int]) -> Outputs:
    """Another part of the top as it is before `pad` trims it. A zero after the bottom makes that one stride longer."""
    layer = layer_of(call)
    widths = [(0, 0)] * (layer.axis + 1) + [(0, 1)] * layer.rank
    part: Any = (..., *(slice(start, start + length) for start, length in zip(starts, lengths)))
    bottoms, tops = every(call, lambda x: np.pad(x, widths)), every(call, lambda top: top[part])
    return variation(call, sizes(call, pad=[0]), bottoms=bottoms, tops=tops)


@mistake("stride", "it adds stride - 1 cells to the end of the top; Caffe has no output padding")
def output_padding(call: Call) -> Outputs:
    layer = layer_of(call)
    return cut(call, layer.pad, [size + stride - 1 for size, stride in zip(layer.image, layer.stride)])


@mistake("forward", "it trims the top as SAME does, to size * stride; Caffe removes pad cells from both ends")
def same_padding(call: Call) -> Outputs:
    layer = layer_of(call)
    starts = [max(span - stride, 0) // 2 for span, stride in zip(spans(call), layer.stride)]
    return cut(call, starts, [size * stride for size, stride in zip(layer.positions, layer.stride)])


@mistake("pad", "it trims only the end of the top; Caffe removes pad cells from both ends")
def trims_the_end_only(call: Call) -> Outputs:
    layer = layer_of(call)
    return cut(call, [0] * layer.rank, layer.image)


@mistake("overlap", "where windows overlap it keeps the last tap's value; Caffe adds them")
def assigns_the_windows(call: Call) -> Outputs:
    layer = layer_of(call)
    filters = call.blobs[0].reshape(layer.group, layer.channels // layer.group, -1)
    bias = call.blobs[1][:, None] if layer.bias_term else 0
    groups = [bottom.reshape(layer.batch, *filters.shape[:2], -1) for bottom in call.bottoms]
    tops = [assigned(call, filters.swapaxes(1, 2) @ x) + bias for x in groups]
    return replace(golden(call), tops=[top.reshape(layer.top_shapes[0]) for top in tops])
