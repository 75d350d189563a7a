"""The known mistakes of Slice."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, diffs_of, layer_of, only_if, setting
from conformance_numpy.mistakes._rearranging import add_axis_mistakes
from conformance_numpy.mistakes.answers import with_gradients
from conformance_numpy.mistakes.moves import moving, variation

mistake = Mistakes("Slice", "slice")
add_axis_mistakes(mistake, "slice_param")


def taking(call: Call, pieces: Iterable[Array]) -> Outputs:
    """The layer whose tops hold these positions of the axis."""
    return moving(call, *(partial(np.take, indices=piece, axis=layer_of(call).axis) for piece in pieces))


def positions(call: Call) -> Array:
    return np.arange(sum(layer_of(call).sizes))


@mistake("slice-dim", "it cuts axis 1; Caffe cuts slice_dim where that is given, even as 0")
def ignores_slice_dim(call: Call) -> Outputs:
    return variation(call, setting("slice_param", slice_dim=None))


@mistake("positions", "it takes the slice points for the sizes of the tops; Caffe counts each from the axis's start")
def points_as_sizes(call: Call) -> Outputs:
    return taking(call, np.split(positions(call), np.cumsum(layer_of(call).points)))


@mistake("points", "it cuts the axis evenly; Caffe cuts it at the slice points")
def ignores_the_points(call: Call) -> Outputs:
    return taking(call, np.array_split(positions(call), call.top_count))


@mistake("points", "it ends a top with the slice point; in Caffe that starts the next top")
def cuts_after_the_points(call: Call) -> Outputs:
    return taking(call, np.split(positions(call), [point + 1 for point in layer_of(call).points]))


@mistake("forward", "it deals the axis out to the tops in turn; Caffe gives each a consecutive piece")
def deals_the_axis_out(call: Call) -> Outputs:
    only_if(not layer_of(call).points)
    return taking(call, positions(call).reshape(-1, call.top_count).T)


@mistake("many-tops", "it starts each top at the size of the one before; Caffe starts it where that one ends")
def offsets_not_summed(call: Call) -> Outputs:
    sizes = layer_of(call).sizes
    return taking(call, (start + np.arange(size) for start, size in zip([0, *sizes], sizes)))


@mistake("backward", "it joins the diffs in reverse order; Caffe joins them in the order of the tops")
def reverses_the_diffs(call: Call) -> Outputs:
    return with_gradients(call, [np.concatenate(diffs_of(call)[::-1], layer_of(call).axis)])
