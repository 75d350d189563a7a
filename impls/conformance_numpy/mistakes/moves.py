"""Variations of the golden in which values are moved, with the gradients that follow.

A move is a function that reorders, repeats or drops the values of an array, or puts zeros among them, whatever those
values are: `np.flip`, `np.pad` and `np.zeros_like` are moves. Applied to the numbers 1, 2, 3, ..., it shows where each
value came from, and so where each diff goes.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance.schema import copy_layer
from conformance.schema.blobs import Array, Shape
from conformance_numpy.mistakes import Edit, golden

Move = Callable[[Array], Array]
Moves = Mapping[int, Move]  # By the index of the bottom, the blob or the top.
NONE: Moves = {}


def every(call: Call, move: Move) -> Moves:
    """The same move for each bottom, or for each top."""
    return dict.fromkeys(range(max(len(call.bottoms), call.top_count)), move)


def takes_diffs(call: Call, tops: Sequence[Array]) -> bool:
    """Whether the call has top diffs in the shapes of these tops."""
    return call.top_diffs is not None and [diff.shape for diff in call.top_diffs] == [top.shape for top in tops]


def _numbered(shape: Shape) -> Array:
    return np.arange(1, math.prod(shape) + 1).reshape(shape)


def _moved(moves: Moves, tensors: Sequence[Array]) -> list[Array]:
    return [np.array(moves[i](tensor), order="C") if i in moves else tensor for i, tensor in enumerate(tensors)]


def _gradient(move: Move, shape: Shape, diff: Array) -> Array:
    """The gradient of a move's argument, which has this shape."""
    sums = np.bincount(np.ravel(move(_numbered(shape))), diff.ravel(), math.prod(shape) + 1)
    return sums[1:].reshape(shape).astype(diff.dtype)


def _moved_back(moves: Moves, shapes: Sequence[Shape], diffs: Sequence[Array | None] | None) -> list[Any]:
    return [
        _gradient(moves[i], shapes[i], diff) if i in moves and diff is not None else diff
        for i, diff in enumerate(diffs or ())
    ]


def variation(
    call: Call, edit: Edit | None = None, *, bottoms: Moves = NONE, blobs: Moves = NONE, tops: Moves = NONE
) -> Outputs:
    """The golden of an edited layer, with moves before it and after it. Tops of other shapes get no gradients."""
    layer = copy_layer(call.layer)
    if edit:
        edit(layer)
    forward = replace(
        call, layer=layer, bottoms=_moved(bottoms, call.bottoms), blobs=_moved(blobs, call.blobs), top_diffs=None
    )
    shapes = forward.definition.top_shapes_for(forward)
    if call.top_diffs is None or not takes_diffs(call, _moved(tops, [_numbered(shape) for shape in shapes])):
        answer = golden(forward)
        return replace(answer, tops=_moved(tops, answer.tops))

    both = replace(forward, top_diffs=_moved_back(tops, shapes, call.top_diffs))
    both.adopt(forward.definition)
    answer = golden(both)
    bottom_diffs = _moved_back(bottoms, [bottom.shape for bottom in call.bottoms], answer.bottom_diffs)
    blob_diffs = _moved_back(blobs, [blob.shape for blob in call.blobs], answer.blob_diffs)
    return Outputs(_moved(tops, answer.tops), bottom_diffs, blob_diffs, answer.blobs)


def moving(call: Call, *moves: Move) -> Outputs:
    """A layer without blobs whose tops are these moves of its first bottom."""
    bottom = call.bottoms[0]
    tops = [np.asarray(move(bottom)) for move in moves]
    if call.top_diffs is None or not takes_diffs(call, tops):
        return Outputs(tops)
    gradients = [_gradient(move, bottom.shape, diff) for move, diff in zip(moves, call.top_diffs)]
    return call.definition.outputs(tops, [np.asarray(np.sum(gradients, axis=0))])


def reshaped(call: Call, shape: Sequence[int]) -> Outputs:
    """Caffe's values in a first top of another shape."""
    return variation(call, tops={0: lambda top: top.reshape(shape)})


def read_as(values: Array, order: Sequence[int]) -> Array:
    """The same memory, taken to hold its axes in another order: a matrix read as (1, 0) is read by columns."""
    return values.reshape([values.shape[axis] for axis in order]).transpose(np.argsort(order))


def interleaved(values: Array, axis: int, blocks: int) -> Array:
    """Blocks made of every `blocks`-th value along an axis: with two, [0, 1, 2, 3] becomes [0, 2, 1, 3]."""
    return values.take(np.arange(values.shape[axis]).reshape(-1, blocks).T.ravel(), axis)


def channels_last(values: Array, axis: int) -> Array:
    """The same shape, filled in the order that the values have once the axis is moved to the end."""
    return np.moveaxis(values, axis, -1).reshape(values.shape)
