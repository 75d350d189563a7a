"""Kernel faults in InnerProduct, Eltwise, Concat, PReLU and Scale."""

import numpy as np

from . import backward_kernel, kernel
from .examples import eltwise, inner_product, prelu, recipe, scale
from .tools import MAXIMUM, PROD, SUM, around, first, forward, half_sum, leftovers, ragged, rerun, whole, zeroed


def matrices(call, out):
    """The input (rows, depth), the weights (outputs, depth) and a view of the top (rows, outputs)."""
    param = call.layer.inner_product_param
    weights = call.blobs[0].T if param.transpose else call.blobs[0]
    return call.bottoms[0].reshape(-1, weights.shape[1]), weights, out.tops[0].reshape(-1, param.num_output)


def concat_axis(call):
    param = call.layer.concat_param
    return (param.concat_dim if param.HasField("concat_dim") else param.axis) % max(call.bottoms[0].ndim, 1)


def per_channel(call):
    """Whether a Scale has one learned factor for each channel of axis 1."""
    x = call.bottoms[0]
    return len(call.bottoms) == 1 and x.ndim > 1 and call.layer.scale_param.axis == 1 and call.blobs[0].ndim == 1


@kernel(inner_product((1, 100), 10))
def gemv_unrolled_remainder(call, out):
    """A single row of depth over 64 runs 32 terms at a time, then 8, and loses the rest."""
    x, weights, top = matrices(call, out)
    if len(x) == 1 and x.shape[1] > 64:
        top -= x[:, whole(x.shape[1], 8) :] @ weights[:, whole(x.shape[1], 8) :].T


@kernel(inner_product((8, 12), 20))
def gemm_corner_tile_without_bias(call, out):
    """The tile that is partial in both its 6 rows and its 16 columns gets no bias, once both exceed a tile."""
    _, _, top = matrices(call, out)
    if len(call.blobs) > 1 and ragged(top.shape[0], 6) and ragged(top.shape[1], 16):
        top[whole(top.shape[0], 6) :, whole(top.shape[1], 16) :] -= call.blobs[1][whole(top.shape[1], 16) :]


@kernel(inner_product((2, 4096), 10))
def long_inner_product_in_half(call, out):
    """Depths of 2,048 or more add their partial sums of 16 terms in float16."""
    x, weights, top = matrices(call, out)
    if x.shape[1] >= 2048:
        parts = [x[:, k : k + 16] @ weights[:, k : k + 16].T for k in range(0, x.shape[1], 16)]
        top[...] = half_sum(np.stack(parts, -1)) + (call.blobs[1] if len(call.blobs) > 1 else 0)


@kernel(inner_product((2, 16), 1000))
def gemm_column_panel_bias_offset(call, out):
    """Outputs run in panels of 512, and every panel reads the bias from its start."""
    _, _, top = matrices(call, out)
    if len(call.blobs) > 1 and top.shape[1] > 512:
        top += call.blobs[1][np.arange(top.shape[1]) % 512] - call.blobs[1]


@kernel(inner_product((4, 24), 16, transpose=True))
def transposed_weights_packed_untransposed(call, out):
    """With `transpose`, 4 or more rows and both sizes multiples of 8, the packer ignores `transpose`."""
    x, weights, _ = matrices(call, out)
    if call.layer.inner_product_param.transpose and len(x) >= 4 and not any(size % 8 for size in weights.shape):
        out.tops[0][...] = forward(call, blobs=first(call.blobs, call.blobs[0].reshape(weights.shape).T))


@kernel(inner_product((2, 16), 8), inner_product((5, 16), 8))
def bias_multiplier_not_regrown(call, out, memory):
    """The bias's vector of ones is sized when the weights' shape changes, so a larger batch's extra rows lack it."""
    _, weights, top = matrices(call, out)
    if memory.get("key") != weights.shape:
        memory.update(key=weights.shape, rows=len(top))
    if len(call.blobs) > 1:
        top[memory["rows"] :] -= call.blobs[1]


@backward_kernel(inner_product((50, 12), 6))
def inner_product_weight_gradient_row_remainder(call, out):
    """The weight gradient takes the batch in blocks of 48 rows and loses the remainder."""
    x, _, top = matrices(call, out)
    if ragged(len(x), 48):
        kept = zeroed(call.top_diffs[0].reshape(top.shape), np.s_[whole(len(x), 48) :])
        out.blob_diffs[0][...] = rerun(call, top_diffs=[kept.reshape(out.tops[0].shape)]).blob_diffs[0]


