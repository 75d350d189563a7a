"""Layers that only move values."""

import numpy as np

from conformance import Outputs

from . import port
from .tools import around, integers, recipe, rerun, settings, top, whole, zeroed


def axis_of(call):
    """The axis of Concat or Slice."""
    p, legacy = settings(call), f"{call.layer.type.lower()}_dim"
    return (getattr(p, legacy) if p.HasField(legacy) else p.axis) % call.bottoms[0].ndim


@port("kernel", recipe("Concat", *[(1, 2, 3, 3)] * 20))
def concat_sixteen_per_launch(call, out):
    """Bottoms are copied 16 per launch, and the second launch starts at offset 0 again, leaving the end zero."""
    if len(call.bottoms) > 16:
        axis, y = axis_of(call), around(out.tops[0], axis_of(call))
        later = around(np.concatenate(call.bottoms[16:], axis), axis)
        y[:, -later.shape[1] :] = 0
        y[:, : later.shape[1]] = later


@port("kernel", recipe("Concat", (1, 12, 4, 4), (1, 20, 4, 4)))
def concat_offset_rounded_to_pack(call, out):
    """When the top's 16 or more channels pack by 8, each bottom's offset is rounded down to a whole pack."""
    y = out.tops[0]
    if y.ndim == 4 and axis_of(call) == 1 and y.shape[1] >= 16 and y.shape[1] % 8 == 0:
        y[...], offset = 0, 0
        for x in call.bottoms:
            y[:, whole(offset, 8) : whole(offset, 8) + x.shape[1]] = x
            offset += x.shape[1]


@port("kernel", recipe("Concat", (2, 3, 4, 37), (2, 3, 4, 10), axis=3))
def concat_row_copy_tail(call, out):
    """Along the last axis, rows over 32 wide are copied in vectors of 4 with no tail."""
    if axis_of(call) == out.tops[0].ndim - 1:
        cut = [zeroed(x, np.s_[..., whole(x.shape[-1], 4) :]) if x.shape[-1] > 32 else x for x in call.bottoms]
        out.tops[0] = top(call, bottoms=cut)


@port("kernel", recipe("Concat", (1, 2, 4), (1, 5, 4)), recipe("Concat", (1, 5, 4), (1, 2, 4)))
def concat_offsets_cached(call, out, memory):
    """The copy plan is kept while the top's shape and the number of bottoms stay the same, with its old sizes."""
    if out.tops[0].ndim:
        axis = axis_of(call)
        key, sizes = (out.tops[0].shape, axis, len(call.bottoms)), [x.shape[axis] for x in call.bottoms]
        if memory.get("key") != key:
            memory.update(key=key, sizes=sizes)
        parts = [np.take(x, range(size), axis, mode="wrap") for x, size in zip(call.bottoms, memory["sizes"])]
        out.tops[0] = np.concatenate(parts, axis)


@port("kernel", recipe("Concat", (3, 8, 8, 8), (3, 4, 8, 8)), passes="backward")
def concat_gradient_views_first_image(call, out):
    """Gradients of 512 or more values are contiguous views of the top diff, which is right only for one image."""
    if out.tops[0].size >= 512:
        axis, start = axis_of(call), 0
        for diff in out.bottom_diffs:
            diff[...] = call.top_diffs[0].ravel()[start : start + diff.size].reshape(diff.shape)
            start += around(diff, axis)[0].size


@port("kernel", recipe("Slice", (1, 400, 2, 2), tops=2, slice_point=[300]))
def slice_offset_8_bits(call, out):
    """Each top's offset along the axis is held in 8 bits."""
    if call.bottoms[0].ndim:
        axis, start = axis_of(call), 0
        for y in out.tops:
            y[...] = np.take(call.bottoms[0], start % 256 + np.arange(y.shape[axis]), axis)
            start += y.shape[axis]


@port("kernel", recipe("Split", (2, 3, 4), tops=7), passes="backward")
def split_gradient_four_at_a_time(call, out):
    """Top diffs are added four at a time, and a partial group after the first is dropped."""
    if len(out.tops) > 4:
        out.bottom_diffs[0][...] = sum(call.top_diffs[: whole(len(out.tops), 4)])


@port("kernel", recipe("Crop", (1, 2, 30, 30), (1, 2, 20, 20), offset=[5]))
def crop_aligned_loads(call, out):
    """Rows of 16 or more are read with aligned loads, which round the last offset down to a multiple of 4."""
    p, x = settings(call), call.bottoms[0]
    if p.offset and out.tops[0].shape[-1] >= 16:
        out.tops[0] = top(call, x=np.roll(x, p.offset[-1] % 4, -1))


