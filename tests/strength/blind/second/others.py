"""Kernel faults in recurrent, shape, element-wise and other layers."""

import numpy as np

from . import backward_kernel, kernel
from .examples import integers, normal, recipe, recurrent
from .tools import around, forward, half_sum, leftovers, ragged, rerun, whole, zeroed


@kernel(recurrent("LSTM", 40, 2, 3, 4))
def lstm_state_lost_between_chunks(call, out):
    """Time runs in chunks of 32 steps, and the state is not carried from one to the next."""
    if len(call.bottoms[0]) > 32:
        return rerun(call, bottoms=[call.bottoms[0], zeroed(call.bottoms[1], np.s_[32::32]), *call.bottoms[2:]])


@backward_kernel(recurrent("LSTM", 24, 2, 3, 4))
def lstm_gradient_keeps_twenty_steps(call, out):
    """Only the last 20 steps' gates are kept, so earlier inputs get no gradient."""
    out.bottom_diffs[0][:-20] = 0


@kernel(recurrent("RNN", 4, 2, 3, 20))
def rnn_hidden_remainder(call, out):
    """The recurrent product loses the hidden units past the last multiple of 16."""
    hidden = call.layer.recurrent_param.num_output
    if ragged(hidden, 16):
        blobs = list(call.blobs)
        blobs[-3] = zeroed(blobs[-3], np.s_[:, whole(hidden, 16) :])
        return rerun(call, blobs=blobs)


@kernel(recipe("Embed", [integers((4, 8), 5000)], [(5000, 4), (4,)], embed_param={"input_dim": 5000, "num_output": 4}))
def embed_indices_in_half(call, out):
    """Indices pass through float16, so those above 2,048 round."""
    indices = call.bottoms[0]
    rounded = np.minimum(indices.astype(np.float16).astype(np.float32), len(call.blobs[0]) - 1)
    return rerun(call, bottoms=[np.where(indices > 2048, rounded, indices)])


@backward_kernel(
    recipe("Embed", [integers((8, 12), 20)], [(20, 4), (4,)], embed_param={"input_dim": 20, "num_output": 4})
)
def embed_parallel_scatter_races(call, out):
    """Over 64 indices are scattered by two threads, and the second overwrites the rows that both touch."""
    indices = call.bottoms[0].ravel().astype(int)
    if indices.size > 64:
        middle = indices.size // 2
        out.blob_diffs[0][indices[middle:]] = 0
        np.add.at(out.blob_diffs[0], indices[middle:], call.top_diffs[0].reshape(indices.size, -1)[middle:])


@kernel(recipe("Reduction", [(2, 3, 10, 10)], reduction_param={"axis": 1}))
def reduction_tree_loses_odd_block(call, out):
    """Sums of blocks of 100 are added in pairs, and an odd last block is lost."""
    rows = call.bottoms[0].reshape(out.tops[0].size, -1)
    blocks = -(-rows.shape[1] // 100)
    if ragged(blocks, 2):
        kept = zeroed(rows, np.s_[:, (blocks - 1) * 100 :])
        out.tops[0][...] = forward(call, bottoms=[kept.reshape(call.bottoms[0].shape)])


@kernel(recipe("ArgMax", [(1, 150, 4, 4)], argmax_param={"axis": 1}))
def argmax_index_in_signed_byte(call, out):
    """Along an axis, the best index is kept in a signed byte, so those above 127 wrap."""
    param = call.layer.argmax_param
    if param.HasField("axis") and param.top_k == 1 and not param.out_max_val:
        out.tops[0][...] = (out.tops[0] + 128) % 256 - 128


@kernel(recipe("Slice", [(2, 28, 3)], top_count=14))
def slice_twelve_destinations(call, out):
    """The table of destinations holds 12, and later tops are never written."""
    for top in out.tops[12:]:
        top[...] = leftovers(top.shape)


@kernel(recipe("Crop", [(1, 2, 30, 30), (1, 2, 20, 20)], crop_param={"offset": [5]}))
def crop_aligned_loads(call, out):
    """Rows of 16 or more are copied with aligned loads, which round the last axis's offset down to 4."""
    offsets = call.layer.crop_param.offset
    if offsets and out.tops[0].ndim and out.tops[0].shape[-1] >= 16:
        out.tops[0][...] = forward(call, bottoms=[np.roll(call.bottoms[0], offsets[-1] % 4, -1), call.bottoms[1]])


@kernel(recipe("ReLU", [(1, 3, 15, 15)], relu_param={"negative_slope": 0.1}))
def leaky_relu_remainder_without_slope(call, out):
    """On over 128 values, those past the last multiple of 32 ignore the slope."""
    top = out.tops[0].reshape(-1)
    if top.size > 128:
        top[whole(top.size, 32) :] = np.maximum(call.bottoms[0].ravel()[whole(top.size, 32) :], 0)


@kernel(recipe("TanH", [normal((2, 8, 6, 6), deviation=2)]))
def tanh_vector_approximation(call, out):
    """On 512 or more values, whole vectors of 8 use a clamped rational approximation that is up to 2% off."""
    if out.tops[0].size >= 512:
        x = call.bottoms[0].ravel()[: whole(out.tops[0].size, 8)].clip(-3, 3)
        out.tops[0].reshape(-1)[: x.size] = x * (27 + x * x) / (27 + 9 * x * x)


@backward_kernel(recipe("Sigmoid", [(2, 16, 48, 48)]))
def sigmoid_gradient_grid_limit(call, out):
    """The gradient's grid has at most 256 blocks of 256 threads and no loop, so later values stay zero."""
    out.bottom_diffs[0].reshape(-1)[65536:] = 0


@kernel(recipe("EuclideanLoss", [(2, 3, 40, 40)] * 2))
def euclidean_sum_in_half(call, out):
    """Items of over 3,000 values add their squares in float16."""
    a, b = (x.reshape(len(x), -1) for x in call.bottoms)
    if a.shape[1] > 3000:
        out.tops[0][...] = half_sum(np.square(a - b)).sum() / (2 * len(a))


@backward_kernel(recipe("Bias", [(14, 3, 4, 4)], [(3,)]))
def bias_gradient_batch_remainder(call, out):
    """A learned bias's gradient takes images 12 at a time and loses the remainder."""
    diff = call.top_diffs[0]
    if call.blobs and diff.ndim > 1 and ragged(len(diff), 12):
        out.blob_diffs[0][...] = rerun(call, top_diffs=[zeroed(diff, np.s_[whole(len(diff), 12) :])]).blob_diffs[0]


@kernel(recipe("Tile", [(2, 3, 4)], tile_param={"tiles": 10}))
def tile_doubling_stops_at_power_of_two(call, out):
    """Over 8 tiles are made by doubling, and those past the last power of two stay zero."""
    param = call.layer.tile_param
    if param.tiles > 8:
        top = around(out.tops[0], param.axis)
        top[:, top.shape[1] // param.tiles << (param.tiles.bit_length() - 1) :] = 0


@backward_kernel(recipe("Split", [(2, 3, 4)], top_count=7))
def split_gradient_fused_four_overwrites(call, out):
    """Top gradients are summed four to a pass, and a later pass overwrites instead of adding."""
    if len(call.top_diffs) > 4:
        out.bottom_diffs[0][...] = sum(call.top_diffs[whole(len(call.top_diffs) - 1, 4) :])
