"""Convolution, depthwise convolution, Deconvolution and Im2col."""

import numpy as np

from conformance import Outputs

from . import port
from .tools import bfloat, conv, deconv, forward, half, recipe, rerun, settings, top, whole, window, zeroed


def bias(call):
    return call.blobs[1].reshape(-1, 1, 1) if len(call.blobs) > 1 else np.zeros((settings(call).num_output, 1, 1), "f")


def prepadded(call, x):
    return top(call, bottoms=[x] * len(call.bottoms), pad=None, pad_h=None, pad_w=None)


def padded(call, g):
    return np.pad(call.bottoms[0], [(0, 0), (0, 0), (g.pad[0],) * 2, (g.pad[1],) * 2])


@port("kernel", conv((1, 16, 15, 15), 16, 3, pad=1))
def conv_winograd_partial_tile(call, out):
    """Winograd F(4,3), for 3x3 stride 1 with 16 or more channels in and out, gives only the bias in the last column
    when the output width leaves 3 past a multiple of 4."""
    g, y = window(call), out.tops[0]
    if g and g.plain and g.kernel == (3, 3) and g.stride == (1, 1) and min(g.channels, g.outputs) >= 16:
        y[..., whole(y.shape[3], 4) + 2 :] = bias(call)


@port("kernel", conv((1, 12, 20, 20), 12, 3))
def conv_winograd_half_transform(call, out):
    """Winograd F(6,3), for 3x3 stride 1 with over 8 channels and planes of 12x12 or more, transforms in half precision:
    the last row and column of each 6x6 tile keep only about 6 bits."""
    g, y = window(call), out.tops[0]
    if g and g.plain and g.kernel == (3, 3) and g.stride == (1, 1) and g.channels > 8 and min(g.height, g.width) >= 12:
        step = np.abs(y).max() / 64 + 1e-30
        for edge in (y[:, :, 5::6], y[..., 5::6]):
            edge[...] = np.round(edge / step) * step


@port("kernel", conv((1, 8, 9, 9), 8, 1, stride=2))
def conv_pointwise_stride2_row_step(call, out):
    """The 1x1 stride 2 path for channels packed by 4 steps rows as if the width were even: on odd widths each output
    row starts one cell further off."""
    g, x = window(call), call.bottoms[0]
    if (
        g
        and g.plain
        and (g.kernel, g.stride, g.pad) == ((1, 1), (2, 2), (0, 0))
        and g.channels % 4 == 0
        and g.width % 2
    ):
        cells = np.arange(g.height)[:, None] * g.width + np.arange(g.height)[:, None] // 2 + np.arange(g.width)
        out.tops[0] = top(call, x=np.take(x.reshape(g.images, g.channels, -1), cells, 2, mode="clip"))


@port("kernel", conv((1, 40, 6, 6), 8, 3))
def conv_depth_block_tail_lost(call, out):
    """The GEMM walks its depth (channels times taps) in blocks of 256 and drops a partial block after the first."""
    weights = call.blobs[0].reshape(len(call.blobs[0]), -1)
    if weights.shape[1] > 256:
        return rerun(
            call, weights=zeroed(weights, np.s_[:, whole(weights.shape[1], 256) :]).reshape(call.blobs[0].shape)
        )


