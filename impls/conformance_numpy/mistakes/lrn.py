"""The known mistakes of LRN."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.layers.lrn import window_sums
from conformance_numpy.mistakes import Mistakes, golden_as, layer_of, only_if, setting
from conformance_numpy.mistakes._normalizing import first_top
from conformance_numpy.mistakes.fitting import round_numbers
from conformance_numpy.mistakes.moves import variation

mistake = Mistakes("LRN", "lrn")


def area(call: Call) -> int:
    """How many values a whole window holds."""
    layer = layer_of(call)
    return int(layer.size**2 if layer.within_channel else layer.size)


def with_sums(call: Call, sums: Callable[[Array], Array], transposed: Callable[[Array], Array]) -> Outputs:
    """The layer with other window sums, and their transpose for the backward pass."""
    layer, x = layer_of(call), call.bottoms[0]
    scale = layer.k + layer.weight * sums(x * x)
    factor = scale**-layer.beta
    if call.top_diffs is None:
        return Outputs([x * factor])
    diff = call.top_diffs[0] * factor
    return layer.outputs([x * factor], [diff - 2 * layer.weight * layer.beta * x * transposed(diff * x / scale)])


def trailing_sums(call: Call, values: Array) -> Array:
    """The sums of windows that end at each value."""
    layer = layer_of(call)
    axes = (2, 3) if layer.within_channel else (1,)
    widths = [(layer.size // 2, 0) if axis in axes else (0, 0) for axis in range(4)]
    return window_sums(layer, np.pad(values, widths))[tuple(map(slice, values.shape))]


def with_padding(call: Call, mode: Literal["edge", "reflect", "symmetric", "wrap"], within: bool = False) -> Outputs:
    """The layer with windows that are filled as `np.pad` does in this mode. Ports pad each norm_region on its own."""
    layer, shape = layer_of(call), call.bottoms[0].shape
    only_if(
        layer.within_channel == within and layer.size <= 64 and max(shape[1:]) <= 2048
    )  # The counts grow with these.
    counts = {}  # For each axis, how often each value's window holds each value.
    for axis in (2, 3) if layer.within_channel else (1,):
        padded = np.pad(np.eye(shape[axis], dtype=np.float32), [(layer.size // 2,) * 2, (0, 0)], mode)
        counts[axis] = np.sum([padded[start : start + shape[axis]] for start in range(layer.size)], axis=0)

    def sums(values: Array, transposed: bool = False) -> Array:
        for axis, matrix in counts.items():
            values = (values.swapaxes(axis, 3) @ (matrix if transposed else matrix.T)).swapaxes(axis, 3)
        return values

    return with_sums(call, sums, partial(sums, transposed=True))


def largest_window(call: Call, outputs: Outputs) -> tuple[Any, Any]:
    """The largest sum of squares around a value other than 0, and what the port has multiplied that value by."""
    x = call.bottoms[0].astype(np.float64)
    sums, factors = window_sums(layer_of(call), x * x), first_top(outputs, x.shape) / x
    usable = np.isfinite(sums) & np.isfinite(factors)
    if usable.sum() < 2:  # Some number explains any one value.
        return np.float64("nan"), np.float64("nan")
    place = sums[usable].argmax()
    return sums[usable][place], factors[usable][place]


def fit_alpha(call: Call, outputs: Outputs) -> list[float]:
    layer = layer_of(call)
    total, factor = largest_window(call, outputs)
    return round_numbers((factor ** np.divide(-1, layer.beta) - layer.k) / total * area(call))


def fit_k(call: Call, outputs: Outputs) -> list[float]:
    layer = layer_of(call)
    total, factor = largest_window(call, outputs)
    return [*round_numbers(factor ** np.divide(-1, layer.beta) - layer.weight * total), 0]


def fit_beta(call: Call, outputs: Outputs) -> list[float]:
    layer = layer_of(call)
    total, factor = largest_window(call, outputs)
    return round_numbers(-np.log(factor) / np.log(layer.k + layer.weight * total))


@mistake("alpha-over-size", "it multiplies the sum of squares by alpha; Caffe divides alpha by local_size")
def undivided_alpha(call: Call) -> Outputs:
    return golden_as(call, weight=layer_of(call).alpha)


@mistake("alpha-over-size", "it divides alpha by local_size twice; Caffe divides it once")
def alpha_divided_twice(call: Call) -> Outputs:
    return golden_as(call, weight=layer_of(call).weight / area(call))


@mistake("alpha-over-size", "at the first and last channels it divides by fewer values; Caffe divides by local_size")
def divides_by_the_channels_inside(call: Call) -> Outputs:
    sums = partial(window_sums, layer_of(call))
    ratios = area(call) / sums(np.ones_like(call.bottoms[0]))
    return with_sums(call, lambda values: sums(values) * ratios, lambda values: sums(values * ratios))


@mistake(
    "within-divisor", "at the border it divides by the cells inside the image; Caffe divides by local_size squared"
)
def divides_by_the_cells_inside(call: Call) -> Outputs:
    return divides_by_the_channels_inside(call)


@mistake("within-divisor", "it divides alpha by local_size; within a channel, Caffe divides it by local_size squared")
def divides_by_the_side(call: Call) -> Outputs:
    return golden_as(call, weight=layer_of(call).alpha / layer_of(call).size)


@mistake("within-divisor", "it multiplies the sum of squares by alpha; Caffe divides alpha by local_size squared")
def undivided_alpha_within(call: Call) -> Outputs:
    return undivided_alpha(call)


@mistake("defaults", "its alpha defaults to 0.0001; Caffe's defaults to 1")
def small_default_alpha(call: Call) -> Outputs:
    only_if(not call.layer.lrn_param.HasField("alpha"))
    return variation(call, setting("lrn_param", alpha=1e-4))


@mistake("k", "it uses a k of 1; Caffe uses the layer's")
def ignores_k(call: Call) -> Outputs:
    return variation(call, setting("lrn_param", k=None))


@mistake("within-ignores-k", "it uses the layer's k; within a channel, Caffe uses 1")
def k_within_the_channel(call: Call) -> Outputs:
    return golden_as(call, k=call.layer.lrn_param.k)


@mistake("beta", "it uses a beta of 0.75; Caffe uses the layer's")
def ignores_beta(call: Call) -> Outputs:
    return variation(call, setting("lrn_param", beta=None))


@mistake("within-channel", "it sums across the channels; with WITHIN_CHANNEL, Caffe sums over a square of the plane")
def ignores_the_region(call: Call) -> Outputs:
    return variation(call, setting("lrn_param", norm_region=None))


@mistake(
    "window",
    "it sums as if its window were {number:g} long; Caffe's is local_size long in all",
    lambda call, outputs: (2 * layer_of(call).size + 1, 2 * layer_of(call).size - 1),
)
def size_as_the_radius(call: Call, size: float) -> Outputs:
    return golden_as(call, size=int(size))


@mistake("window", "its window ends at the value; Caffe's is centred on it")
def trailing_window(call: Call) -> Outputs:
    only_if(layer_of(call).size <= 64)  # The padding grows with it.
    sums = partial(trailing_sums, call)
    return with_sums(call, sums, lambda values: np.flip(sums(np.flip(values))))


@mistake("window", "it pads the channels by repeating the first and the last; Caffe pads them with zeros")
def pads_by_replication(call: Call) -> Outputs:
    return with_padding(call, "edge")


@mistake("window", "it pads the channels by reflection; Caffe pads them with zeros")
def pads_by_reflection(call: Call) -> Outputs:
    return with_padding(call, "reflect")


@mistake("window", "it pads the channels by a reflection that repeats the end; Caffe pads them with zeros")
def pads_symmetrically(call: Call) -> Outputs:
    return with_padding(call, "symmetric")


@mistake("window", "its window wraps around the channels; Caffe pads them with zeros")
def wraps_around(call: Call) -> Outputs:
    return with_padding(call, "wrap")


@mistake("window", "it pads the plane by repeating its border; Caffe pads it with zeros")
def pads_the_plane_by_replication(call: Call) -> Outputs:
    return with_padding(call, "edge", within=True)


@mistake("window", "it pads the plane by reflection; Caffe pads it with zeros")
def pads_the_plane_by_reflection(call: Call) -> Outputs:
    return with_padding(call, "reflect", within=True)


@mistake("forward", "it computes as if alpha were {number:g}; Caffe uses the layer's, 1 by default", fit_alpha)
def another_alpha(call: Call, alpha: float) -> Outputs:
    return golden_as(call, weight=alpha / area(call))


@mistake("forward", "it computes as if k were {number:g}; Caffe uses the layer's across channels, and else 1", fit_k)
def another_k(call: Call, k: float) -> Outputs:
    return golden_as(call, k=k)


@mistake("forward", "it computes as if beta were {number:g}; Caffe uses the layer's, 0.75 by default", fit_beta)
def another_beta(call: Call, beta: float) -> Outputs:
    return golden_as(call, beta=beta)


@mistake("backward", "its gradient takes the scale for a constant; Caffe's goes through the window's squares too")
def constant_scale(call: Call) -> Outputs:
    return with_sums(call, partial(window_sums, layer_of(call)), np.zeros_like)