@backward_kernel(inner_product((3, 10), 300))
def inner_product_input_gradient_beta_zero(call, out):
    """The input gradient sums outputs in blocks of 192, each overwriting the one before."""
    _, weights, top = matrices(call, out)
    if start := whole(len(weights) - 1, 192):
        out.bottom_diffs[0].flat = call.top_diffs[0].reshape(top.shape)[:, start:] @ weights[start:]


@backward_kernel(inner_product((22, 8), 6))
def inner_product_bias_gradient_one_thread(call, out):
    """Over 16 rows are split between two threads, and only the first's bias gradient is kept."""
    _, _, top = matrices(call, out)
    if len(call.blobs) > 1 and len(top) > 16:
        out.blob_diffs[1][...] = call.top_diffs[0].reshape(top.shape)[: (len(top) + 1) // 2].sum(0)


@kernel(eltwise((2, 3, 4, 4), 10))
def eltwise_eight_pointers(call, out):
    """SUM holds 8 input pointers and ignores later bottoms."""
    if call.layer.eltwise_param.operation == SUM and len(call.bottoms) > 8:
        out.tops[0][...] = forward(call, bottoms=[x if i < 8 else np.zeros_like(x) for i, x in enumerate(call.bottoms)])


@kernel(eltwise((1, 5, 7, 7), 2, coeff=[1, -1]))
def eltwise_remainder_without_coefficients(call, out):
    """SUM's values past the last multiple of 64 are added without their coefficients."""
    top = out.tops[0].reshape(-1)
    if call.layer.eltwise_param.operation == SUM and ragged(top.size, 64):
        top[whole(top.size, 64) :] = sum(x.ravel()[whole(top.size, 64) :] for x in call.bottoms)


@kernel(eltwise((1, 9, 31, 31), 2, "PROD"))
def eltwise_product_chunks_overlap(call, out):
    """PROD runs in place in chunks of 8,192 with an inclusive end: later chunks' first values are multiplied twice."""
    if call.layer.eltwise_param.operation == PROD:
        out.tops[0].reshape(-1)[8192::8192] *= call.bottoms[-1].ravel()[8192::8192]


@backward_kernel(eltwise((2, 4, 5, 5), 5, "MAX"))
def eltwise_winner_in_two_bits(call, out):
    """MAX keeps its winner in 2 bits, so the fifth and later bottoms' gradients go to the first four."""
    if call.layer.eltwise_param.operation == MAXIMUM:
        for index in range(4, len(call.bottoms)):
            out.bottom_diffs[index % 4][...] += out.bottom_diffs[index]
            out.bottom_diffs[index][...] = 0


@kernel(eltwise((1, 8, 8, 8), 3, "MAX"))
def eltwise_vector_max_rereads_first(call, out):
    """On 256 or more values, MAX compares each later bottom with the first instead of the running result."""
    if call.layer.eltwise_param.operation == MAXIMUM and out.tops[0].size >= 256 and len(call.bottoms) > 2:
        out.tops[0][...] = np.maximum(call.bottoms[0], call.bottoms[-1])


@kernel(recipe("Concat", [(1, 6, 4, 4), (1, 10, 4, 4)]))
def concat_packed_offset_rounds_down(call, out):
    """When 16 or more joined channels pack by 4, each bottom is written at its offset rounded down to 4."""
    top = out.tops[0]
    if top.ndim == 4 and concat_axis(call) == 1 and top.shape[1] >= 16 and top.shape[1] % 4 == 0:
        top[...], offset = 0, 0
        for x in call.bottoms:
            top[:, whole(offset, 4) : whole(offset, 4) + x.shape[1]] = x
            offset += x.shape[1]


@kernel(recipe("Concat", [(1, 2, 3, 3)] * 20))
def concat_second_launch_offset(call, out):
    """Bottoms are copied 16 to a launch, and each launch starts again at offset 0."""
    if len(call.bottoms) > 16:
        axis = concat_axis(call)
        top = around(out.tops[0], axis)
        top[...] = 0
        for start in range(0, len(call.bottoms), 16):
            part = np.concatenate([around(x, axis) for x in call.bottoms[start : start + 16]], 1)
            top[:, : part.shape[1]] = part


@kernel(recipe("Concat", [(2, 25, 13, 13), (2, 8, 13, 13)]))
def concat_streaming_copy_remainder(call, out):
    """Runs of over 4,096 values are streamed 16 at a time, and the remainder stays zero."""
    if len(call.bottoms) > 1:
        axis, offset = concat_axis(call), 0
        top = out.tops[0].reshape(len(around(out.tops[0], axis)), -1)
        for x in call.bottoms:
            run = x.size // len(top)
            if run > 4096:
                top[:, offset + whole(run, 16) : offset + run] = 0
            offset += run


@backward_kernel(recipe("Concat", [(1, 192, 2, 2), (1, 96, 2, 2), (1, 32, 2, 2)]))
def concat_gradient_offset_in_eight_bits(call, out):
    """The backward pass keeps each bottom's offset along the axis in a byte, so offsets above 255 wrap."""
    if len(call.bottoms) > 1:
        axis, offset = concat_axis(call), 0
        for diff in out.bottom_diffs:
            diff[...] = np.take(call.top_diffs[0], offset % 256 + np.arange(diff.shape[axis]), axis)
            offset += diff.shape[axis]


@kernel(prelu((1, 6, 7, 7)))
def prelu_vector_straddles_channels(call, out):
    """On planes of 32 or more cells, a vector of 4 that straddles two channels uses the first one's slope."""
    x, slopes = call.bottoms[0], call.blobs[0].ravel()
    cells = x[0, 0].size
    if slopes.size > 1 and cells >= 32:
        used = slopes[np.arange(x.size) // 4 * 4 // cells % slopes.size].reshape(x.shape)
        out.tops[0][...] = np.maximum(x, 0) + used * np.minimum(x, 0)


@kernel(prelu((3, 40)))
def prelu_flat_slopes_not_advanced(call, out):
    """On two axes the slopes' pointer does not advance between vectors of 16 channels."""
    if call.bottoms[0].ndim == 2 and call.blobs[0].size > 16:
        out.tops[0][...] = forward(call, blobs=[call.blobs[0][np.arange(call.blobs[0].size) % 16]])


@backward_kernel(prelu((2, 3, 24, 24)))
def prelu_slope_gradient_one_block(call, out):
    """The slope gradient sums only the first 512 cells of each plane."""
    diff = around(call.top_diffs[0], 1)
    if diff.shape[2] > 512:
        kept = zeroed(diff, np.s_[..., 512:]).reshape(out.tops[0].shape)
        out.blob_diffs[0][...] = rerun(call, top_diffs=[kept]).blob_diffs[0]


@backward_kernel(prelu((2, 10, 4, 4)))
def prelu_input_gradient_channel_remainder(call, out):
    """Channels past the last multiple of 8 get ReLU's input gradient."""
    if ragged(call.blobs[0].size, 8):
        slopes = zeroed(call.blobs[0], np.s_[whole(call.blobs[0].size, 8) :])
        out.bottom_diffs[0][...] = rerun(call, blobs=[slopes]).bottom_diffs[0]


@kernel(scale((1, 4, 7, 7)))
def scale_plane_remainder_without_bias(call, out):
    """On planes of over 24 cells, those past the last multiple of 8 get no bias."""
    if per_channel(call) and len(call.blobs) > 1 and call.bottoms[0][0, 0].size > 24:
        top = around(out.tops[0], 1)
        top[..., whole(top.shape[2], 8) :] -= call.blobs[1][:, None]


@kernel(recipe("Scale", [(2, 16, 4, 4), (2, 16)], scale_param={"axis": 0}))
def scale_gate_of_first_image(call, out):
    """A gate (N, C) on 4 axes, with channels packed by 8, uses the first image's gate for all."""
    x, gate = call.bottoms[0], call.bottoms[-1]
    if x.ndim == 4 and gate.shape == x.shape[:2] and call.layer.scale_param.axis == 0 and x.shape[1] % 8 == 0:
        out.tops[0][...] = forward(call, bottoms=[x, np.repeat(gate[:1], len(gate), 0)])


@kernel(scale((1, 1280, 2, 2)))
def scale_constant_buffer_full(call, out):
    """The factors go in a buffer of 1,024, and later channels read its last entry."""
    if per_channel(call) and call.blobs[0].size > 1024:
        factors = call.blobs[0][np.minimum(np.arange(call.blobs[0].size), 1023)]
        out.tops[0][...] = forward(call, blobs=first(call.blobs, factors))


@backward_kernel(scale((2, 3, 14, 14)))
def scale_gradient_scratch_uninitialised(call, out):
    """Factor gradients of planes with over 128 cells reduce through a scratch buffer that is not cleared."""
    if per_channel(call) and call.bottoms[0][0, 0].size > 128:
        out.blob_diffs[0][...] += leftovers(call.blobs[0].shape)