@port("kernel", conv((1, 64, 7, 7), 8, 3, pad=1))
def conv_bias_per_depth_block(call, out):
    """The bias is added once for every block of 384 of the GEMM's depth."""
    if g := window(call):
        out.tops[0] += bias(call) * ((call.blobs[0][0].size - 1) // 384) * g.biased


@port("kernel", conv((1, 4, 8, 8), 21, 3))
def conv_output_tail_without_bias(call, out):
    """With more than 16 outputs, those past the last multiple of 8 get no bias."""
    if len(call.blobs) > 1 and call.blobs[1].size > 16:
        return rerun(call, blobs=[call.blobs[0], zeroed(call.blobs[1], np.s_[whole(call.blobs[1].size, 8) :])])


@port("kernel", conv((1, 3, 32, 32), 16, 7, stride=2, pad=3))
def conv_stem_right_border(call, out):
    """The path for 7x7 stride 2 pad 3 on three channels treats the last input column as padding."""
    g = window(call)
    if g and g.channels == 3 and (g.kernel, g.stride, g.pad) == ((7, 7), (2, 2), (3, 3)):
        return rerun(call, x=zeroed(call.bottoms[0], np.s_[..., -1]))


@port("kernel", conv((1, 3, 35, 35), 8, 11, stride=4))
def conv_tap_table_overflow(call, out):
    """The table of tap offsets holds 64 entries; the taps of larger kernels past it are dropped."""
    weights = call.blobs[0]
    if weights[0, 0].size > 64:
        return rerun(
            call, weights=zeroed(weights.reshape(*weights.shape[:2], -1), np.s_[..., 64:]).reshape(weights.shape)
        )


@port("kernel", conv((1, 4, 12, 20), 6, 5, pad=2))
def conv_5x5_padding_wraps(call, out):
    """The 5x5 pad 2 path, for widths of 16 or more, reads its left padding from the end of the row above."""
    g = window(call)
    if g and (g.kernel, g.pad, g.stride) == ((5, 5), (2, 2), (1, 1)) and g.width >= 16:
        x = padded(call, g)
        x[:, :, 3:-2, :2] = call.bottoms[0][:, :, :-1, -2:]
        out.tops[0] = prepadded(call, x)


@port("kernel", conv((3, 8, 10, 10), 8, 3, pad=1))
def conv_dirty_top_padding(call, out):
    """With 8 or more channels the padded scratch image is reused: from the second image on, its top padding holds the
    last row of the image before."""
    g = window(call)
    if g and g.images > 1 and g.pad[0] and g.channels >= 8:
        x = padded(call, g)
        x[1:, :, g.pad[0] - 1] = x[:-1, :, -g.pad[0] - 1]
        out.tops[0] = prepadded(call, x)


@port("kernel", conv((10, 3, 6, 6), 4, 3))
def conv_batch_threads_drop_remainder(call, out):
    """Batches above 8 are split evenly over 4 threads, and the images left over stay zero."""
    if (g := window(call)) and g.images > 8:
        out.tops[0][whole(g.images, 4) :] = 0


@port("kernel", conv((1, 3, 50, 50), 4, 3, pad=1))
def conv_row_band_halo(call, out):
    """Outputs of 48 or more rows are computed in bands of 24, and a band's first row misses the top kernel row."""
    if (g := window(call)) and out.tops[0].shape[2] >= 48 and g.kernel[0] > 1:
        out.tops[0][:, :, 24::24] = top(call, weights=zeroed(call.blobs[0], np.s_[:, :, 0]))[:, :, 24::24]


@port("kernel", conv((1, 1, 260, 260), 1, 3))
def conv_plane_offset_16_bits(call, out):
    """Offsets within an input plane are 16 bits, so cells from 65536 on are read from the start of the plane."""
    if (g := window(call)) and g.height * g.width > 65536:
        x = call.bottoms[0].reshape(g.images, g.channels, -1)
        return rerun(call, x=x[..., np.arange(x.shape[2]) % 65536].reshape(call.bottoms[0].shape))


@port("kernel", conv((1, 8, 17, 17), 8, (1, 7), pad=(0, 3)))
def conv_row_kernel_last_tap(call, out):
    """The path for 1xK kernels with K of 5 or more unrolls taps in pairs and loses an odd last one."""
    if (g := window(call)) and g.kernel[0] == 1 and g.kernel[1] >= 5 and g.kernel[1] % 2:
        return rerun(call, weights=zeroed(call.blobs[0], np.s_[..., -1]))


@port("kernel", conv((1, 4, 20, 20), 4, 3, dilation=6, pad=6))
def conv_atrous_last_phase(call, out):
    """Dilations of 4 or more at stride 1 run as space-to-batch, which leaves only the bias in the rows past the last
    multiple of the dilation."""
    g, y = window(call), out.tops[0]
    if g and g.dilation[0] >= 4 and g.stride == (1, 1) and y.shape[2] > g.dilation[0]:
        y[:, :, whole(y.shape[2], g.dilation[0]) :] = bias(call)


@port("kernel", conv((1, 12, 6, 6), 24, 3, group=2))
def conv_group_straddles_pack(call, out):
    """Input channels packed by 4: when the total is a multiple of 4 but a group's share (over 4) is not, each group
    starts reading at the pack boundary below its first channel."""
    if (g := window(call)) and g.channels % 4 == 0 and (share := g.channels // g.group) > 4 and share % 4:
        channels = np.arange(g.channels)
        return rerun(call, x=call.bottoms[0][:, channels // share * share // 4 * 4 + channels % share])


@port("kernel", conv((1, 32, 7, 7), 16, 1))
def conv_pointwise_pixel_tail(call, out):
    """The 1x1 GEMM, for 32 or more channels, takes pixels by 12, 8, 4, 2 and 1; the single pixel repeats its
    neighbour."""
    if (g := window(call)) and g.plain and g.kernel == (1, 1) and g.channels >= 32:
        y = out.tops[0].reshape(g.images, g.outputs, -1)
        if y.shape[2] > 12 and y.shape[2] % 2:
            y[..., -1] = y[..., -2]


@port("kernel", conv((1, 256, 5, 5), 4, 3))
def conv_deep_sum_bfloat(call, out):
    """Depths of 2048 or more go to a kernel that truncates its operands to bfloat16."""
    if call.blobs[0][0].size >= 2048:
        return rerun(call, x=bfloat(call.bottoms[0]), weights=bfloat(call.blobs[0]))


@port("kernel", *[conv((1, 16, 6, 6), 16, 3)] * 2)
def conv_packed_weights_cached(call, out, memory):
    """Packed weights of 1024 or more values are kept from the call before if the layer and their shape are the same."""
    key = call.layer.SerializeToString(), call.blobs[0].shape
    if memory.get("key") != key:
        memory.update(key=key, weights=call.blobs[0].copy())
    elif call.blobs[0].size >= 1024:
        return rerun(call, weights=memory["weights"])


@port("kernel", conv((1, 4, 8, 12), 4, 3), conv((1, 4, 12, 8), 4, 3))
def conv_indirection_keyed_by_area(call, out, memory):
    """The indirection buffer is rebuilt only when the layer or the plane's area changes, so a turned image is walked
    with the old width."""
    if g := window(call):
        key = call.layer.SerializeToString(), g.height * g.width
        if memory.get("key") != key:
            memory.update(key=key, plane=(g.height, g.width))
        elif memory["plane"] != (g.height, g.width):
            x = call.bottoms[0].reshape(g.images, g.channels, *memory["plane"])
            out.tops[0] = np.resize(top(call, bottoms=[x] * len(call.bottoms)), out.tops[0].shape)


@port("kernel", conv((1, 8, 8, 24), 8, 3, stride=2, pad=1))
def conv_3x3_stride2_wide_planes(call, out):
    """The 3x3 stride 2 path for channels packed by 8 clips columns at the height, so wide planes lose their right."""
    if (g := window(call)) and (g.kernel, g.stride) == ((3, 3), (2, 2)) and g.channels % 8 == 0:
        return rerun(call, x=zeroed(call.bottoms[0], np.s_[..., g.height :]))


@port("kernel", conv((1, 4, 8, 6, 6), 4, 3, pad=1))
def conv_volume_slice_ring(call, out):
    """3-D convolution keeps a ring of 6 input slices without reloading it: deeper slices repeat those 6 before."""
    x = call.bottoms[0]
    if x.ndim == 5 and call.blobs[0].ndim == 5 and x.shape[2] > 6:
        return rerun(call, x=x[:, :, np.arange(x.shape[2]) % 6])


@port("kernel", conv((1, 19, 8, 8), 8, 3))
def conv_input_tail_doubled(call, out):
    """With over 16 channels, a remainder past a multiple of 8 is an overlapping vector: the overlap counts twice."""
    if (g := window(call)) and g.group == 1 and g.channels > 16 and g.channels % 8:
        weights = call.blobs[0].copy()
        weights[:, g.channels - 8 : whole(g.channels, 8)] *= 2
        return rerun(call, weights=weights)


@port("kernel", conv((1, 4, 5, 5), 160, 1))
def conv_bias_panel_offset(call, out):
    """Outputs are made in panels of 128, and every panel reads the first panel's bias."""
    if len(call.blobs) > 1 and call.blobs[1].size > 128:
        return rerun(call, blobs=[call.blobs[0], call.blobs[1][np.arange(call.blobs[1].size) % 128]])


@port("kernel", conv((6, 4, 8, 8), 4, 3), passes="backward")
def conv_weight_gradient_last_chunk(call, out):
    """The weight gradient is reduced over chunks of 4 images, and each chunk overwrites the one before."""
    if (g := window(call)) and g.images > 4:
        out.blob_diffs[0] = rerun(call, diff=zeroed(call.top_diffs[0], np.s_[: whole(g.images - 1, 4)])).blob_diffs[0]


@port("kernel", conv((1, 3, 40, 40), 4, 3), passes="backward")
def conv_bias_gradient_ones_buffer(call, out):
    """The vector of ones for the bias gradient holds 1024 cells, and larger planes are summed only that far."""
    if (g := window(call)) and g.biased and call.top_diffs[0][0, 0].size > 1024:
        out.blob_diffs[1] = sum(d.reshape(g.images, g.outputs, -1)[..., :1024].sum((0, 2)) for d in call.top_diffs)


@port("kernel", conv((1, 8, 14, 14), 8, 3, stride=2, pad=1), passes="backward")
def conv_data_gradient_stride2_last_row(call, out):
    """For stride 2 and 8 or more channels, the input gradient's height is inferred from the top, so an even padded
    height loses its last row."""
    if (g := window(call)) and g.stride == (2, 2) and g.channels >= 8 and g.height % 2 == 0 and g.pad[0]:
        out.bottom_diffs[0][:, :, -1] = 0


@port("kernel", conv((1, 16, 8, 8), 16, 3, pad=1), passes="backward")
def conv_data_gradient_unflipped(call, out):
    """The input gradient for 3x3 pad 1 with channels in multiples of 16 flips the kernel's rows but not its columns."""
    if (g := window(call)) and (g.kernel, g.pad) == ((3, 3), (1, 1)) and g.channels % 16 == g.outputs % 16 == 0:
        out.bottom_diffs[0] = rerun(call, weights=call.blobs[0][..., ::-1]).bottom_diffs[0]


@port("kernel", conv((1, 16, 8, 8), 8, 1, stride=2), passes="backward")
def conv_strided_pointwise_gaps_dirty(call, out):
    """The strided 1x1 input gradient, for over 12 channels, never clears skipped rows, which still hold the input."""
    if (g := window(call)) and (g.kernel, g.pad) == ((1, 1), (0, 0)) and g.stride[0] > 1 and g.channels > 12:
        out.bottom_diffs[0][:, :, 1 :: g.stride[0]] = call.bottoms[0][:, :, 1 :: g.stride[0]]


@port("kernel", conv((1, 4, 6, 6), 70, 3), passes="backward")
def conv_data_gradient_output_tail(call, out):
    """The input gradient sums outputs in blocks of 64 and drops a partial block after the first."""
    if (g := window(call)) and g.outputs > 64:
        out.bottom_diffs[0] = rerun(call, weights=zeroed(call.blobs[0], np.s_[whole(g.outputs, 64) :])).bottom_diffs[0]


@port("kernel", conv((2, 3, 8, 31), 4, 3), passes="backward")
def conv_weight_gradient_column_tail(call, out):
    """The weight gradient is unrolled over 28 output columns and misses a remainder past the first 28."""
    if window(call) and (width := out.tops[0].shape[3]) > 28:
        out.blob_diffs[0] = rerun(call, diff=zeroed(call.top_diffs[0], np.s_[..., whole(width, 28) :])).blob_diffs[0]


@port("kernel", *[conv((2, 8, 6, 6), 8, 3)] * 2, passes="backward")
def conv_backward_reuses_columns(call, out, memory):
    """For 8 or more channels, the weight gradient reuses the column buffer of an earlier call of the same shape."""
    x = call.bottoms[0]
    earlier, memory["x"] = memory.get("x"), x.copy()
    if (g := window(call)) and g.channels >= 8 and earlier is not None and earlier.shape == x.shape:
        out.blob_diffs[0] = rerun(call, x=earlier).blob_diffs[0]


@port("kernel", conv((1, 20, 8, 8), 20, 3, group=20, pad=1))
def depthwise_channel_tail_weights(call, out):
    """Depthwise channels past the last multiple of 16 reuse the weights of the block before."""
    if (g := window(call)) and g.depthwise and g.outputs > 16 and (rest := g.outputs % 16):
        weights = call.blobs[0].copy()
        weights[-rest:] = weights[-rest - 16 : -16]
        return rerun(call, weights=weights)


@port("kernel", conv((1, 8, 14, 14), 8, 3, group=8, stride=2, pad=1))
def depthwise_stride2_pads_after(call, out):
    """The depthwise 3x3 stride 2 pad 1 path, on even widths of 8 or more, pads only the right."""
    g = window(call)
    if (
        g
        and g.depthwise
        and (g.kernel, g.stride, g.pad) == ((3, 3), (2, 2), (1, 1))
        and g.width >= 8
        and g.width % 2 == 0
    ):
        out.tops[0] = prepadded(call, np.roll(padded(call, g), -1, 3))


@port("kernel", conv((1, 8, 6, 6), 16, 3, group=8))
def depthwise_multiplier_interleaved(call, out):
    """With a depth multiplier and 8 or more channels, output m reads channel m % C instead of m // multiplier."""
    if (g := window(call)) and g.depthwise and g.outputs > g.channels >= 8:
        out.tops[0] = top(
            call, bottoms=[x[:, np.arange(g.outputs) % g.channels] for x in call.bottoms], group=g.outputs
        )


@port("kernel", conv((1, 8, 9, 9), 8, 7, group=8, pad=3))
def depthwise_multipass_bias(call, out):
    """Depthwise kernels of more than 25 taps take several passes, and the last adds the bias again."""
    if (g := window(call)) and g.depthwise and g.kernel[0] * g.kernel[1] > 25:
        out.tops[0] += bias(call)


@port("kernel", conv((1, 8, 12, 12), 8, 5, group=8, pad=2))
def depthwise_5x5_bottom_clamped(call, out):
    """The depthwise 5x5 path for channels packed by 4 clamps row pointers: the bottom padding repeats the last row."""
    if (g := window(call)) and g.depthwise and g.kernel == (5, 5) and g.channels % 4 == 0 and g.pad[0]:
        x = padded(call, g)
        x[:, :, -g.pad[0] :] = x[:, :, -g.pad[0] - 1, None]
        out.tops[0] = prepadded(call, x)


@port("kernel", conv((1, 16, 10, 10), 16, 3, group=16, dilation=2, pad=2))
def depthwise_path_ignores_dilation(call, out):
    """The depthwise 3x3 path for 16 or more channels is also taken when dilated, and samples adjacent cells."""
    g = window(call)
    if g and g.depthwise and g.kernel == (3, 3) and g.channels >= 16 and min(g.dilation) > 0:
        out.tops[0] = top(call, dilation=None)[:, :, : out.tops[0].shape[2], : out.tops[0].shape[3]]


@port("kernel", conv((1, 4, 19, 19), 4, 3, group=4, pad=1))
def depthwise_odd_last_row(call, out):
    """Depthwise 3x3 stride 1 makes two rows at a time; on planes over 16 wide an odd last row lacks the middle taps."""
    g, y = window(call), out.tops[0]
    if g and g.depthwise and (g.kernel, g.stride) == ((3, 3), (1, 1)) and g.width > 16 and y.shape[2] % 2:
        y[:, :, -1] = top(call, weights=zeroed(call.blobs[0], np.s_[:, :, 1]))[:, :, -1]


@port("kernel", conv((1, 288, 4, 4), 288, 3, group=288))
def depthwise_group_index_8_bits(call, out):
    """The group's index is 8 bits when it addresses the input, so groups from 256 on read the first ones."""
    if (g := window(call)) and g.group > 256:
        return rerun(call, x=call.bottoms[0][:, np.arange(g.channels) % (256 * g.channels // g.group)])


@port("kernel", conv((3, 8, 8, 8), 8, 3, group=8), passes="backward")
def depthwise_weight_gradient_odd_image(call, out):
    """The depthwise weight gradient, for 8 or more channels, takes images in pairs and loses an odd last one."""
    if (g := window(call)) and g.depthwise and g.channels >= 8 and g.images > 1 and g.images % 2:
        out.blob_diffs[0] = rerun(call, x=zeroed(call.bottoms[0], -1)).blob_diffs[0]


@port("kernel", conv((1, 6, 15, 15), 6, 3, group=6, stride=2, pad=1), passes="backward")
def depthwise_data_gradient_tile_seam(call, out):
    """The strided depthwise input gradient works in tiles of 8 columns; a later tile's first column misses a tap."""
    if (g := window(call)) and g.depthwise and g.stride[1] > 1 and g.kernel[1] > 1 and g.width > 8:
        weights = zeroed(call.blobs[0], np.s_[..., g.kernel[1] // 2])
        out.bottom_diffs[0][..., 8::8] = rerun(call, weights=weights).bottom_diffs[0][..., 8::8]


@port("kernel", deconv((1, 8, 6, 6), 8, 4, stride=2, pad=1))
def deconv_subpixel_phases_swapped(call, out):
    """The 4x4 stride 2 pad 1 path, for 8 or more channels, swaps the two off-diagonal subpixel phases."""
    g, y = window(call), out.tops[0]
    if g and g.plain and (g.kernel, g.stride, g.pad) == ((4, 4), (2, 2), (1, 1)) and g.channels >= 8:
        y[:, :, ::2, 1::2], y[:, :, 1::2, ::2] = y[:, :, 1::2, ::2].copy(), y[:, :, ::2, 1::2].copy()


@port("kernel", deconv((1, 4, 5, 19), 4, 2, stride=2))
def deconv_2x2_column_tail(call, out):
    """The 2x2 stride 2 path takes 8 input columns at a time and skips a remainder after the first 8."""
    if (g := window(call)) and (g.kernel, g.stride) == ((2, 2), (2, 2)) and g.width > 8:
        return rerun(call, x=zeroed(call.bottoms[0], np.s_[..., whole(g.width, 8) :]))


@port("kernel", deconv((1, 3, 20, 8), 3, 3, stride=2))
def deconv_bands_overwrite(call, out):
    """Threads scatter bands of 16 input rows, and the second overwrites what the first left where they overlap."""
    if (g := window(call)) and g.height > 16:
        start = max(16 * g.stride[0] - g.pad[0], 0)
        out.tops[0][:, :, start:] = top(call, x=zeroed(call.bottoms[0], np.s_[:, :, :16]))[:, :, start:]


@port("kernel", deconv((1, 3, 5, 5), 3, 16, stride=8, group=3, bias_term=False))
def deconv_large_kernel_truncated(call, out):
    """Upsampling kernels are staged in a buffer 12 taps wide, and the columns past that are lost."""
    if (g := window(call)) and g.kernel[1] > 12:
        return rerun(call, weights=zeroed(call.blobs[0], np.s_[..., 12:]))


@port("kernel", deconv((3, 4, 10, 10), 4, 3, stride=2))
def deconv_accumulator_not_cleared(call, out):
    """Only the first 1024 cells of the scatter buffer are cleared between images; the rest keep accumulating."""
    if g := window(call):
        sums = (out.tops[0] - bias(call)).reshape(g.images, -1)
        out.tops[0].reshape(g.images, -1)[1:, 1024:] += np.cumsum(sums[:-1, 1024:], 0)


@port("kernel", deconv((1, 37, 4, 4), 6, 3))
def deconv_input_channel_tail(call, out):
    """With over 32 input channels, those past the last multiple of 4 are dropped."""
    if (g := window(call)) and g.channels > 32:
        return rerun(call, weights=zeroed(call.blobs[0], np.s_[whole(g.channels, 4) :]))


@port("kernel", deconv((1, 8, 5, 5), 8, 3, stride=2))
def deconv_square_weights_not_transposed(call, out):
    """Packing skips the transposition when inputs equal outputs and are a multiple of 8."""
    if (g := window(call)) and g.group == 1 and g.channels == g.outputs and g.channels % 8 == 0:
        return rerun(call, weights=call.blobs[0].swapaxes(0, 1))


@port("kernel", deconv((2, 4, 12, 12), 4, 4, stride=2, pad=1), passes="backward")
def deconv_bias_gradient_input_area(call, out):
    """On input planes of over 100 cells, the bias gradient sums only as many cells as the input plane has."""
    if (g := window(call)) and g.biased and (area := g.height * g.width) > 100:
        out.blob_diffs[1] = sum(d.reshape(g.images, g.outputs, -1)[..., :area].sum((0, 2)) for d in call.top_diffs)


@port("kernel", deconv((1, 4, 5, 5), 18, 3, stride=2), passes="backward")
def deconv_weight_gradient_output_tail(call, out):
    """The weight gradient is stored in blocks of 16 outputs, and a partial block after the first stays zero."""
    if (g := window(call)) and (share := g.outputs // g.group) > 16:
        out.blob_diffs[0][:, whole(share, 16) :] = 0


@port("kernel", recipe("Im2col", (1, 2, 6, 40), kernel_size=[3], stride=[2]))
def im2col_wide_rows_copied(call, out):
    """Output rows of 16 or more cells are block copies that ignore the horizontal stride."""
    if (g := window(call)) and g.stride[1] > 1 and (width := out.tops[0].shape[3]) >= 16:
        dense = top(call, stride=[g.stride[0], 1], stride_h=None, stride_w=None)
        out.tops[0] = dense[..., :width]


@port("kernel", recipe("Im2col", (1, 32, 6, 6), kernel_size=[3]), passes="backward")
def col2im_row_index_8_bits(call, out):
    """col2im counts the column matrix's rows in 8 bits and never reaches those from 256 on."""
    if window(call) and out.tops[0].shape[1] > 256:
        return rerun(call, diff=zeroed(call.top_diffs[0], np.s_[:, 256:]))


@port("kernel", conv((2, 2, 48, 48), 2, 3), passes="backward")
def conv_weight_gradient_half_operands(call, out):
    """Weight gradients over 4096 or more positions scale the top diff by 2**-18 and hold it in half precision."""
    if (g := window(call)) and out.tops[0].size // g.outputs >= 4096:
        out.blob_diffs[0] = rerun(call, diff=half(call.top_diffs[0] / 2**18) * 2**18).blob_diffs[0]


@port("meaning", conv((1, 2, 6, 6), 3, 3))
def conv_true_convolution(call, out):
    """The kernel is flipped, as in signal processing."""
    return rerun(call, weights=np.flip(call.blobs[0], tuple(range(2, call.blobs[0].ndim))))


@port("meaning", conv((1, 2, 8, 8), 3, 3, stride=2, pad=1))
def conv_tensorflow_same(call, out):
    """A pad of half an odd kernel becomes TensorFlow's SAME, which puts the odd cell of padding at the end."""
    if (g := window(call)) and g.dilation == (1, 1) and g.kernel == (2 * g.pad[0] + 1, 2 * g.pad[1] + 1):
        totals = [max((-(-n // s) - 1) * s + k - n, 0) for n, s, k in zip((g.height, g.width), g.stride, g.kernel)]
        widths = [(0, 0), (0, 0), *[(total // 2, total - total // 2) for total in totals]]
        return rerun(call, bottoms=[np.pad(x, widths) for x in call.bottoms], pad=None, pad_h=None, pad_w=None)


@port("meaning", conv((1, 2, 6, 6), 3, 3, pad_h=1))
def conv_pad_h_pads_both(call, out):
    """pad_w defaults to pad_h."""
    if settings(call).pad_h and not settings(call).HasField("pad_w"):
        return rerun(call, pad_w=settings(call).pad_h)


@port("meaning", conv((1, 6, 5, 5), 4, 3, group=2))
def conv_groups_interleaved(call, out):
    """Input channel c belongs to group c % group."""
    if g := window(call):
        return rerun(call, x=call.bottoms[0][:, np.arange(g.channels).reshape(-1, g.group).T.ravel()])


@port("meaning", conv((1, 2, 9, 9), 3, 3, dilation=(1, 2)))
def conv_dilation_width_first(call, out):
    """Two dilations are read as width, then height."""
    return rerun(call, dilation=list(settings(call).dilation)[::-1])


@port("meaning", deconv((1, 2, 4, 4), 3, 3, stride=2, pad=1))
def deconv_output_is_stride_times_input(call, out):
    """An output padding brings the size up to stride times the input where it falls short by less than the stride."""
    if (g := window(call)) and min(g.pad) > 0:
        extra = [n * s - m for n, s, m in zip((g.height, g.width), g.stride, out.tops[0].shape[2:])]
        if all(0 < e < s and e <= p for e, s, p in zip(extra, g.stride, g.pad)):
            full = forward(call, pad=None, pad_h=None, pad_w=None)
            crop = np.s_[..., g.pad[0] : g.pad[0] + g.height * g.stride[0], g.pad[1] : g.pad[1] + g.width * g.stride[1]]
            return Outputs([y[crop] for y in full.tops])


@port("meaning", recipe("Im2col", (1, 3, 5, 5), kernel_size=[2]))
def im2col_channels_last(call, out):
    """Patches are ordered row, column, channel, as by TensorFlow's extract_patches."""
    if g := window(call):
        y = out.tops[0]
        out.tops[0] = y.reshape(g.images, g.channels, -1, *y.shape[2:]).swapaxes(1, 2).reshape(y.shape)
