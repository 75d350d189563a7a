"""BatchNorm, LRN and MVN."""

import numpy as np

from . import port
from .tools import around, half_sum, normal, recipe, rerun, settings, top, uniform, whole


def batch_norm(shape, phase="TEST", mean=0.0, deviation=1.0, **fields):
    blobs = [shape[1:2], uniform(shape[1:2]), uniform((1,), 1.5, 2)]
    return recipe("BatchNorm", normal(shape, deviation, mean), blobs=blobs, phase=phase, **fields)


def uses_batch(call):
    p = settings(call)
    phase = ("TRAIN", "TEST")[call.layer.phase] if call.layer.HasField("phase") else call.phase
    return not p.use_global_stats if p.HasField("use_global_stats") else phase == "TRAIN"


def normalize(call, out, mean, variance):
    x = around(call.bottoms[0], 1)
    around(out.tops[0], 1)[...] = (x - mean[:, None]) / np.sqrt(variance[:, None] + settings(call).eps)


def across(call):
    return call.bottoms[0].ndim == 4 and settings(call).norm_region == settings(call).ACROSS_CHANNELS


def within(call):
    return call.bottoms[0].ndim == 4 and not across(call)


def mvn_rows(call, array):
    shape = call.bottoms[0].shape
    return array.reshape(int(np.prod(shape[: 1 if settings(call).across_channels else 2])), -1)


@port("kernel", batch_norm((4, 2, 32, 32), "TRAIN", mean=1))
def batch_norm_half_mean(call, out):
    """A mean over more than 2048 values is accumulated in half precision."""
    x = around(call.bottoms[0], 1)
    if uses_batch(call) and x[:, 0].size > 2048:
        mean = half_sum(x.swapaxes(0, 1).reshape(x.shape[1], -1), 1) / x[:, 0].size
        normalize(call, out, mean, np.square(x - mean[:, None]).mean((0, 2)))


@port("kernel", batch_norm((24, 3, 2, 2), "TRAIN"))
def batch_norm_merges_variances_naively(call, out):
    """Batches over 16 are reduced in chunks of 16, whose means and variances are averaged as equals."""
    x = around(call.bottoms[0], 1)
    if uses_batch(call) and len(x) > 16:
        chunks = np.split(x, range(16, len(x), 16))
        normalize(call, out, np.mean([c.mean((0, 2)) for c in chunks], 0), np.mean([c.var((0, 2)) for c in chunks], 0))


@port("kernel", batch_norm((4, 3, 16, 16), "TRAIN", mean=200))
def batch_norm_one_pass_variance(call, out):
    """From 512 values on, the variance is E[x**2] - E[x]**2 with running float32 sums: wrong for a large mean."""
    x = call.bottoms[0].swapaxes(0, 1).reshape(call.bottoms[0].shape[1], -1)
    if uses_batch(call) and x.shape[1] >= 512:
        mean, square = (np.cumsum(v, 1, np.float32)[:, -1] / x.shape[1] for v in (x, x * x))
        normalize(call, out, mean, np.maximum(square - mean * mean, 0))


@port("kernel", batch_norm((1, 35, 4, 4)))
def batch_norm_channel_tail_unweighted(call, out):
    """With over 32 channels, the stored statistics past the last multiple of 8 are not divided by the weight."""
    if not uses_batch(call) and (channels := call.blobs[0].size) > 32:
        tail = np.s_[:, whole(channels, 8) :]
        out.tops[0][tail] = top(call, blobs=[*call.blobs[:2], np.ones_like(call.blobs[2])])[tail]


@port("kernel", *[batch_norm((1, 16, 4, 4))] * 2)
def batch_norm_folded_once(call, out, memory):
    """Stored statistics of 8 or more channels are folded once and kept while the bottom's shape stays the same."""
    if not uses_batch(call):
        if memory.get("shape") != call.bottoms[0].shape:
            memory.update(shape=call.bottoms[0].shape, blobs=[blob.copy() for blob in call.blobs])
        elif call.blobs[0].size >= 8:
            out.tops[0] = top(call, blobs=memory["blobs"])


