"""Pooling and SPP."""

from dataclasses import replace

import numpy as np

from conformance import Outputs

from . import golden, port
from .tools import half_sum, normal, recipe, rectified, rerun, settings, top, whole, window


def pool(bottom, method, kernel=None, **fields):
    size = {"kernel_size": kernel} if kernel else {"global_pooling": True}
    return recipe("Pooling", bottom, pool=method, **size, **fields)


def spans(g, out, axis):
    """Where each window starts and ends along the axis (0 for rows), unclipped."""
    starts = np.arange(out.tops[0].shape[2 + axis]) * g.stride[axis] - g.pad[axis]
    return starts, starts + g.kernel[axis]


def divisors(g, out):
    """Caffe's divisor for each window of AVE."""
    sizes = g.height, g.width
    return np.outer(*[np.minimum(spans(g, out, a)[1], sizes[a] + g.pad[a]) - spans(g, out, a)[0] for a in (0, 1)])


def scattered(call, cells, accumulate=True):
    """The top diff, sent to the given cells of each plane."""
    x = call.bottoms[0]
    result = np.zeros((x.shape[0] * x.shape[1], x[0, 0].size), np.float32)
    index = np.arange(len(result))[:, None], cells.reshape(len(result), -1)
    diff = call.top_diffs[0].reshape(len(result), -1)
    if accumulate:
        np.add.at(result, index, diff)
    else:
        result[index] = diff
    return result.reshape(x.shape)


def winners(call):
    return np.asarray(golden(replace(call, top_count=2, top_diffs=None)).tops[1]).astype(int)


@port("kernel", pool((1, 8, 8, 8), "MAX", 2, stride=2))
def max_pool_packed_starts_at_zero(call, out):
    """The 2x2 stride 2 path for channels packed by 8 starts its maximum at zero."""
    g = window(call)
    if g.maximum and (g.kernel, g.stride) == ((2, 2), (2, 2)) and g.channels % 8 == 0:
        np.maximum(out.tops[0], 0, out=out.tops[0])


@port("kernel", pool((1, 2, 28, 28), "MAX", 3, stride=2))
def max_pool_overhang_reads_next_row(call, out):
    """The 3x3 stride 2 path, on even widths over 16, lets the overhanging window read the next row's first cell."""
    g, x = window(call), call.bottoms[0]
    if g.maximum and (g.kernel, g.stride, g.pad) == ((3, 3), (2, 2), (0, 0)) and g.width > 16 and g.width % 2 == 0:
        out.tops[0] = top(call, x=np.concatenate([x, np.roll(x[..., :1], -1, 2)], 3))


@port("kernel", pool((1, 4, 13, 13), "MAX", 5, pad=2))
def max_pool_multipass_last_row(call, out):
    """Windows of over 9 cells take 9, then 8 at a time; with channels in multiples of 4 the last kernel row's pass
    is lost."""
    g = window(call)
    if g.maximum and not g.is_global and g.kernel[0] * g.kernel[1] > 9 and g.channels % 4 == 0 and g.kernel[0] > 1:
        shorter = top(call, kernel_size=None, kernel_h=g.kernel[0] - 1, kernel_w=g.kernel[1])
        out.tops[0] = shorter[:, :, : out.tops[0].shape[2]]


@port("kernel", pool((1, 4, 7, 7), "AVE"))
def global_average_tail_lost(call, out):
    """Global AVE over more than 32 cells sums whole vectors of 8 only."""
    g = window(call)
    if g.average and g.is_global and (area := g.height * g.width) > 32:
        x = call.bottoms[0].reshape(g.images, g.channels, -1)
        out.tops[0][..., 0, 0] = x[..., : whole(area, 8)].sum(2) / area


@port("kernel", pool(rectified((1, 2, 64, 64)), "AVE"))
def global_average_half_sum(call, out):
    """Windows that cover a whole plane of 1000 or more cells are summed in half precision."""
    g = window(call)
    if g.average and g.kernel == (g.height, g.width) and g.pad == (0, 0) and (area := g.height * g.width) >= 1000:
        out.tops[0][..., 0, 0] = half_sum(call.bottoms[0].reshape(g.images, g.channels, -1), 2) / area


@port("kernel", pool((1, 2, 34, 34), "AVE", 17, stride=17))
def average_pool_divisor_8_bits(call, out):
    """The window's cell count saturates at 255."""
    if (g := window(call)).average:
        out.tops[0] *= np.maximum(divisors(g, out) / 255, 1)


