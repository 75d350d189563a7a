"""Activations, Eltwise and Reduction."""

import numpy as np

from . import port
from .tools import bfloat, half_sum, integers, normal, recipe, rectified, rerun, settings, top, uniform, whole


def flat(array):
    return array.reshape(-1)


def is_operation(call, name):
    return settings(call).operation == getattr(settings(call), name)


@port("kernel", recipe("ReLU", (1, 3, 7, 7), negative_slope=0.1))
def relu_tail_without_slope(call, out):
    """With over 64 values, the scalar tail past the last multiple of 16 forgets the negative slope."""
    x = flat(call.bottoms[0])
    if x.size > 64:
        flat(out.tops[0])[whole(x.size, 16) :] = np.maximum(x[whole(x.size, 16) :], 0)


@port("kernel", recipe("ReLU", (1, 7, 101, 101)))
def relu_grid_limit(call, out):
    """The grid covers 65536 values, and later ones pass through unchanged."""
    flat(out.tops[0])[65536:] = flat(call.bottoms[0])[65536:]


@port("kernel", recipe("ReLU", (2, 5, 7, 7)), passes="backward")
def relu_bit_mask_last_word(call, out):
    """With over 256 values signs are saved as a bit mask, whose partial last word of 32 is never written."""
    if (size := call.bottoms[0].size) > 256:
        flat(out.bottom_diffs[0])[whole(size, 32) :] = 0


@port("kernel", recipe("Sigmoid", normal((4, 40), 4)))
def sigmoid_table_range(call, out):
    """From 128 values on, a table over [-5, 5] is used, and clamps beyond it."""
    if call.bottoms[0].size >= 128:
        return rerun(call, x=np.clip(call.bottoms[0], -5, 5))


@port("kernel", recipe("TanH", normal((4, 20), 30)))
def tanh_vector_overflow(call, out):
    """Whole vectors of 32 compute (e - 1) / (e + 1) with e = exp(2x), which is NaN above 44."""
    x = flat(call.bottoms[0])[: whole(call.bottoms[0].size, 32)]
    flat(out.tops[0])[: x.size][np.isinf(np.exp(2 * x))] = np.nan


@port("kernel", recipe("TanH", (5, 30, 30)), passes="backward")
def tanh_saved_output_bfloat(call, out):
    """Outputs of over 4096 values are saved for backward in truncated bfloat16."""
    if out.tops[0].size > 4096:
        out.bottom_diffs[0] = call.top_diffs[0] * (1 - np.square(bfloat(out.tops[0])))


@port("kernel", recipe("ELU", (2, 50), alpha=0.5))
def elu_unrolled_body_without_alpha(call, out):
    """The body, unrolled over 48 values, takes alpha as 1; only the tail uses it."""
    body = whole(call.bottoms[0].size, 48)
    flat(out.tops[0])[:body] = flat(top(call, alpha=1))[:body]


@port("kernel", recipe("AbsVal", (3, 37, 37)), passes="backward")
def absval_gradient_chunk_seam(call, out):
    """Backward runs in chunks of 2048 whose loops stop one short, except in the last."""
    flat(out.bottom_diffs[0])[2047:-1:2048] = 0


@port("kernel", recipe("BNLL", normal((8, 32), 12)))
def bnll_vector_clamp(call, out):
    """From 100 values on, the input is clamped at 20 against overflow and the result is not restored."""
    if call.bottoms[0].size >= 100:
        return rerun(call, x=np.minimum(call.bottoms[0], 20))


@port("kernel", recipe("Exp", (3, 67), scale=0.5))
def exp_overlapping_tail_twice(call, out):
    """With over 128 values, the in-place overlapping last vector of 8 transforms the overlap twice."""
    if (size := call.bottoms[0].size) > 128 and size % 8:
        overlap = flat(out.tops[0])[size - 8 : whole(size, 8)]
        overlap[...] = top(call, x=overlap)