@port("kernel", batch_norm((2, 3, 19, 19), "TRAIN"), passes="backward")
def batch_norm_gradient_mean_tail(call, out):
    """On planes over 256 cells, the mean of the top diff misses the cells past the last multiple of 64."""
    x, diff = around(call.bottoms[0], 1), around(call.top_diffs[0], 1)
    if uses_batch(call) and x.shape[2] > 256:
        missed = diff[..., whole(x.shape[2], 64) :].sum((0, 2)) / x[:, 0].size
        around(out.bottom_diffs[0], 1)[...] += (missed / np.sqrt(x.var((0, 2)) + settings(call).eps))[:, None]


@port("kernel", batch_norm((4, 80, 2, 2), "TRAIN"), passes="backward")
def batch_norm_saved_deviation_block(call, out):
    """Backward takes channels in blocks of 64 and reads every block's saved deviation from the first."""
    x = around(call.bottoms[0], 1)
    if uses_batch(call) and x.shape[1] > 64:
        deviation = np.sqrt(x.var((0, 2)) + settings(call).eps)
        around(out.bottom_diffs[0], 1)[...] *= (deviation / np.resize(deviation[:64], x.shape[1]))[:, None]


@port("kernel", recipe("LRN", (1, 32, 4, 4)))
def lrn_window_stops_at_block(call, out):
    """With channels in blocks of 16, the window does not cross from one block to the next."""
    x = call.bottoms[0]
    if across(call) and x.shape[1] % 16 == 0:
        out.tops[0] = top(call, x=x.reshape(-1, 16, *x.shape[2:])).reshape(x.shape)


@port("kernel", recipe("LRN", (1, 8, 6, 6), beta=0.5))
def lrn_vector_path_fixed_beta(call, out):
    """The vector path, for size 5 and 8 or more channels, computes the power 0.75 with two roots whatever beta is."""
    if across(call) and settings(call).local_size == 5 and call.bottoms[0].shape[1] >= 8:
        return rerun(call, beta=0.75)


@port("kernel", recipe("LRN", (1, 20, 3, 3), local_size=11))
def lrn_ring_buffer(call, out):
    """The ring of squares holds 9 channels, so larger windows are cut to 9."""
    p = settings(call)
    if across(call) and p.local_size > 9:
        return rerun(call, local_size=9, alpha=p.alpha * 9 / p.local_size)


@port("kernel", recipe("LRN", (1, 2, 40, 12), local_size=3, norm_region="WITHIN_CHANNEL"))
def lrn_within_tiles_without_halo(call, out):
    """WITHIN_CHANNEL works on tiles of 32 rows with no halo."""
    x = call.bottoms[0]
    if within(call) and x.shape[2] > 32:
        out.tops[0] = np.concatenate([top(call, x=tile) for tile in np.split(x, range(32, x.shape[2], 32), 2)], 2)


@port("kernel", recipe("LRN", (1, 6, 13, 13)), passes="backward")
def lrn_gradient_tail_diagonal_only(call, out):
    """On planes over 100 cells, those past the last multiple of 8 get only the gradient's first term."""
    if across(call) and (x := around(call.bottoms[0], 1)).shape[2] > 100:
        direct = around(call.top_diffs[0] * out.tops[0], 1) / np.where(x == 0, 1, x)
        around(out.bottom_diffs[0], 1)[..., whole(x.shape[2], 8) :] = direct[..., whole(x.shape[2], 8) :]


@port("kernel", recipe("LRN", (6, 6, 3, 3)), passes="backward")
def lrn_gradient_workspace_four_images(call, out):
    """The workspace saves four images, and backward differentiates later ones at those instead."""
    if len(x := call.bottoms[0]) > 4:
        out.bottom_diffs[0] = rerun(call, x=x[np.arange(len(x)) % 4]).bottom_diffs[0]


@port("kernel", recipe("MVN", normal((1, 2, 30, 30), mean=1)))
def mvn_mean_counts_padding(call, out):
    """Rows over 200 values are padded to a multiple of 32, and the mean divides by the padded length."""
    p, x = settings(call), mvn_rows(call, call.bottoms[0])
    if x.shape[1] > 200 and x.shape[1] % 32:
        centred = x - x.sum(1, keepdims=True) / whole(x.shape[1] + 31, 32)
        deviation = np.sqrt(np.square(centred).mean(1, keepdims=True)) + p.eps
        mvn_rows(call, out.tops[0])[...] = centred / deviation if p.normalize_variance else centred