@port("kernel", recipe("Crop", (2, 4, 24, 24), (2, 4, 20, 20), offset=[2]), passes="backward")
def crop_gradient_cleared_in_bytes(call, out):
    """Gradients of over 1024 values are cleared by a count taken as bytes; the margin after that holds the input."""
    if (x := call.bottoms[0]).size > 1024:
        margin = np.asarray(rerun(call, diff=np.ones_like(out.tops[0])).bottom_diffs[0]) == 0
        margin.flat[: x.size // 4] = False
        out.bottom_diffs[0][margin] = x[margin]


@port("kernel", recipe("Flatten", (2, 8, 7, 7)))
def flatten_keeps_plane_alignment(call, out):
    """With 8 or more channels, planes over 16 cells are aligned to 4 cells and the gaps are flattened too."""
    x = call.bottoms[0]
    if x.ndim == 4 and x.shape[1] >= 8 and (area := x[0, 0].size) > 16:
        aligned = np.pad(around(x, 1), [(0, 0), (0, 0), (0, -area % 4)]).reshape(len(x), -1)
        out.tops[0] = aligned[:, : x[0].size].reshape(out.tops[0].shape)


@port("kernel", recipe("Reshape", (1, 16, 4, 4), shape={"dim": [0, 32, -1, 4]}))
def reshape_keeps_packed_layout(call, out):
    """Between four-axis shapes whose channels both pack by 8, the packed buffer is reused without repacking."""
    x, y = call.bottoms[0], out.tops[0]
    if x.ndim == y.ndim == 4 and x.shape[1] % 8 == y.shape[1] % 8 == 0:
        packed = x.reshape(-1, 8, x[0, 0].size).swapaxes(1, 2)
        out.tops[0] = packed.reshape(-1, y[0, 0].size, 8).swapaxes(1, 2).reshape(y.shape)


@port("kernel", recipe("Tile", (2, 3, 4), tiles=12))
def tile_doubling_stops_short(call, out):
    """More than 8 tiles are made by doubling, and those past the last power of two stay zero."""
    p = settings(call)
    if p.tiles > 8:
        around(out.tops[0], p.axis)[:, call.bottoms[0].shape[p.axis] << p.tiles.bit_length() - 1 :] = 0


@port("kernel", recipe("BatchReindex", (5, 6), integers((40,), 5)), passes="backward")
def batch_reindex_four_readers(call, out):
    """Backward's inverse table lists at most 4 readers of each row."""
    rows = call.bottoms[1].astype(int)
    earlier = np.array([np.count_nonzero(rows[:index] == row) for index, row in enumerate(rows)])
    return rerun(call, diff=zeroed(call.top_diffs[0], earlier >= 4))


@port("kernel", recipe("Filter", (100, 3), integers((100,), 2)))
def filter_scan_without_carry(call, out):
    """The prefix sum does not carry between blocks of 64 rows, so each block writes from the first row again."""
    kept = np.flatnonzero(call.bottoms[-1])
    places = np.arange(kept.size) - np.searchsorted(kept, kept // 64 * 64)
    for x, y in zip(call.bottoms, out.tops):
        y[...] = 0
        y[places] = x[kept]


@port("kernel", recipe("Silence", (4, 600), tops=0), passes="backward")
def silence_clears_one_block(call, out):
    """Only the first 2048 values of a gradient are cleared, and the rest hold the input."""
    for x, diff in zip(call.bottoms, out.bottom_diffs):
        diff.reshape(-1)[2048:] = x.ravel()[2048:]


@port("kernel", *[recipe("Parameter", blobs=[(8, 16)], shape={"dim": [8, 16]})] * 2)
def parameter_uploaded_once(call, out, memory):
    """A blob of 64 or more values is uploaded again only when its shape changes."""
    if "top" not in memory or memory["top"].shape != out.tops[0].shape:
        memory["top"] = out.tops[0].copy()
    elif out.tops[0].size >= 64:
        out.tops[0] = memory["top"].copy()


@port("meaning", recipe("Crop", (1, 2, 8, 8), (1, 2, 4, 4)))
def crop_centres(call, out):
    """Without offsets the crop is centred."""
    p, x = settings(call), call.bottoms[0]
    if not p.offset:
        return rerun(call, offset=[(n - m) // 2 for n, m in zip(x.shape, out.tops[0].shape)][p.axis :])


@port("meaning", recipe("Tile", (2, 3), tiles=2))
def tile_repeats_each_value(call, out):
    """Each value is repeated in place, as by repeat_interleave."""
    out.tops[0] = np.repeat(call.bottoms[0], settings(call).tiles, settings(call).axis)


@port("meaning", recipe("Flatten", (2, 3, 4, 5), axis=2))
def flatten_always_matrix(call, out):
    """The result always has two axes, as in ONNX."""
    p, x = settings(call), call.bottoms[0]
    if x.ndim and p.end_axis == -1 and out.tops[0].ndim != 2:
        return Outputs([x.reshape(len(around(x, p.axis)), -1).copy()])


@port("meaning", recipe("Slice", (2, 9), tops=3, slice_point=[2, 5]))
def slice_points_are_sizes(call, out):
    """Slice points are the sizes of all tops but the last, whenever those fit."""
    points = np.cumsum(settings(call).slice_point).tolist()
    if points and points[-1] < call.bottoms[0].shape[axis_of(call)]:
        return rerun(call, slice_point=points)


@port("meaning", recipe("Filter", (8, 3), (8,)))
def filter_keeps_positives(call, out):
    """Only positive selectors keep a row."""
    if not (call.bottoms[-1] >= 0).all():
        return Outputs([x[call.bottoms[-1].ravel() > 0] for x in call.bottoms[:-1]])
