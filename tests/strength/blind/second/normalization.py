"""Kernel faults in BatchNorm, LRN and MVN."""

import numpy as np

from . import backward_kernel, kernel
from .examples import batch_norm, lrn, normal, recipe
from .tools import around, batch_statistics, edited, forward, half_sum, ragged, whole, zeroed


def normalize(call, out, mean, variance):
    x = around(call.bottoms[0], 1)
    out.tops[0].flat = (x - mean[:, None]) / np.sqrt(variance[:, None] + call.layer.batch_norm_param.eps)


def across_channels(call):
    return call.layer.lrn_param.norm_region == 0


@kernel(batch_norm((4, 2, 40, 40), "TRAIN", normal((4, 2, 40, 40), 2)))
def batch_mean_in_half(call, out):
    """With over 2,500 values a channel, the batch mean is a running float16 sum."""
    x = around(call.bottoms[0], 1)
    if batch_statistics(call) and x[:, 0].size > 2500:
        mean = half_sum(x.swapaxes(0, 1).reshape(x.shape[1], -1)) / x[:, 0].size
        normalize(call, out, mean, np.square(x - mean[:, None]).mean((0, 2)))


@kernel(batch_norm((16, 3, 3, 3), "TRAIN"))
def batch_variance_merge_without_means(call, out):
    """Variances of groups of 8 images are merged without the spread of the groups' means."""
    x = around(call.bottoms[0], 1)
    if batch_statistics(call) and len(x) > 8:
        groups = [x[start : start + 8] for start in range(0, len(x), 8)]
        normalize(call, out, x.mean((0, 2)), sum(part.var((0, 2)) * len(part) for part in groups) / len(x))


@kernel(batch_norm((2, 3, 7, 7), "TRAIN"))
def batch_statistics_plane_remainder(call, out):
    """Batch sums lose each plane's cells past the last multiple of 16, though the divisor counts them."""
    x = around(call.bottoms[0], 1)
    if batch_statistics(call) and ragged(x.shape[2], 16):
        kept = zeroed(x, np.s_[..., whole(x.shape[2], 16) :])
        normalize(call, out, kept.mean((0, 2)), kept.var((0, 2)))


@kernel(batch_norm((1, 36, 3, 3)))
def stored_statistics_remainder_unweighted(call, out):
    """Stored statistics of channels past the last multiple of 32 are not divided by the weight."""
    if not batch_statistics(call) and ragged(call.blobs[0].size, 32):
        start = whole(call.blobs[0].size, 32)
        out.tops[0][:, start:] = forward(call, blobs=[*call.blobs[:2], np.ones_like(call.blobs[2])])[:, start:]


@kernel(batch_norm((2, 6, 4, 4)), batch_norm((2, 6, 4, 4)))
def folded_statistics_cached(call, out, memory):
    """Stored statistics are folded again only when the input's shape changes."""
    if not batch_statistics(call):
        if memory.get("key") != call.bottoms[0].shape:
            memory.update(key=call.bottoms[0].shape, blobs=[blob.copy() for blob in call.blobs])
        out.tops[0][...] = forward(call, blobs=memory["blobs"])


@backward_kernel(batch_norm((2, 3, 20, 20), "TRAIN"))
def batch_norm_gradient_mean_of_last_image(call, out):
    """On planes of 400 or more cells, each image overwrites the sum of the top gradient instead of adding to it."""
    x, diff = around(call.bottoms[0], 1), around(call.top_diffs[0], 1)
    if batch_statistics(call) and x.shape[2] >= 400:
        deviation = np.sqrt(x.var((0, 2)) + call.layer.batch_norm_param.eps)
        around(out.bottom_diffs[0], 1)[...] += (diff[:-1].sum((0, 2)) / x[:, 0].size / deviation)[:, None]


@backward_kernel(batch_norm((4, 96, 2, 2), "TRAIN"))
def batch_norm_gradient_saved_deviation_wraps(call, out):
    """The gradient reads the saved deviations from a tile of 64, so later channels use earlier ones'."""
    x = around(call.bottoms[0], 1)
    if batch_statistics(call) and x.shape[1] > 64:
        deviation = np.sqrt(x.var((0, 2)) + call.layer.batch_norm_param.eps)
        around(out.bottom_diffs[0], 1)[...] *= (deviation / deviation[np.arange(x.shape[1]) % 64])[:, None]


@kernel(lrn((1, 32, 3, 3)))
def lrn_window_stops_at_channel_block(call, out):
    """With channels a multiple of 16, the window does not cross from one block of 16 to the next."""
    x = call.bottoms[0]
    if across_channels(call) and x.ndim == 4 and x.shape[1] % 16 == 0:
        out.tops[0].flat = forward(call, bottoms=[x.reshape(-1, 16, *x.shape[2:])])


@kernel(lrn((1, 6, 13, 13), beta=0.5))
def lrn_vector_path_fixed_beta(call, out):
    """On planes of 64 or more cells, whole vectors of 8 use the two-root shortcut for beta 0.75 whatever beta is."""
    top = around(out.tops[0], 1)
    if across_channels(call) and top.shape[2] >= 64:
        fixed = around(forward(call, layer=edited(call, "lrn_param", beta=0.75)), 1)
        top[..., : whole(top.shape[2], 8)] = fixed[..., : whole(top.shape[2], 8)]


@kernel(lrn((1, 24, 3, 3), local_size=11))
def lrn_window_of_nine_registers(call, out):
    """The window across channels holds at most 9, though the divisor is the full size."""
    param = call.layer.lrn_param
    if across_channels(call) and param.local_size > 9:
        layer = edited(call, "lrn_param", local_size=9, alpha=param.alpha * 9 / param.local_size)
        out.tops[0][...] = forward(call, layer=layer)


@kernel(lrn((1, 2, 32, 32), local_size=3, norm_region="WITHIN_CHANNEL"))
def lrn_row_bands_without_halo(call, out):
    """WITHIN_CHANNEL works on bands of 20 rows without the rows beyond them."""
    x = call.bottoms[0]
    if not across_channels(call) and x.ndim == 4 and x.shape[2] > 20:
        for start in range(0, x.shape[2], 20):
            out.tops[0][:, :, start : start + 20] = forward(call, bottoms=[x[:, :, start : start + 20]])


@backward_kernel(lrn((2, 20, 3, 3)))
def lrn_gradient_drain_loop_missing(call, out):
    """With over 12 channels, the gradient's last half window of channels lacks the term from its neighbours."""
    x, reach = call.bottoms[0], call.layer.lrn_param.local_size // 2
    if across_channels(call) and x.shape[1] > 12 and reach:
        direct = call.top_diffs[0] * np.where(x == 0, 1, out.tops[0] / x)
        out.bottom_diffs[0][:, -reach:] = direct[:, -reach:]


@kernel(recipe("MVN", [(1, 2, 36, 36)]))
def mvn_statistics_of_first_block(call, out):
    """A plane's mean and deviation come from its first 1,024 cells."""
    x, param = call.bottoms[0], call.layer.mvn_param
    if x.ndim == 4 and not param.across_channels and x[0, 0].size > 1024:
        x = around(x, 1)
        divisor = x[..., :1024].std(2, keepdims=True) + param.eps if param.normalize_variance else 1
        out.tops[0].flat = (x - x[..., :1024].mean(2, keepdims=True)) / divisor