@port("kernel", recipe("Log", uniform((4, 300)), base=10))
def log_library_path_natural(call, out):
    """From 1000 values on, a vector library is called and the base is not applied."""
    if call.bottoms[0].size >= 1000:
        return rerun(call, base=None)


@port("kernel", recipe("Power", (4, 16), power=3))
def power_vector_loses_sign(call, out):
    """From 64 values on, powers other than 1 and 2 are exp(power * log|base|), which loses the sign."""
    if call.bottoms[0].size >= 64 and settings(call).power not in (1, 2):
        np.abs(out.tops[0], out=out.tops[0])


@port("kernel", recipe("Threshold", (2, 3, 8, 8)))
def threshold_mask_as_integer(call, out):
    """From 192 values on, whole vectors of 8 convert the comparison's all-ones mask to -1."""
    if (size := call.bottoms[0].size) >= 192:
        flat(out.tops[0])[: whole(size, 8)] *= -1


@port("kernel", recipe("Dropout", (3, 4099)))
def dropout_copy_whole_pages(call, out):
    """The identity copies more than 8192 values in pages of 1024 and leaves a partial page zero."""
    if (size := call.bottoms[0].size) > 8192:
        flat(out.tops[0])[whole(size, 1024) :] = 0


@port("kernel", recipe("Eltwise", *[(2, 3, 4)] * 10))
def eltwise_eight_pointers(call, out):
    """The table of inputs holds 8 bottoms, and later ones are ignored."""
    if len(call.bottoms) > 8:
        out.tops[0] = top(call, bottoms=call.bottoms[:8], coeff=list(settings(call).coeff)[:8])


@port("kernel", recipe("Eltwise", *[(1, 3, 5, 5)] * 2, coeff=[1, -1]))
def eltwise_tail_without_coefficients(call, out):
    """With over 32 values, those past the last multiple of 8 are summed without coefficients."""
    if (size := out.tops[0].size) > 32:
        flat(out.tops[0])[whole(size, 8) :] = flat(top(call, coeff=None))[whole(size, 8) :]


@port("kernel", recipe("Eltwise", *[(1, 8, 6, 6)] * 3, operation="MAX"))
def eltwise_packed_maximum_rereads_first(call, out):
    """MAX over channels packed by 8 compares each bottom with the first, so only the first and last count."""
    if is_operation(call, "MAX") and out.tops[0].ndim == 4 and out.tops[0].shape[1] % 8 == 0:
        out.tops[0] = top(call, bottoms=[call.bottoms[0], call.bottoms[-1]], coeff=None)


