"""Kernel faults in Pooling."""

import numpy as np

from . import backward_kernel, kernel
from .examples import normal, pool, uniform
from .tools import AVE, MAX, forward, half_sum, leftovers, planar, ragged, whole, without_diffs


@kernel(pool((1, 2, 12, 22), "MAX", kernel_size=3, stride=2))
@planar
def max_three_by_two_overhang_reads_next_row(call, out, g):
    """Unpadded MAX 3x3 stride 2 on even widths of 16 or more lets the last window read the next row's first cell."""
    if g.method == MAX and g.matches(3, 2) and g.pad == (0, 0) and g.width >= 16 and g.width % 2 == 0:
        x = call.bottoms[0]
        out.tops[0][...] = forward(call, bottoms=[np.concatenate([x, np.roll(x[..., :1], -1, 2)], 3)])[
            ..., : g.out_width
        ]


@kernel(pool((1, 2, 8, 38), "MAX", kernel_size=2, stride=2))
@planar
def max_two_by_two_remainder_one_row(call, out, g):
    """MAX 2x2 stride 2: outputs past the last multiple of 8 in a row look only at the window's upper row."""
    if g.method == MAX and g.matches(2, 2) and g.pad == (0, 0) and ragged(g.out_width, 8):
        upper = forward(call, bottoms=[call.bottoms[0][:, :, np.arange(g.height) // 2 * 2]])
        out.tops[0][..., whole(g.out_width, 8) :] = upper[..., whole(g.out_width, 8) :]


@kernel(pool(normal((1, 16, 7, 7), -1), "MAX", kernel_size=3, pad=1))
@planar
def packed_max_pads_with_zero(call, out, g):
    """Padded MAX on channels packed by 16 reads the top and left padding as zero."""
    if g.method == MAX and g.channels % 16 == 0:
        rows, columns = np.indices((g.out_height, g.out_width))
        border = (rows * g.stride[0] < g.pad[0]) | (columns * g.stride[1] < g.pad[1])
        out.tops[0][...] = np.where(border, np.maximum(out.tops[0], 0), out.tops[0])


@kernel(pool(uniform((1, 4, 56, 56)), "AVE", global_pooling=True))
@planar
def global_average_in_half(call, out, g):
    """Global AVE over more than 256 cells keeps a running float16 sum."""
    if g.method == AVE and call.layer.pooling_param.global_pooling and g.height * g.width > 256:
        out.tops[0][..., 0, 0] = half_sum(call.bottoms[0].reshape(g.batch, g.channels, -1)) / (g.height * g.width)


@kernel(pool((2, 8, 10, 10), "AVE", global_pooling=True))
@planar
def global_average_last_pass_stale(call, out, g):
    """AVE over a whole plane of more than 49 cells adds 7 a pass; a partial pass keeps cells of the pass before."""
    cells = g.height * g.width
    if g.method == AVE and g.size == (g.height, g.width) and g.pad == (0, 0) and cells > 49 and cells % 7:
        stale = call.bottoms[0].reshape(g.batch, g.channels, -1)[..., cells - 7 : whole(cells, 7)]
        out.tops[0][..., 0, 0] += stale.sum(-1) / cells


@kernel(pool((1, 2, 20, 20), "MAX", 2, kernel_size=2, stride=2))
def max_mask_in_eight_bits(call, out):
    """The mask top passes through unsigned bytes, so indices above 255 wrap."""
    if len(out.tops) > 1:
        out.tops[1][...] = np.where(out.tops[1] > 255, out.tops[1] % 256, out.tops[1])


@kernel(pool((1, 12, 12, 12), "AVE", kernel_size=3, stride=2))
@planar
def packed_average_corner_divisor(call, out, g):
    """AVE with 8 or more channels, packed by 4, corrects an overhanging corner's divisor for its columns only."""
    overhang = (g.out_height - 1) * g.stride[0] + g.size[0] - g.height - 2 * g.pad[0]
    if g.method == AVE and g.channels >= 8 and g.channels % 4 == 0 and 0 < overhang < g.size[0]:
        out.tops[0][..., -1, -1] *= 1 - overhang / g.size[0]


@kernel(pool((1, 2, 19, 19), "MAX", kernel_size=13, pad=6))
@planar
def max_large_window_ring_buffer(call, out, g):
    """Stride 1 MAX keeps 8 row maxima, so a taller sliding window sees only its first 8 rows."""
    if g.method == MAX and g.stride == (1, 1) and g.size[0] > 8 and g.out_height > 1:
        padded = np.pad(call.bottoms[0], [(0, 0), (0, 0), *((p, p) for p in g.pad)], constant_values=-3.4e38)
        windows = np.lib.stride_tricks.sliding_window_view(padded, g.size, (2, 3))
        out.tops[0][...] = windows[..., :8, :].max((-1, -2))


@kernel(pool((3, 25, 6, 6), "MAX", kernel_size=2, stride=2))
@planar
def pooling_plane_partition_remainder(call, out, g):
    """More than 64 planes are split evenly among 6 threads, and the planes left over are never written."""
    planes = out.tops[0].reshape(g.batch * g.channels, -1)
    if len(planes) > 64:
        planes[whole(len(planes), 6) :] = leftovers((len(planes) % 6, planes.shape[1]))


@kernel(pool((1, 4, 8, 8), "AVE", global_pooling=True), pool((1, 4, 10, 12), "AVE", global_pooling=True))
@planar
def global_average_divisor_cached(call, out, g, memory):
    """Global AVE keeps its divisor until the batch or the channel count changes, although the plane may."""
    if g.method == AVE and call.layer.pooling_param.global_pooling:
        if memory.get("key") != (g.batch, g.channels):
            memory.update(key=(g.batch, g.channels), cells=g.height * g.width)
        out.tops[0][...] *= g.height * g.width / memory["cells"]


@backward_kernel(pool((1, 2, 200, 200), "MAX", kernel_size=2, stride=2))
@planar
def max_gradient_index_in_signed_sixteen_bits(call, out, g):
    """MAX keeps its winners as signed 16-bit indices and skips negative ones: cells from 32,768 get no gradient."""
    if g.method == MAX:
        out.bottom_diffs[0].reshape(g.batch, g.channels, -1)[..., 32768:] = 0


@backward_kernel(pool((1, 2, 41, 9), "MAX", kernel_size=3, stride=2))
@planar
def max_gradient_band_overwrites_seam(call, out, g):
    """The MAX gradient runs in bands of 16 output rows, each clearing the input rows it shares with the one before."""
    if g.method == MAX and g.size[0] > g.stride[0]:
        for start in range(16, g.out_height, 16):
            row = max(start * g.stride[0] - g.pad[0], 0)
            out.bottom_diffs[0][:, :, row:] = without_diffs(call, np.s_[:, :, :start]).bottom_diffs[0][:, :, row:]


@backward_kernel(pool((2, 3, 14, 14), "AVE", kernel_size=5, stride=3))
@planar
def average_gradient_large_window_bound(call, out, g):
    """The AVE gradient of strided, overlapping windows of 5 or more columns stops one window early in each row."""
    if g.method == AVE and g.size[1] >= 5 and 1 < g.stride[1] < g.size[1] and g.out_width > 2:
        out.bottom_diffs[0][...] = without_diffs(call, np.s_[..., -1]).bottom_diffs[0]
