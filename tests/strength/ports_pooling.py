"""Wrong and faithful ports of Pooling and SPP, written as loops over the windows."""

import math
from itertools import product

import numpy as np

from conformance import Outputs
from conformance.layers.tolerance import FLT_MAX
from conformance_numpy.mistakes import golden_with
from strength import faithful, wrong


class Loops:
    """A faithful pooling, in steps that a wrong one replaces."""

    dtype = np.float32

    def spans(self, side):
        """Where each window starts and stops, padding included."""
        return [(start, min(start + side.kernel, side.size + side.pad)) for start in side.starts]

    def divisor(self, windows, rows, columns, cells):
        return (rows[1] - rows[0]) * (columns[1] - columns[0])

    def total(self, values):
        return sum(np.moveaxis(values, -1, 0), np.zeros(values.shape[:-1], self.dtype))

    def candidates(self, values):
        return np.where(values > -FLT_MAX, values, -FLT_MAX)

    def maximum(self, values, is_padded):
        return values.max(-1, initial=-FLT_MAX)

    def winner(self, values):
        return values.argmax(-1)

    def shares(self, values):
        return self.winner(values)[..., None] == np.arange(values.shape[-1])

    def index(self, cells, x):
        return cells

    def deposit(self, gradient, cells, amounts):
        gradient[..., cells] += amounts

    def pool(self, method, windows, x, diff):
        """The top, the mask and the gradient."""
        height, width = x.shape[2:]
        spans = [self.spans(side) for side in windows]
        planes = x.reshape(*x.shape[:2], -1).astype(self.dtype)
        top = np.zeros((*x.shape[:2], *map(len, spans)), self.dtype)
        mask, gradient = top - 1, np.zeros_like(planes)
        diff = diff if diff is not None and diff.shape == top.shape else top * 0
        for (i, rows), (j, columns) in product(*map(enumerate, spans)):
            pairs = list(product(range(*rows), range(*columns)))
            cells = np.array([h * width + w for h, w in pairs if 0 <= h < height and 0 <= w < width], int)
            values = planes[..., cells]
            if method == "AVE":
                divisor = self.dtype(self.divisor(windows, rows, columns, cells))
                top[..., i, j] = self.total(values) / divisor
                self.deposit(gradient, cells, diff[..., i, j, None] / divisor)
                continue
            values = self.candidates(values)
            top[..., i, j] = self.maximum(values, len(cells) < len(pairs))
            if cells.size:
                shares = self.shares(values)
                mask[..., i, j] = np.where(top[..., i, j] > -FLT_MAX, self.index(cells[self.winner(values)], x), -1)
                self.deposit(gradient, cells, np.where(shares, diff[..., i, j, None] * shares, 0))
        return top, mask, gradient.reshape(x.shape)

    def __call__(self, call, x):
        layer = call.definition
        diffs = layer.by_level(call.top_diffs[0]) if call.top_diffs else [None] * len(layer.levels)
        with np.errstate(all="ignore"):
            tops, masks, gradients = zip(*(self.pool(layer.method, w, x, d) for w, d in zip(layer.levels, diffs)))
        top = tops[0] if len(tops) == 1 else self.join(tops)
        return Outputs([top, masks[0]][: call.top_count], call.top_diffs and [sum(gradients)])

    def join(self, tops):
        return np.hstack([top.reshape(len(top), -1) for top in tops])


def port(name, rule, layer="Pooling", precision="float32", **steps):
    """Register the loops with some steps replaced by plain functions."""
    loops = Loops()
    vars(loops).update(steps, __name__=name)
    wrong(layer, rule, precision=precision)(loops)


def counted(count):
    """Windows as Caffe places them, but `count(side)` of them."""

    def spans(side):
        starts = np.arange(count(side)) * side.stride - side.pad
        return [(start, min(start + side.kernel, side.size + side.pad)) for start in starts]

    return spans


def steps_of(side):
    return (side.size + 2 * side.pad - side.kernel) / side.stride


def last_maximum(values):
    return values.shape[-1] - 1 - values[..., ::-1].argmax(-1)


def tied(values):
    return values == values.max(-1, keepdims=True)


def assign(gradient, cells, amounts):
    gradient[..., cells] = np.where(amounts != 0, amounts, gradient[..., cells])


