"""Wrong and faithful ports of BatchNorm, MVN and LRN."""

from dataclasses import replace

import numpy as np

from conformance import Outputs
from conformance.backends.registry import golden
from conformance_numpy.mistakes import golden_with
from strength import faithful, wrong
from strength.steps import in_sequence


def edited(layer_type, name, rule, message, **fields):
    """Register a port that sets some fields to a function of the parameter message."""

    def edit(layer):
        param = getattr(layer, message)
        for field, value in fields.items():
            setattr(param, field, value(param))

    def port(call, *tensors):
        return golden_with(call, edit)

    port.__name__ = name
    wrong(layer_type, rule)(port)


def default(field, value):
    """For `edited`: another default for one field."""
    return {field: lambda param: getattr(param, field) if param.HasField(field) else value}


def mean(values):
    """Of each group of folded values, summed from left to right."""
    groups = values.transpose(1, 0, 2).reshape(values.shape[1], -1)
    return in_sequence(groups) / groups.shape[1]


def two_passes(values):
    return mean(np.square(values - mean(values)))


def one_pass(values):
    return np.maximum(mean(np.square(values)) - np.square(mean(values)), 0)


def unbiased(values):
    count = values[:, 0].size
    return two_passes(values) * count / max(count - 1, 1)


def through_statistics(top, diff):
    return diff - mean(diff) - top * mean(diff * top)


def batch_norm(name, rule, dtype=np.float32, **steps):
    @np.errstate(all="ignore")
    def port(
        call,
        factor=lambda weight: 1 / weight if weight else 0,
        deviation=lambda variance, eps: np.sqrt(variance + eps),
        normalize=lambda x, centre, divisor: (x - centre) / divisor,
        variance_of=two_passes,
        stored_variance=lambda x, variance: variance * x[:, 0].size / max(x[:, 0].size - 1, 1),
        update=lambda old, new, fraction: fraction * old + new,
        gradient=through_statistics,
    ):
        layer, blobs = call.definition, [blob.astype(dtype) for blob in call.blobs]
        x, shape = call.bottoms[0].reshape(layer.folded).astype(dtype), layer.shapes[0]
        if layer.use_global_stats:
            centre, variance = (blob[:, None] * factor(blobs[2][0]) for blob in blobs[:2])
        else:
            centre, variance = mean(x), variance_of(x)
            news = (centre.ravel(), stored_variance(x, variance).ravel(), 1)
            blobs = [update(old, new, layer.fraction) for old, new in zip(blobs, news)]
        divisor = deviation(variance, layer.eps)
        top = normalize(x, centre, divisor)
        if call.top_diffs is None:
            return Outputs([top.reshape(shape)], blobs=blobs)
        diff = call.top_diffs[0].reshape(x.shape).astype(dtype)
        diff = diff if layer.use_global_stats else gradient(top, diff)
        return Outputs([top.reshape(shape)], [(diff / divisor).reshape(shape)], blobs=blobs)

    register("BatchNorm", name, rule, dtype, port, steps)


def register(layer_type, name, rule, dtype, port, steps):
    def function(call, *tensors):
        return port(call, **steps)

    function.__name__ = name
    wrong(layer_type, rule, precision=np.dtype(dtype).name)(function)


def scale_and_shift(x, centre, divisor):
    return x * (1 / divisor) - centre / divisor if divisor.all() else (x - centre) / divisor


batch_norm("sums_in_sequence", None)
batch_norm("in_float64", None, np.float64)
batch_norm("folded_into_scale_and_shift", None, normalize=scale_and_shift)
batch_norm("ignores_the_weight", "batch_norm.weight", factor=lambda weight: 1 if weight else 0)
batch_norm("multiplies_by_the_weight", "batch_norm.weight", factor=lambda weight: weight)
batch_norm("guards_the_weight_with_eps", "batch_norm.weight", factor=lambda w: 1 / (w + 1e-8) if w else 0)
batch_norm("divides_by_a_zero_weight", "batch_norm.zero-weight", factor=lambda weight: 1 / weight)
batch_norm("skips_a_zero_weight", "batch_norm.zero-weight", factor=lambda weight: 1 / (weight or 1))
batch_norm("eps_outside_the_root", "batch_norm.eps-inside-root", deviation=lambda v, eps: np.sqrt(v) + eps)
batch_norm(
    "normalises_by_the_unbiased", "batch_norm.batch-statistics", variance_of=unbiased, stored_variance=lambda x, v: v
)
batch_norm("stores_the_biased", "batch_norm.unbiased-variance", stored_variance=lambda x, variance: variance)
batch_norm("one_pass_variance", "batch_norm.large-mean", variance_of=one_pass)
batch_norm("forgets_nothing", "batch_norm.moving-sums", update=lambda old, new, fraction: old + new)
batch_norm("detaches_the_statistics", "batch_norm.batch-gradient", gradient=lambda top, diff: diff)
edited("BatchNorm", "ignores_eps", "batch_norm.eps", "batch_norm_param", eps=lambda param: 1e-5)
edited(
    "BatchNorm",
    "ignores_the_fraction",
    "batch_norm.fraction",
    "batch_norm_param",
    moving_average_fraction=lambda p: 0.999,
)