@port("kernel", recipe("Eltwise", *[(1, 5, 63, 63)] * 2))
def eltwise_thread_ranges_overlap(call, out):
    """SUM of over 16384 values is split among 4 threads with inclusive ends, which add the last bottom twice."""
    if is_operation(call, "SUM") and (size := out.tops[0].size) > 16384:
        seams = np.arange(1, 4) * (size // 4)
        flat(out.tops[0])[seams] += flat(call.bottoms[-1])[seams] * [1, *settings(call).coeff][-1]


@port("kernel", recipe("Eltwise", *[(2, 3, 4)] * 6, operation="MAX"), passes="backward")
def eltwise_winner_in_two_bits(call, out):
    """MAX saves its winner in 2 bits, so bottoms from the fifth on hand their gradient to the first four."""
    if is_operation(call, "MAX"):
        for index in range(4, len(call.bottoms)):
            out.bottom_diffs[index % 4] += out.bottom_diffs[index]
            out.bottom_diffs[index][...] = 0


@port("kernel", recipe("Eltwise", *[rectified((2, 8, 8, 8))] * 2, operation="PROD"), passes="backward")
def eltwise_large_product_divides(call, out):
    """PROD of 512 or more values always divides the top by the bottom, and gives 0 where that is zero."""
    if is_operation(call, "PROD") and out.tops[0].size >= 512:
        for x, diff in zip(call.bottoms, out.bottom_diffs):
            diff[x == 0] = 0


@port("kernel", recipe("Reduction", (2, 6000), axis=1, operation="ASUM"))
def reduction_half_absolute_sum(call, out):
    """ASUM and SUMSQ over more than 300 values accumulate in half precision."""
    x = call.bottoms[0].reshape(out.tops[0].size, -1)
    if x.shape[1] > 300 and (is_operation(call, "ASUM") or is_operation(call, "SUMSQ")):
        flat(out.tops[0])[...] = half_sum(np.abs(x) if is_operation(call, "ASUM") else x * x, 1) * settings(call).coeff


@port("kernel", recipe("Reduction", (2, 700), axis=1, operation="MEAN"))
def reduction_mean_of_block_means(call, out):
    """MEAN averages the means of blocks of 512, although the last is shorter."""
    x = call.bottoms[0].reshape(out.tops[0].size, -1)
    if is_operation(call, "MEAN") and x.shape[1] > 512:
        means = [block.mean(1) for block in np.split(x, range(512, x.shape[1], 512), 1)]
        flat(out.tops[0])[...] = np.mean(means, 0) * settings(call).coeff


@port("meaning", recipe("ReLU", rectified((3, 4))), passes="backward")
def relu_half_gradient_at_zero(call, out):
    """ReLU is a maximum whose tie at 0 is shared."""
    halfway = call.top_diffs[0] * (1 + settings(call).negative_slope) / 2
    out.bottom_diffs[0] = np.where(call.bottoms[0] == 0, halfway, out.bottom_diffs[0])


@port("meaning", recipe("ELU", (3, 4)))
def elu_ncnn_default(call, out):
    """alpha defaults to 0.1, as in ncnn."""
    if not settings(call).HasField("alpha"):
        return rerun(call, alpha=0.1)


@port("meaning", recipe("ELU", (3, 4), alpha=1.67326))
def elu_is_celu(call, out):
    """Negative inputs are divided by alpha first, as in CELU."""
    x = call.bottoms[0]
    if settings(call).alpha > 0:
        out.tops[0] = top(call, x=np.where(x < 0, x / settings(call).alpha, x))


@port("meaning", recipe("Power", (3, 4), power=2, scale=0.5, shift=1))
def power_shifts_first(call, out):
    """The shift is added before scaling."""
    return rerun(call, shift=settings(call).shift * settings(call).scale)


@port("meaning", recipe("Log", uniform((3, 4), 1e-8, 1e-6)))
def log_adds_epsilon(call, out):
    """3e-8 is added inside the logarithm for safety."""
    return rerun(call, shift=settings(call).shift + 3e-8)


@port("meaning", recipe("Threshold", (3, 4), threshold=0.25))
def threshold_keeps_values(call, out):
    """Values above the threshold pass through, as in ThresholdedRelu."""
    out.tops[0] = np.where(out.tops[0] > 0, call.bottoms[0], np.float32(0))


@port("meaning", recipe("Dropout", (3, 4), dropout_ratio=0.3))
def dropout_scales_at_test_time(call, out):
    """The output is scaled by the chance of keeping, as in the original paper."""
    out.tops[0] *= 1 - settings(call).dropout_ratio


@port("meaning", recipe("Eltwise", *[integers((3, 4), 2)] * 2, operation="MAX"), passes="backward")
def eltwise_first_wins_ties(call, out):
    """MAX gives a tie's gradient to the first bottom."""
    if is_operation(call, "MAX"):
        winner = np.argmax(call.bottoms, 0)
        for index, diff in enumerate(out.bottom_diffs):
            diff[...] = np.where(winner == index, call.top_diffs[0], 0)


@port("meaning", recipe("Reduction", (2, 3, 4), axis=1))
def reduction_of_one_axis(call, out):
    """Only the named axis is reduced."""
    if call.bottoms[0].ndim:
        return rerun(call, x=np.moveaxis(call.bottoms[0], settings(call).axis, -1), axis=-1)