def centred(side):
    """The overhang is split between both ends, as in SAME padding."""
    return [(start - side.overhang // 2, start - side.overhang // 2 + side.kernel) for start in side.starts]


for kind in ("Pooling", "SPP"):
    port("loops", None, kind)
    port("loops_in_float64", None, kind, "float64", dtype=np.float64)
port("sums_backwards", None, total=lambda values: Loops().total(values[..., ::-1]))

port("rounds_down", "pooling.ceil", spans=counted(lambda side: max(math.floor(steps_of(side)) + 1, 1)))
port("never_drops_a_window", "pooling.drop-last-window", spans=counted(lambda side: math.ceil(steps_of(side)) + 1))
port("drops_empty_windows", "pooling.empty-window", spans=counted(lambda side: side.count - side.ends_empty))
port(
    "drops_on_the_padded_axis_only",
    "pooling.drop-on-both-axes",
    spans=counted(lambda side: side.count if side.pad else math.ceil(steps_of(side)) + 1),
)
port(
    "same_padding",
    "pooling.ceil",
    spans=lambda side: centred(side) if side.overhang > 1 and not side.ends_empty else Loops().spans(side),
)
port(
    "pads_maxima_with_zeros",
    "pooling.max-padding",
    maximum=lambda values, is_padded: values.max(-1, initial=0 if is_padded else -FLT_MAX),
)
port(
    "leaves_padding_out",
    "pooling.average-padding",
    divisor=lambda windows, rows, columns, cells: len(cells) or Loops().divisor(windows, rows, columns, cells),
)
port(
    "divides_by_the_kernel",
    "pooling.average-overhang",
    divisor=lambda windows, *_: windows.rows.kernel * windows.columns.kernel,
)
port("last_maximum_wins", "pooling.ties", shares=lambda v: last_maximum(v)[..., None] == np.arange(v.shape[-1]))
port("shares_ties", "pooling.ties", shares=lambda values: tied(values) / tied(values).sum(-1, keepdims=True))
port("repeats_ties", "pooling.ties", shares=tied)
port("assigns_the_gradient", "pooling.overlap", deposit=assign)
port("propagates_nan", "pooling.max-non-finite", candidates=lambda values: values)
port(
    "indexes_the_whole_blob",
    "pooling.mask",
    index=lambda cells, x: cells + np.arange(cells.size).reshape(cells.shape) * x[0, 0].size,
)
port("column_major_mask", "pooling.mask", index=lambda cells, x: cells % x.shape[3] * x.shape[2] + cells // x.shape[3])


@wrong("Pooling", "pooling.default-stride")
def stride_defaults_to_the_kernel(call, x):
    def edit(layer):
        param = layer.pooling_param
        if param.HasField("kernel_size") and not (param.HasField("stride") or param.HasField("stride_h")):
            param.stride = param.kernel_size

    return golden_with(call, edit, top_diffs=None)


@wrong("Pooling", "pooling.per-axis")
def swaps_the_strides(call, x):
    def edit(layer):
        param = layer.pooling_param
        if param.HasField("stride_h"):
            param.stride_h, param.stride_w = param.stride_w, param.stride_h

    return golden_with(call, edit, top_diffs=None)


@wrong("Pooling", "pooling.round-mode", revision="master")
def ignores_round_mode(call, x):
    return golden_with(call, lambda layer: layer.pooling_param.ClearField("round_mode"), top_diffs=None)


@wrong("Pooling", "pooling.average")
def always_takes_the_maximum(call, x):
    return golden_with(call, lambda layer: layer.pooling_param.ClearField("pool"), top_diffs=None)


@faithful("Pooling")
def multiplies_by_reciprocals(call, x):
    layer = call.definition
    if layer.method == "MAX":
        return golden_with(call)
    rows, columns = layer.windows
    strips = np.stack([x[..., span].sum(-1) for span in columns.spans], -1)
    sums = np.stack([strips[..., span, :].sum(-2) for span in rows.spans], -2)
    with np.errstate(all="ignore"):
        return sums * (1 / np.outer(rows.extents, columns.extents).astype(np.float32))


port(
    "adaptive_bins",
    "spp.bins",
    "SPP",
    spans=lambda s: [(i * s.size // s.count, math.ceil((i + 1) * s.size / s.count)) for i in range(s.count)],
)
port(
    "joins_each_channel",
    "spp.order",
    "SPP",
    join=lambda tops: np.dstack([top.reshape(*top.shape[:2], -1) for top in tops]).reshape(len(tops[0]), -1),
)
port("fine_to_coarse", "spp.forward", "SPP", join=lambda tops: Loops().join(tops[::-1]))
port("leaves_padding_out", "spp.average-padding", "SPP", divisor=lambda windows, rows, columns, cells: len(cells))