@wrong("BatchNorm", "batch_norm.use-global-stats")
def follows_the_phase_only(call, *tensors):
    return golden_with(call, lambda layer: layer.batch_norm_param.ClearField("use_global_stats"))


@wrong("BatchNorm", "batch_norm.moving-sums")
def leaves_the_blobs_alone(call, x, *blobs):
    return replace(golden(call), blobs=blobs)


def mvn(name, rule, dtype=np.float32, **steps):
    @np.errstate(all="ignore")
    def port(call, variance_of=two_passes, deviation=lambda variance, eps: np.sqrt(variance) + eps, shape=None):
        layer = call.definition
        x, diff = (values.reshape(layer.folded).astype(dtype) for values in (*call.bottoms, *call.top_diffs))
        top, gradient = x - mean(x), diff - mean(diff)
        if layer.normalize_variance:
            divisor = deviation(variance_of(x), layer.eps)
            top /= divisor
            gradient = through_statistics(top, diff) / divisor
        return Outputs(
            [top.reshape(shape(layer) if shape else layer.top_shapes[0])], [gradient.reshape(layer.shapes[0])]
        )

    register("MVN", name, rule, dtype, port, steps)


mvn("sums_in_sequence", None)
mvn("in_float64", None, np.float64)
mvn("unbiased_deviation", "mvn.forward", variance_of=unbiased)
mvn("eps_inside_the_root", "mvn.eps-outside-root", deviation=lambda variance, eps: np.sqrt(variance + eps))
mvn("keeps_the_shape", "mvn.four-axis-top", shape=lambda layer: layer.shapes[0])
edited("MVN", "ignores_eps", "mvn.eps", "mvn_param", eps=lambda param: 1e-9)
edited("MVN", "ignores_across_channels", "mvn.across-channels", "mvn_param", across_channels=lambda param: False)
edited("MVN", "always_divides", "mvn.mean-only", "mvn_param", normalize_variance=lambda param: True)


def padded_sums(values, size, axes, mode="constant", before=None):
    before = size // 2 if before is None else before
    for axis in axes:
        widths = [(before, size - 1 - before) if i == axis else (0, 0) for i in range(4)]
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(values, widths, mode), size, axis)
        values = windows.sum(-1)
    return values


def lrn(name, rule, dtype=np.float32, **steps):
    @np.errstate(all="ignore")
    def port(
        call,
        sums=padded_sums,
        count=lambda x, size, axes: size ** len(axes),
        within_k=lambda param: 1,
        power=lambda scale, exponent: scale ** np.full_like(scale, exponent),
        neighbours=1,
    ):
        param, x = call.layer.lrn_param, call.bottoms[0].astype(dtype)
        axes, k = ((2, 3), within_k(param)) if param.norm_region else ((1,), param.k)
        weight = param.alpha / count(x, param.local_size, axes)
        scale = k + weight * sums(x * x, param.local_size, axes)
        factor = power(scale, -param.beta)
        if call.top_diffs is None:
            return x * factor
        diff = call.top_diffs[0].astype(dtype)
        ratios = sums(diff * x * factor / scale * weight, param.local_size, axes)
        return Outputs([x * factor], [diff * factor - 2 * param.beta * x * ratios * neighbours])

    register("LRN", name, rule, dtype, port, steps)


lrn("padded_windows", None)
lrn("in_float64", None, np.float64)
lrn("power_by_logarithm", None, power=lambda s, e: np.where(s > 0, np.exp(e * np.log(s)), s ** np.full_like(s, e)))
lrn("alpha_as_in_tensorflow", "lrn.alpha-over-size", count=lambda x, size, axes: size**2 if axes[1:] else 1)
lrn(
    "divides_by_the_cells_inside",
    "lrn.alpha-over-size",
    count=lambda x, size, axes: size**2 if axes[1:] else padded_sums(np.ones_like(x), size, axes),
)
lrn("divides_squares_by_the_side", "lrn.within-divisor", count=lambda x, size, axes: size)
lrn("trailing_window", "lrn.window", sums=lambda x, size, axes: padded_sums(x, size, axes, before=size - 1))
lrn("size_as_the_radius", "lrn.window", sums=lambda x, size, axes: padded_sums(x, 2 * size - 1, axes))
lrn("k_within_the_channel", "lrn.within-ignores-k", within_k=lambda param: param.k)
lrn("constant_scale", "lrn.backward", neighbours=0)
edited("LRN", "ignores_k", "lrn.k", "lrn_param", k=lambda param: 1)
edited("LRN", "assumes_beta", "lrn.beta", "lrn_param", beta=lambda param: 0.75)
edited("LRN", "alpha_defaults_as_in_torch", "lrn.defaults", "lrn_param", **default("alpha", 1e-4))


@wrong("LRN", "lrn.within-channel")
def ignores_the_region(call, x):
    return golden_with(call, lambda layer: layer.lrn_param.ClearField("norm_region"))


@faithful("LRN")
def forward_by_a_band_matrix(call, x):
    layer, channels = call.definition, np.arange(x.shape[1])
    if layer.within_channel or not np.isfinite(x).all():
        return golden(call).tops
    band = (np.abs(channels[:, None] - channels) <= layer.size // 2) * np.float32(layer.weight)
    with np.errstate(all="ignore"):
        return x / (np.einsum("cd,ndhw->nchw", band, x * x) + layer.k) ** layer.beta