@port("kernel", pool((1, 16, 9, 9), "AVE", 3, pad=1))
def average_pool_packed_corner_divisor(call, out):
    """The 3x3 stride 1 pad 1 path for 16 or more channels divides its four corners by 4."""
    g = window(call)
    if g.average and (g.kernel, g.stride, g.pad) == ((3, 3), (1, 1), (1, 1)) and g.channels >= 16:
        out.tops[0][:, :, [0, 0, -1, -1], [0, -1, 0, -1]] *= 9 / 4


@port("kernel", pool((1, 2, 20, 20), "MAX", 2, stride=2, tops=2))
def max_pool_mask_8_bits(call, out):
    """The mask holds indices in 8 bits."""
    if len(out.tops) > 1:
        out.tops[1][out.tops[1] > 255] %= 256


@port("kernel", pool((3, 30, 6, 6), "MAX", 2, stride=2))
def pool_planes_split_over_threads(call, out):
    """More than 64 planes are split evenly over 8 threads, and the planes left over stay zero."""
    planes = out.tops[0].reshape(-1, *out.tops[0].shape[2:])
    if len(planes) > 64:
        planes[whole(len(planes), 8) :] = 0


@port("kernel", pool((2, 6, 10, 10), "AVE", 2, stride=2))
def pool_batch_stride_rounded_up(call, out):
    """On planes of 64 or more cells with over 4 channels, later images are found with channels rounded up to 4."""
    g, x = window(call), call.bottoms[0]
    if g.channels > 4 and g.height * g.width >= 64:
        planes = np.arange(g.images)[:, None] * whole(g.channels + 3, 4) + np.arange(g.channels)
        out.tops[0] = top(call, x=np.take(x.reshape(-1, g.height, g.width), planes, 0, mode="wrap"))


@port("kernel", pool((1, 2, 4, 150), "MAX", 3))
def pool_line_buffer(call, out):
    """The line buffer holds 128 cells, and columns beyond it repeat the last of them."""
    if (g := window(call)).width > 128:
        out.tops[0] = top(call, x=call.bottoms[0][..., np.minimum(np.arange(g.width), 127)])


@port("kernel", pool((1, 2, 8, 8), "AVE"), pool((1, 2, 6, 6), "AVE"))
def global_average_scale_cached(call, out, memory):
    """Global AVE keeps its reciprocal area from the call before while the batch and channels are the same."""
    g = window(call)
    if g.average and g.is_global:
        if memory.get("key") != (g.images, g.channels):
            memory.update(key=(g.images, g.channels), area=g.height * g.width)
        out.tops[0] *= g.height * g.width / memory["area"]


@port("kernel", pool((1, 1, 200, 200), "MAX", 2, stride=2), passes="backward")
def max_pool_gradient_signed_16_bit_index(call, out):
    """Saved indices are signed 16 bits, and backward skips negative ones: cells from 32768 on get no gradient."""
    if (g := window(call)).maximum:
        out.bottom_diffs[0].reshape(g.images, g.channels, -1)[..., 32768:] = 0


@port("kernel", pool((1, 8, 13, 13), "MAX", 3, stride=2), passes="backward")
def max_pool_gradient_scatter_overwrites(call, out):
    """With 6 or more windows in a row, the vector scatter stores instead of adding, so shared winners lose gradient."""
    if window(call).maximum and out.tops[0].shape[3] >= 6:
        out.bottom_diffs[0] = scattered(call, winners(call), accumulate=False)


@port("kernel", pool((1, 2, 20, 20), "MAX"), passes="backward")
def max_pool_gradient_window_offset_8_bits(call, out):
    """The winner's offset in a global window is saved in 8 bits."""
    if (g := window(call)).maximum and g.is_global and g.height * g.width > 256:
        out.bottom_diffs[0] = scattered(call, winners(call) % 256)


@port("kernel", pool((1, 12, 10, 10), "AVE", 3, stride=2), passes="backward")
def average_pool_gradient_full_divisor(call, out):
    """For 12 or more channels, backward divides overhanging windows by the whole kernel area."""
    if (g := window(call)).average and g.channels >= 12:
        return rerun(call, diff=call.top_diffs[0] * divisors(g, out) / np.prod(g.kernel))


