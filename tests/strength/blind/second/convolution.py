"""Kernel faults in Convolution, depthwise Convolution, Deconvolution and Im2col."""

import numpy as np

from . import backward_kernel, kernel
from .examples import conv, deconv, depthwise, recipe
from .tools import (
    bfloat_truncated,
    channel_bias,
    convolve_padded,
    first,
    forward,
    half_sum,
    leftovers,
    padded_by,
    planar,
    ragged,
    rerun,
    whole,
    without_diffs,
    zeroed,
)


@kernel(conv((1, 16, 15, 15), 16, 3, pad=1))
@planar
def winograd_partial_tile_column(call, out, g):
    """3x3 stride 1 with 16 or more channels in and out: a partial 6-wide tile reads zeros for the last input column."""
    if g.matches(3, 1) and g.group == 1 and min(g.channels, g.outputs) >= 16 and ragged(g.out_width, 6):
        out.tops[0][...] = forward(call, bottoms=first(call.bottoms, zeroed(call.bottoms[0], np.s_[..., -1])))


@kernel(conv((1, 16, 14, 14), 32, 1, stride=2))
@planar
def pointwise_stride_two_row_step(call, out, g):
    """1x1 stride 2, unpadded, channels a multiple of 8, even width: the row step is one short, so rows drift left."""
    if g.matches(1, 2) and g.pad == (0, 0) and g.channels % 8 == 0 and g.width % 2 == 0:
        rows, columns = np.indices((g.height, g.width))
        drifted = call.bottoms[0].reshape(g.batch, g.channels, -1)[..., rows * g.width + columns - rows // 2]
        out.tops[0][...] = forward(call, bottoms=first(call.bottoms, drifted))


@kernel(conv((1, 3, 32, 32), 16, 7, stride=2, pad=3))
@planar
def stem_right_padding_wraps(call, out, g):
    """The 7x7 stride 2 pad 3 path for three channels reads the next row's start in place of the right padding."""
    if g.matches(7, 2) and g.pad == (3, 3) and g.channels == 3 and g.width >= 3:
        padded = padded_by(call, g)
        padded[:, :, 3:-4, -3:] = call.bottoms[0][:, :, 1:, :3]
        out.tops[0][...] = convolve_padded(call, padded)


@kernel(conv((1, 48, 6, 6), 8, 3))
@planar
def convolution_depth_block_remainder(call, out, g):
    """The GEMM runs its depth in blocks of 384 and loses the remainder after the last whole block."""
    weights = call.blobs[0].reshape(g.outputs, -1)
    if ragged(weights.shape[1], 384):
        weights = zeroed(weights, np.s_[:, whole(weights.shape[1], 384) :])
        out.tops[0][...] = forward(call, blobs=first(call.blobs, weights.reshape(call.blobs[0].shape)))


@kernel(conv((1, 32, 5, 5), 12, 3))
@planar
def convolution_bias_per_depth_block(call, out, g):
    """Outputs past the last multiple of 8 get the bias once for each block of 256 in the GEMM's depth."""
    if len(call.blobs) > 1 and ragged(g.outputs, 8):
        start = whole(g.outputs, 8)
        out.tops[0][:, start:] += (call.blobs[0][0].size - 1) // 256 * channel_bias(call)[start:]


@kernel(conv((1, 12, 7, 7), 18, 3, group=3))
@planar
def grouped_bias_packed_offset(call, out, g):
    """With over 4 outputs a group, not a multiple of 4, each group's bias is read at an offset rounded up to 4."""
    each = g.outputs // g.group
    if g.group > 1 and len(call.blobs) > 1 and ragged(each, 4):
        index = np.arange(g.outputs) // each * (whole(each, 4) + 4) + np.arange(g.outputs) % each
        out.tops[0][...] = forward(call, blobs=[call.blobs[0], np.pad(call.blobs[1], (0, 4 * g.group))[index]])


@kernel(conv((6, 4, 12, 12), 8, 3, pad=1))
@planar
def convolution_batch_threads_remainder(call, out, g):
    """Planes of 100 outputs or more are split by image among 4 threads; the images left over stay zero."""
    if ragged(g.batch, 4) and g.out_height * g.out_width >= 100:
        out.tops[0][whole(g.batch, 4) :] = 0


@kernel(conv((2, 8, 10, 10), 8, 5, pad=2))
@planar
def five_by_five_top_padding_from_previous_image(call, out, g):
    """5x5 stride 1 pad 2 with 8 or more channels: later images see the previous image's last row above their first."""
    if g.matches(5, 1) and g.pad == (2, 2) and g.channels >= 8:
        padded = padded_by(call, g)
        padded[1:, :, 1, 2:-2] = call.bottoms[0][:-1, :, -1]
        out.tops[0][...] = convolve_padded(call, padded)


@kernel(conv((1, 4, 30, 30), 4, 3, pad=12, dilation=12))
@planar
def dilated_tap_offset_in_eight_bits(call, out, g):
    """Tap offsets in the plane are 8 bits wide when dilated, and kernel rows whose offset exceeds 255 are lost."""
    lost = np.arange(g.size[0]) * g.dilation[0] * g.width > 255
    if g.dilation[0] > 1 and lost.any():
        out.tops[0][...] = forward(call, blobs=first(call.blobs, zeroed(call.blobs[0], np.s_[:, :, lost])))


@kernel(conv((1, 1, 270, 270), 2, 3, pad=1))
@planar
def convolution_pixel_index_in_sixteen_bits(call, out, g):
    """The indirection table holds 16-bit pixel indices, so pixels past 65,535 read from the start of the plane."""
    if g.height * g.width > 65536:
        wrapped = call.bottoms[0].reshape(g.batch, g.channels, -1)[..., np.arange(g.height * g.width) % 65536]
        out.tops[0][...] = forward(call, bottoms=first(call.bottoms, wrapped.reshape(call.bottoms[0].shape)))


@kernel(conv((1, 8, 17, 17), 8, (7, 1), pad=[3, 0]))
@planar
def column_kernel_last_tap_lost(call, out, g):
    """The path for kx1 kernels with k of 7 or more takes taps in pairs and loses the odd one."""
    if g.size[1] == 1 and g.size[0] >= 7 and g.size[0] % 2:
        out.tops[0][...] = forward(call, blobs=first(call.blobs, zeroed(call.blobs[0], np.s_[:, :, -1])))


@kernel(conv((1, 128, 7, 7), 64, 1))
@planar
def wide_pointwise_truncates_to_bfloat(call, out, g):
    """1x1 with 128 or more inputs and 64 or more outputs truncates both operands to bfloat16."""
    if g.size == (1, 1) and g.channels >= 128 and g.outputs >= 64:
        bottoms, blobs = (first(arrays, bfloat_truncated(arrays[0])) for arrays in (call.bottoms, call.blobs))
        out.tops[0][...] = forward(call, bottoms=bottoms, blobs=blobs)


@kernel(conv((1, 8, 8, 8), 8, 3), conv((1, 8, 8, 8), 8, 3))
@planar
def winograd_weights_cached(call, out, g, memory):
    """3x3 stride 1 with 8 or more channels reuses the transformed weights if the last such call had the same layer."""
    if g.matches(3, 1) and g.channels >= 8:
        key = (call.layer.SerializeToString(), call.blobs[0].shape)
        if memory.get("key") != key:
            memory.update(key=key, weights=call.blobs[0].copy())
        out.tops[0][...] = forward(call, blobs=first(call.blobs, memory["weights"]))


@backward_kernel(conv((10, 3, 6, 6), 4, 3))
@planar
def convolution_weight_gradient_last_chunk_only(call, out, g):
    """Each chunk of 8 images overwrites the weight gradient of the chunk before."""
    if g.batch > 8:
        out.blob_diffs[0][...] = without_diffs(call, np.s_[: whole(g.batch - 1, 8)]).blob_diffs[0]


@backward_kernel(conv((1, 8, 14, 14), 8, 3, stride=2))
@planar
def strided_input_gradient_edge_uninitialised(call, out, g):
    """With stride 2 and 8 or more channels, a last input row that no window covers keeps what its buffer held."""
    reach = (g.out_height - 1) * g.stride[0] + (g.size[0] - 1) * g.dilation[0] + 1 - g.pad[0]
    if g.stride == (2, 2) and g.channels >= 8 and reach < g.height:
        out.bottom_diffs[0][:, :, -1] = leftovers((g.batch, g.channels, g.width))


@backward_kernel(conv((2, 2, 48, 48), 4, 3, pad=1))
@planar
def convolution_bias_gradient_in_half(call, out, g):
    """The bias gradient of planes with over 1,024 outputs is a running float16 sum."""
    if len(call.blobs) > 1 and g.out_height * g.out_width > 1024:
        out.blob_diffs[1][...] = sum(half_sum(diff.swapaxes(0, 1).reshape(g.outputs, -1)) for diff in call.top_diffs)


@backward_kernel(conv((1, 8, 7, 7), 40, 1))
@planar
def pointwise_input_gradient_output_remainder(call, out, g):
    """The 1x1 stride 1 input gradient loses the output channels past the last multiple of 32."""
    if g.matches(1, 1) and g.group == 1 and ragged(g.outputs, 32):
        out.bottom_diffs[0][...] = without_diffs(call, np.s_[:, whole(g.outputs, 32) :]).bottom_diffs[0]


@backward_kernel(conv((1, 3, 26, 26), 4, 3, pad=1))
@planar
def weight_gradient_row_bands_overlap(call, out, g):
    """Over 24 output rows are split into two bands that both add the middle row to the weight gradient."""
    if g.out_height > 24:
        counts = 1 + (np.arange(g.out_height) == g.out_height // 2).astype(np.float32)[:, None]
        out.blob_diffs[0][...] = rerun(call, top_diffs=[diff * counts for diff in call.top_diffs]).blob_diffs[0]


@kernel(conv((1, 4, 8, 8, 8), 4, 3, pad=1))
def volume_last_slice_stale(call, out):
    """A 3x3x3 convolution with 8 or more output slices repeats the last slice but one as the last."""
    top = out.tops[0]
    if top.ndim == 5 and call.blobs[0].shape[2:] == (3, 3, 3) and top.shape[2] >= 8:
        top[:, :, -1] = top[:, :, -2]


@kernel(depthwise((1, 8, 14, 14), 3, stride=2, pad=1))
@planar
def depthwise_stride_two_even_width(call, out, g):
    """Depthwise 3x3 stride 2 pad 1 on even widths of 10 or more takes the last column for padding."""
    if g.depthwise and g.matches(3, 2) and g.pad == (1, 1) and g.width >= 10 and g.width % 2 == 0:
        out.tops[0][...] = forward(call, bottoms=first(call.bottoms, zeroed(call.bottoms[0], np.s_[..., -1])))


@kernel(depthwise((1, 20, 7, 7), 3, pad=1))
@planar
def depthwise_channel_remainder_bias(call, out, g):
    """Depthwise channels past the last multiple of 16 get no bias."""
    if g.depthwise and len(call.blobs) > 1 and ragged(g.outputs, 16):
        out.tops[0][:, whole(g.outputs, 16) :] -= channel_bias(call)[whole(g.outputs, 16) :]


@kernel(depthwise((1, 8, 9, 9), 7, pad=3))
@planar
def depthwise_multipass_last_taps(call, out, g):
    """Depthwise kernels of over 25 taps run in passes of 9 and lose the taps of the partial pass."""
    taps = g.size[0] * g.size[1]
    if g.depthwise and taps > 25:
        weights = zeroed(call.blobs[0].reshape(-1, taps), np.s_[:, whole(taps, 9) :])
        out.tops[0][...] = forward(call, blobs=first(call.blobs, weights.reshape(call.blobs[0].shape)))


@kernel(depthwise((1, 8, 6, 6), 3, multiplier=2))
@planar
def packed_depthwise_multiplier_order(call, out, g):
    """Depthwise with a multiplier, on channels packed by 8, writes its outputs multiplier first."""
    if g.depthwise and g.channels % 8 == 0:
        top = out.tops[0]
        top[...] = top.reshape(g.batch, g.channels, -1, *top.shape[2:]).swapaxes(1, 2).reshape(top.shape)


@kernel(depthwise((1, 4, 11, 11), 5, pad=2))
@planar
def depthwise_five_odd_row(call, out, g):
    """Depthwise 5x5 stride 1 on channels packed by 4 makes two rows at a time; an odd last row is only its bias."""
    if g.depthwise and g.matches(5, 1) and g.channels % 4 == 0 and ragged(g.out_height, 2):
        out.tops[0][:, :, -1:] = channel_bias(call)


@kernel(depthwise((1, 16, 10, 10), 3, pad=2, dilation=2))
@planar
def dilated_depthwise_clamps_border(call, out, g):
    """Dilated depthwise with 16 or more channels clamps its coordinates, so padding repeats the edge."""
    if g.depthwise and g.channels >= 16 and max(g.dilation) > 1:
        out.tops[0][...] = convolve_padded(call, padded_by(call, g, "edge"))


@backward_kernel(depthwise((1, 16, 8, 8), 3, pad=1))
@planar
def depthwise_input_gradient_unflipped(call, out, g):
    """The depthwise 3x3 stride 1 pad 1 input gradient, for 12 or more channels, does not flip the kernel."""
    if g.depthwise and g.matches(3, 1) and g.pad == (1, 1) and g.channels >= 12:
        out.bottom_diffs[0][...] = rerun(call, blobs=first(call.blobs, call.blobs[0][..., ::-1, ::-1])).bottom_diffs[0]


@backward_kernel(depthwise((2, 4, 6, 40), 3, pad=1))
@planar
def depthwise_weight_gradient_one_warp(call, out, g):
    """The depthwise weight gradient covers only the first 32 output columns."""
    if g.depthwise and g.out_width > 32:
        out.blob_diffs[0][...] = without_diffs(call, np.s_[..., 32:]).blob_diffs[0]


@kernel(deconv((1, 4, 6, 20), 4, 4, stride=2, pad=1))
@planar
def deconvolution_tile_seam(call, out, g):
    """4x4 stride 2 works on 16 input columns at a time, and each tile loses what it spills into the next."""
    if g.matches(4, 2):
        for start in range(16, g.width, 16):
            rest = forward(call, bottoms=first(call.bottoms, zeroed(call.bottoms[0], np.s_[..., :start])))
            seam = np.s_[..., max(2 * start - g.pad[1], 0) : max(2 * start - g.pad[1] + 2, 0)]
            out.tops[0][seam] = rest[seam]


@kernel(deconv((1, 16, 5, 5), 8, 2, stride=2))
@planar
def deconvolution_pixel_shuffle_transposed(call, out, g):
    """2x2 stride 2 with outputs a multiple of 8 uses a pixel shuffle that swaps the kernel's rows and columns."""
    if g.matches(2, 2) and g.outputs % 8 == 0:
        out.tops[0][...] = forward(call, blobs=first(call.blobs, call.blobs[0].swapaxes(2, 3)))


@kernel(deconv((1, 2, 4, 4), 2, 16, stride=8, pad=4))
@planar
def deconvolution_subkernel_table_full(call, out, g):
    """The table of subkernels holds 16; with a larger stride product the later phases give only the bias."""
    rows, columns = np.indices((g.out_height, g.out_width))
    phase = (rows + g.pad[0]) % g.stride[0] * g.stride[1] + (columns + g.pad[1]) % g.stride[1]
    out.tops[0][...] = np.where(phase >= 16, channel_bias(call), out.tops[0])


@kernel(deconv((3, 8, 8, 8), 4, 3, stride=2))
@planar
def deconvolution_canvas_last_row_kept(call, out, g):
    """On canvases of over 256 cells the last row is not cleared between images, so it accumulates."""
    if g.out_height * g.out_width > 256:
        out.tops[0][:, :, -1:] = np.cumsum(out.tops[0][:, :, -1:] - channel_bias(call), axis=0) + channel_bias(call)


@kernel(deconv((1, 21, 5, 5), 6, 3, stride=2))
@planar
def deconvolution_input_remainder_doubled(call, out, g):
    """The last vector of 8 input channels overlaps the one before, and the overlap is added twice."""
    if g.group == 1 and ragged(g.channels, 8):
        weights = call.blobs[0].copy()
        weights[g.channels - 8 : whole(g.channels, 8)] *= 2
        out.tops[0][...] = forward(call, blobs=first(call.blobs, weights))


@kernel(deconv((1, 21, 5, 5), 21, 4, stride=2, pad=1, group=21, bias_term=False))
@planar
def depthwise_deconvolution_remainder_weights(call, out, g):
    """Depthwise channels past the last multiple of 4 use the weights of the first channels."""
    if g.depthwise and ragged(g.channels, 4):
        weights = call.blobs[0].copy()
        weights[whole(g.channels, 4) :] = weights[: g.channels % 4]
        out.tops[0][...] = forward(call, blobs=first(call.blobs, weights))


@backward_kernel(deconv((2, 4, 12, 12), 4, 4, stride=2, pad=1))
@planar
def deconvolution_weight_gradient_pixel_remainder(call, out, g):
    """The weight gradient takes input pixels in blocks of 128 and loses the remainder."""
    if ragged(g.height * g.width, 128):
        kept = zeroed(call.bottoms[0].reshape(g.batch, g.channels, -1), np.s_[..., whole(g.height * g.width, 128) :])
        bottoms = first(call.bottoms, kept.reshape(call.bottoms[0].shape))
        out.blob_diffs[0][...] = rerun(call, bottoms=bottoms).blob_diffs[0]


@backward_kernel(deconv((5, 4, 5, 5), 4, 3, stride=2))
@planar
def deconvolution_input_gradient_odd_image(call, out, g):
    """From 4 images on, the input gradient is made in pairs, and an odd last image repeats the one before."""
    if g.batch >= 4 and g.batch % 2:
        out.bottom_diffs[0][-1] = out.bottom_diffs[0][-2]


@kernel(recipe("Im2col", [(1, 2, 5, 24)], convolution_param={"kernel_size": [3], "pad": [1]}))
@planar
def im2col_row_copy_skips_padding(call, out, g):
    """Rows of 16 or more at stride 1 are copied whole, so the left padding holds the previous row's end."""
    if g.width >= 16 and g.stride == (1, 1) and g.pad[1]:
        padded = padded_by(call, g)
        padded[:, :, g.pad[0] + 1 : g.pad[0] + g.height, g.pad[1] - 1] = call.bottoms[0][:, :, :-1, -1]
        out.tops[0][...] = convolve_padded(call, padded)
