"""InnerProduct, Embed, Scale, Bias and PReLU."""

from math import prod

import numpy as np

from . import port
from .tools import around, half_sum, integers, recipe, rerun, settings, top, uniform, whole, zeroed


def dense(shape, outputs, **fields):
    weights = (outputs, prod(shape[1:]))
    blobs = [weights[::-1] if fields.get("transpose") else weights, (outputs,)]
    return recipe("InnerProduct", shape, blobs=blobs, num_output=outputs, **fields)


def matrices(call):
    """The input as (rows, depth) and the weights as (outputs, depth)."""
    weights = call.blobs[0].T if settings(call).transpose else call.blobs[0]
    return call.bottoms[0].reshape(-1, weights.shape[1]), weights


def rows_of(call, array):
    return array.reshape(-1, settings(call).num_output)


def embed(shape, words, outputs):
    return recipe(
        "Embed", integers(shape, words), blobs=[(words, outputs), (outputs,)], input_dim=words, num_output=outputs
    )


def channelwise(layer, shape, **fields):
    return recipe(layer, shape, blobs=[(shape[1],)] * (2 if fields.get("bias_term") else 1), **fields)


def per_channel(call):
    """Whether the layer has one learned value for each channel of a single bottom."""
    x = call.bottoms[0]
    aligned = getattr(settings(call), "axis", 1) == 1
    return aligned and len(call.bottoms) == 1 and x.ndim > 1 and call.blobs[0].shape == x.shape[1:2]


@port("kernel", dense((1, 100), 10))
def dense_gemv_depth_tail(call, out):
    """The path for a single row, at depths over 64, drops what is past the last multiple of 16."""
    x, _ = matrices(call)
    if len(x) == 1 and x.size > 64:
        return rerun(call, x=zeroed(x, np.s_[:, whole(x.size, 16) :]).reshape(call.bottoms[0].shape))


@port("kernel", dense((13, 20), 16))
def dense_row_tail_repeats(call, out):
    """The 6x16 microkernel, used from 6 rows and 16 outputs, gives the rows of a partial tile the row before it."""
    y = rows_of(call, out.tops[0])
    if len(y) > 6 and y.shape[1] >= 16:
        y[whole(len(y), 6) :] = y[whole(len(y), 6) - 1]


@port("kernel", dense((2, 1500), 8))
def dense_depth_block_overwrites(call, out):
    """Depth blocks of 1024 overwrite the result instead of adding to it, so only the last counts."""
    x, _ = matrices(call)
    if x.shape[1] > 1024:
        out.tops[0] = top(call, x=zeroed(x, np.s_[:, : whole(x.shape[1] - 1, 1024)]).reshape(call.bottoms[0].shape))


@port("kernel", dense((2, 4096), 8))
def dense_half_accumulator(call, out):
    """At depths over 2000, partial sums of 8 products are accumulated in half precision."""
    x, weights = matrices(call)
    if x.shape[1] > 2000:
        total = np.zeros((len(x), len(weights)), np.float16)
        for start in range(0, x.shape[1], 8):
            total += (x[:, start : start + 8] @ weights[:, start : start + 8].T).astype(np.float16)
        rows_of(call, out.tops[0])[...] = total + (call.blobs[1] if len(call.blobs) > 1 else 0)


@port("kernel", dense((2, 16), 1000))
def dense_output_threads(call, out):
    """From 500 outputs on, 6 threads take equal shares and the outputs left over hold only the bias."""
    y = rows_of(call, out.tops[0])
    if y.shape[1] >= 500:
        y[:, whole(y.shape[1], 6) :] = call.blobs[1][whole(y.shape[1], 6) :] if len(call.blobs) > 1 else 0