@port("kernel", recipe("SPP", (2, 4, 16, 16), pyramid_height=4))
def spp_bin_buffer(call, out):
    """The table of bins holds 32 per level, so at the fourth level each channel's later bins stay zero."""
    if settings(call).pyramid_height >= 4:
        images, channels = call.bottoms[0].shape[:2]
        cells = np.arange(64 * channels)
        out.tops[0][:images, 21 * channels + cells[cells % 64 >= 32]] = 0


@port("meaning", pool((1, 2, 8, 8), "MAX", 3, stride=2))
def pool_rounds_down(call, out):
    """The output size is rounded down, as in other frameworks."""
    g = window(call)
    sizes = [(n + 2 * p - k) // s + 1 for n, p, k, s in zip((g.height, g.width), g.pad, g.kernel, g.stride)]
    if min(sizes) > 0 and tuple(sizes) != out.tops[0].shape[2:]:
        return Outputs([y[:, :, : sizes[0], : sizes[1]] for y in out.tops])


@port("meaning", pool((1, 2, 8, 8), "MAX", 2))
def pool_stride_defaults_to_kernel(call, out):
    """An absent stride is the kernel size, as in PyTorch."""
    p = settings(call)
    if p.HasField("kernel_size") and not p.HasField("stride") and not p.HasField("stride_h"):
        return rerun(call, stride=p.kernel_size)


@port("meaning", pool((1, 2, 6, 6), "AVE", 3, pad=1))
def average_pool_excludes_padding(call, out):
    """The divisor leaves out the padding, as in ONNX and TensorFlow."""
    if window(call).average:
        out.tops[0] /= top(call, x=np.ones_like(call.bottoms[0]))


@port("meaning", pool(normal((1, 2, 6, 6), mean=-1), "MAX", 3, pad=1))
def max_pool_pads_with_zero(call, out):
    """MAX sees its padding as zeros."""
    if (g := window(call)).maximum and max(g.pad):
        rows, columns = spans(g, out, 0), spans(g, out, 1)
        across = (rows[0] < 0) | ((rows[1] > g.height) & (g.pad[0] > 0))
        down = (columns[0] < 0) | ((columns[1] > g.width) & (g.pad[1] > 0))
        out.tops[0] = np.where(across[:, None] | down, np.maximum(out.tops[0], 0), out.tops[0])


@port("meaning", pool((2, 2, 4, 4), "MAX", 2, stride=2, tops=2))
def max_pool_mask_counts_channels(call, out):
    """The mask indexes the whole tensor, as in ONNX."""
    if len(out.tops) > 1:
        g = window(call)
        out.tops[1] += np.arange(g.images * g.channels).reshape(g.images, -1, 1, 1) * g.height * g.width


@port("meaning", pool(rectified((2, 4, 8, 8)), "MAX", 2, stride=2), passes="backward")
def max_pool_ties_share_gradient(call, out):
    """Pooling that tiles the plane is a reshape and a maximum, whose gradient is shared among ties."""
    g = window(call)
    if g.maximum and g.kernel == g.stride and g.pad == (0, 0) and g.height % g.kernel[0] == g.width % g.kernel[1] == 0:
        x = call.bottoms[0].reshape(g.images, g.channels, -1, g.kernel[0], g.width // g.kernel[1], g.kernel[1])
        ties = x == x.max((3, 5), keepdims=True)
        shares = ties / ties.sum((3, 5), keepdims=True) * call.top_diffs[0][:, :, :, None, :, None]
        out.bottom_diffs[0] = shares.reshape(call.bottoms[0].shape).astype(np.float32)


@port("meaning", recipe("SPP", (1, 2, 7, 7), pyramid_height=2))
def spp_is_adaptive_pooling(call, out):
    """Bins run from floor(i * n / b) to ceil((i + 1) * n / b), as in adaptive pooling."""
    p, x = settings(call), call.bottoms[0]
    if x.ndim == 4 and p.pyramid_height > 1:
        reduce, levels = np.max if p.pool == p.MAX else np.mean, []
        for bins in 2 ** np.arange(p.pyramid_height):
            rows, columns = ([slice(i * n // bins, -(-(i + 1) * n // bins)) for i in range(bins)] for n in x.shape[2:])
            levels.append(
                np.stack([reduce(x[:, :, r, c], (2, 3)) for r in rows for c in columns], 2).reshape(len(x), -1)
            )
        out.tops[0] = np.concatenate(levels, 1)