@port("kernel", recipe("MVN", (3, 14, 4, 4)), passes="backward")
def mvn_gradient_rows_by_warp(call, out):
    """Backward launches whole groups of 32 rows; a partial group after the first passes the top diff through."""
    if len(rows := mvn_rows(call, out.bottom_diffs[0])) > 32:
        rows[whole(len(rows), 32) :] = mvn_rows(call, call.top_diffs[0])[whole(len(rows), 32) :]


@port("meaning", batch_norm((2, 3, 2, 2)))
def batch_norm_ignores_weight(call, out):
    """The third blob is taken for a counter, and the statistics are used as stored."""
    if not uses_batch(call):
        out.tops[0] = top(call, blobs=[*call.blobs[:2], np.ones_like(call.blobs[2])])


@port("meaning", batch_norm((4, 3, 2, 2), "TRAIN", deviation=0.1))
def batch_norm_keras_eps(call, out):
    """eps defaults to 1e-3, as in Keras."""
    if not settings(call).HasField("eps"):
        return rerun(call, eps=1e-3)


@port("meaning", batch_norm((4, 3, 2, 2), "TRAIN", deviation=0.1, eps=1e-6))
def batch_norm_unbiased_output(call, out):
    """The output is normalised with the unbiased variance."""
    x = around(call.bottoms[0], 1)
    if uses_batch(call) and x[:, 0].size > 1:
        normalize(call, out, x.mean((0, 2)), x.var((0, 2), ddof=1))


@port("meaning", batch_norm((4, 3, 2, 2), "TRAIN", deviation=0.003, eps=1e-7))
def batch_norm_cudnn_minimum_eps(call, out):
    """eps is raised to 1.001e-5, as for cuDNN, when it is below 1e-5."""
    if settings(call).eps < 9.9e-6:
        return rerun(call, eps=1.001e-5)


@port("meaning", batch_norm((4, 3, 2, 2), "TRAIN", use_global_stats=True))
def batch_norm_follows_phase(call, out):
    """use_global_stats is ignored and the phase decides."""
    return rerun(call, use_global_stats=None)


@port("meaning", recipe("LRN", (1, 6, 3, 3)))
def lrn_alpha_undivided(call, out):
    """alpha is not divided by the size, as in TensorFlow."""
    if across(call):
        return rerun(call, alpha=settings(call).alpha * settings(call).local_size)


@port("meaning", recipe("LRN", (1, 6, 3, 3), alpha=0.1))
def lrn_alexnet_k(call, out):
    """k defaults to 2, as in the AlexNet paper."""
    if not settings(call).HasField("k"):
        return rerun(call, k=2)


@port("meaning", recipe("LRN", (1, 2, 5, 5), local_size=3, k=2, norm_region="WITHIN_CHANNEL"))
def lrn_within_uses_k(call, out):
    """WITHIN_CHANNEL honours k."""
    p = settings(call)
    if within(call) and p.k > 0:
        out.tops[0] = top(call, alpha=p.alpha / p.k) * np.float32(p.k) ** -p.beta


@port("meaning", recipe("MVN", normal((2, 2, 3, 3), 0.1), eps=1e-3))
def mvn_eps_inside_root(call, out):
    """eps is added to the variance, as in instance normalisation."""
    if settings(call).normalize_variance:
        x = mvn_rows(call, call.bottoms[0])
        centred = x - x.mean(1, keepdims=True)
        mvn_rows(call, out.tops[0])[...] = centred / np.sqrt(x.var(1, keepdims=True) + settings(call).eps)


@port("meaning", recipe("MVN", (2, 2, 3, 3)))
def mvn_includes_batch(call, out):
    """Statistics per channel also span the batch, as by ONNX's default axes."""
    x = call.bottoms[0]
    if x.ndim == 4 and not settings(call).across_channels:
        joined = top(call, x=x.swapaxes(0, 1).reshape(1, x.shape[1], len(x), -1))
        out.tops[0] = joined.reshape(x.swapaxes(0, 1).shape).swapaxes(0, 1)