@port("kernel", dense((2, 16, 3, 3), 5))
def dense_flattens_packed_layout(call, out):
    """A four-axis input with 16 or more channels, a multiple of 8, is flattened in its packed layout."""
    x = call.bottoms[0]
    if x.ndim == 4 and x.shape[1] >= 16 and x.shape[1] % 8 == 0:
        return rerun(call, x=x.reshape(len(x), x.shape[1] // 8, 8, -1).swapaxes(2, 3).reshape(x.shape))


@port("kernel", dense((4, 40), 36, transpose=True))
def dense_transpose_corner_tile(call, out):
    """Transposed weights over 32x32 are packed in 32x32 tiles, and the tile that is partial both ways stays zero."""
    depth, outputs = call.blobs[0].shape
    if settings(call).transpose and min(depth, outputs) > 32:
        return rerun(call, weights=zeroed(call.blobs[0], np.s_[whole(depth, 32) :, whole(outputs, 32) :]))


@port("kernel", dense((2, 8), 4), dense((5, 8), 4))
def dense_bias_multiplier_not_regrown(call, out, memory):
    """The vector of ones is sized when the layer first appears, so the extra rows of a larger batch get no bias."""
    y, key = rows_of(call, out.tops[0]), (call.layer.SerializeToString(), call.blobs[0].shape)
    if memory.get("key") != key:
        memory.update(key=key, rows=len(y))
    if len(call.blobs) > 1:
        y[memory["rows"] :] -= call.blobs[1]


@port("kernel", dense((50, 12), 6), passes="backward")
def dense_weight_gradient_batch_tail(call, out):
    """The weight gradient takes 32 rows at a time and drops a partial block after the first."""
    x, _ = matrices(call)
    if len(x) > 32:
        out.blob_diffs[0] = rerun(
            call, x=zeroed(x, np.s_[whole(len(x), 32) :]).reshape(call.bottoms[0].shape)
        ).blob_diffs[0]


@port("kernel", dense((300, 4), 4), passes="backward")
def dense_bias_gradient_one_block(call, out):
    """The bias gradient is reduced by one block of 256 threads with no loop, and misses later rows."""
    diff = rows_of(call, call.top_diffs[0])
    if len(call.blobs) > 1 and len(diff) > 256:
        out.blob_diffs[1] = diff[:256].sum(0)


@port("kernel", dense((4, 24), 24), passes="backward")
def dense_square_data_gradient_transposed(call, out):
    """Backward picks the packed weights' orientation by shape, wrongly when they are square and at least 16 wide."""
    if call.blobs[0].shape[0] == call.blobs[0].shape[1] >= 16:
        out.bottom_diffs[0] = rerun(call, weights=call.blobs[0].T).bottom_diffs[0]


@port("kernel", embed((4, 8), 5000, 4))
def embed_indices_in_half(call, out):
    """Indices pass through half precision, so those above 2048 are rounded."""
    if call.bottoms[0].max() > 2048:
        return rerun(call, x=np.minimum(call.bottoms[0].astype(np.float16).astype(np.float32), len(call.blobs[0]) - 1))


@port("kernel", embed((10, 8), 30, 6), passes="backward")
def embed_gradient_race(call, out):
    """With 64 or more indices the scatter runs in parallel without atomics, and a repeated row keeps one gradient."""
    if call.bottoms[0].size >= 64:
        out.blob_diffs[0][call.bottoms[0].astype(int).ravel()] = rows_of(call, call.top_diffs[0])


@port("kernel", channelwise("Scale", (2, 4, 7, 7), bias_term=True))
def scale_plane_tail_without_bias(call, out):
    """On planes over 16 cells, the scalar tail past the last multiple of 4 forgets the bias."""
    if per_channel(call) and len(call.blobs) > 1 and (y := around(out.tops[0], 1)).shape[2] > 16:
        y[..., whole(y.shape[2], 4) :] -= call.blobs[1][:, None]


@port("kernel", channelwise("Scale", (1, 600, 2, 2)))
def scale_constant_buffer(call, out):
    """Factors are staged in a buffer of 512, and later ones wrap around."""
    if len(call.bottoms) == 1 and (factors := call.blobs[0]).size > 512:
        return rerun(call, weights=np.resize(factors.ravel()[:512], factors.shape))


@port("kernel", recipe("Scale", (3, 16, 4, 4), (3, 16), axis=0))
def scale_gate_of_first_image(call, out):
    """The packed path for a gate per image and channel, from 16 channels on, uses the first image's for all."""
    if len(call.bottoms) == 2 and (gate := call.bottoms[1]).ndim == 2 and gate.shape[1] >= 16:
        return rerun(call, bottoms=[call.bottoms[0], np.broadcast_to(gate[:1], gate.shape)])


@port("kernel", channelwise("Scale", (2, 3, 28, 28)), passes="backward")
def scale_gradient_tree_reduction(call, out):
    """On planes over 128 cells, the factor's gradient sums only up to the last power of two, in a halving tree."""
    if per_channel(call) and (area := around(call.bottoms[0], 1).shape[2]) > 128:
        products = around(call.bottoms[0] * call.top_diffs[0], 1)
        out.blob_diffs[0] = products[..., : 1 << area.bit_length() - 1].sum((0, 2))


@port("kernel", channelwise("Scale", (20, 6), bias_term=True), passes="backward")
def scale_bias_gradient_shards(call, out):
    """From 16 images on, the bias gradient is made in two shards that are averaged instead of summed."""
    if per_channel(call) and len(call.blobs) > 1 and len(call.bottoms[0]) >= 16:
        out.blob_diffs[1] /= 2


@port("kernel", channelwise("Bias", (2, 5, 9, 9)))
def bias_vector_straddles_channels(call, out):
    """On planes over 64 cells the tensor is walked in flat vectors of 8, each with the bias of its first cell."""
    if per_channel(call) and (area := around(call.bottoms[0], 1).shape[2]) > 64:
        x = call.bottoms[0]
        out.tops[0] = x + call.blobs[0][np.arange(x.size) // 8 * 8 // area % x.shape[1]].reshape(x.shape)


@port("kernel", channelwise("Bias", (4, 3, 48, 48)), passes="backward")
def bias_gradient_half_sum(call, out):
    """A bias gradient over more than 4000 values is accumulated in half precision."""
    if per_channel(call) and call.bottoms[0].size > 4000 * call.blobs[0].size:
        out.blob_diffs[0] = half_sum(call.top_diffs[0].swapaxes(0, 1).reshape(call.blobs[0].size, -1), 1)


@port("kernel", channelwise("PReLU", (2, 10, 5, 5)))
def prelu_channel_tail_slope(call, out):
    """Channels past the last multiple of 8 (after the first 8) all take the first slope of their block."""
    if per_channel(call) and (count := call.blobs[0].size) > 8:
        return rerun(call, weights=call.blobs[0][np.minimum(np.arange(count), whole(count, 8))])


@port("kernel", recipe("PReLU", (2, 4, 8, 8), blobs=[uniform((4,), 1.1, 2)]))
def prelu_vector_maximum(call, out):
    """Planes of 32 or more cells use max(x, slope * x), which is wrong for slopes above 1."""
    if (x := around(call.bottoms[0], 1)).shape[2] >= 32:
        around(out.tops[0], 1)[...] = np.maximum(x, x * call.blobs[0].reshape(-1, 1))


@port("kernel", channelwise("PReLU", (4, 128)))
def prelu_matrix_slope_per_row(call, out):
    """The path for two axes with 32 or more channels indexes slopes by row."""
    x = call.bottoms[0]
    if per_channel(call) and x.ndim == 2 and x.shape[1] >= 32:
        out.tops[0] = np.where(x > 0, x, x * np.resize(call.blobs[0], (len(x), 1)))


@port("kernel", channelwise("PReLU", (12, 3, 4, 4)), passes="backward")
def prelu_slope_gradient_eight_partials(call, out):
    """Slope gradients have one partial sum per image in a buffer of 8; later images overwrite earlier ones."""
    if len(call.bottoms[0]) > 8:
        out.blob_diffs[0] = rerun(call, diff=zeroed(call.top_diffs[0], np.s_[:-8])).blob_diffs[0]


@port("kernel", recipe("PReLU", (2, 24, 4, 4), blobs=[()], channel_shared=True), passes="backward")
def prelu_shared_gradient_first_block(call, out):
    """A shared slope's gradient is reduced over the first 16 channels only."""
    if settings(call).channel_shared and call.bottoms[0].shape[1] > 16:
        out.blob_diffs[0] = rerun(call, diff=zeroed(call.top_diffs[0], np.s_[:, 16:])).blob_diffs[0]


@port("meaning", dense((2, 3, 2, 2), 4))
def dense_flattens_channels_last(call, out):
    """A four-axis input is flattened in NHWC order, with the weights left as they are."""
    if (x := call.bottoms[0]).ndim == 4 and settings(call).axis == 1:
        return rerun(call, x=x.transpose(0, 2, 3, 1).reshape(x.shape))


@port("meaning", dense((2, 5), 3, transpose=True))
def dense_ignores_transpose(call, out):
    """Transposed weights are reshaped to (out, in) instead."""
    if settings(call).transpose:
        out.tops[0] = top(call, weights=call.blobs[0].reshape(call.blobs[0].shape[::-1]), transpose=False)


@port("meaning", dense((4, 5), 3), passes="backward")
def dense_gradients_averaged(call, out):
    """Weight and bias gradients are divided by the batch size."""
    for diff in out.blob_diffs:
        diff /= len(matrices(call)[0])


@port("meaning", embed((3, 4), 3, 5), passes="backward")
def embed_row_zero_is_padding(call, out):
    """Row 0 is a padding index and gets no gradient."""
    out.blob_diffs[0][0] = 0


@port("meaning", channelwise("Scale", (2, 3, 4, 4), bias_term=True))
def scale_bias_first(call, out):
    """The bias is added before scaling."""
    if len(call.bottoms) == 1 and len(call.blobs) == 2:
        out.tops[0] = top(call, blobs=[call.blobs[0], call.blobs[0] * call.blobs[1]])


@port("meaning", channelwise("Bias", (2, 4, 4, 4)))
def bias_aligns_at_the_end(call, out):
    """The operand is aligned with the last axes, as in NumPy, whenever it fits there."""
    x, operand = [*call.bottoms, *call.blobs][:2]
    if operand.ndim and x.shape[-operand.ndim :] == operand.shape:
        out.tops[0] = x + operand
