"""Ports of Convolution, Deconvolution and Im2col."""

from dataclasses import replace
from itertools import product

import numpy as np

from conformance import Outputs
from conformance.backends.registry import golden
from conformance_numpy.mistakes import golden_with
from strength import faithful, wrong


def with_weights(call, change):
    """The tops that other weights give."""
    return golden_with(call, blobs=[np.ascontiguousarray(change(call.blobs[0])), *call.blobs[1:]]).tops


def without(call, *fields):
    def edit(layer):
        for field in fields:
            layer.convolution_param.ClearField(field)

    return golden_with(call, edit, top_diffs=None).tops


def flipped_kernel(call, *_):
    return with_weights(call, lambda weights: np.flip(weights, tuple(range(2, weights.ndim))))


def other_layout(call, *_):
    return with_weights(call, lambda w: w.reshape(w.shape[1], w.shape[0], *w.shape[2:]).swapaxes(0, 1))


def dilation_dropped(call, *_):
    return without(call, "dilation")


def first_stride_only(call, *_):
    def edit(layer):
        del layer.convolution_param.stride[1:]

    return golden_with(call, edit, top_diffs=None).tops


def bias_only_when_written(call, *_):
    written = call.layer.convolution_param.HasField("bias_term")
    return golden_with(call, blobs=[call.blobs[0], *(bias * written for bias in call.blobs[1:])])


def gradients_averaged(call, *_):
    answer = golden(call)
    return replace(answer, blob_diffs=[diff / call.definition.batch for diff in answer.blob_diffs])


for layer_type in ("Convolution", "Deconvolution"):
    for rule, port in {
        "tap-order": flipped_kernel,
        "weight-layout": other_layout,
        "dilation": dilation_dropped,
        "per-axis": first_stride_only,
        "bias": bias_only_when_written,
        "batch-gradients": gradients_averaged,
    }.items():
        wrong(layer_type, f"{layer_type.lower()}.{rule}")(port)
wrong("Im2col", "im2col.dilation")(dilation_dropped)


@wrong("Convolution", "convolution.group")
def interleaved_groups(call, *_):
    layer = call.definition
    order = np.arange(layer.channels).reshape(-1, layer.group).T.ravel()
    return golden_with(call, bottoms=[bottom.take(order, layer.axis) for bottom in call.bottoms]).tops


@wrong("Convolution", "convolution.overhang")
def floor_division(call, *_):
    if call.definition.pad_end != call.definition.pad:
        raise ValueError("the kernel is larger than the padded input")
    return golden(call)


@wrong("Convolution", "convolution.lone-pad")
def missing_pad_copied(call, *_):
    def edit(layer):
        param = layer.convolution_param
        if param.HasField("pad_h") != param.HasField("pad_w"):
            param.pad_h = param.pad_w = param.pad_h + param.pad_w

    return golden_with(call, edit, top_diffs=None).tops


@wrong("Convolution", "convolution.shared-gradients")
def last_bottom_overwrites(call, *_):
    last = golden_with(call, bottoms=call.bottoms[-1:], top_diffs=call.top_diffs[-1:], top_count=1)
    return replace(golden(call), blob_diffs=last.blob_diffs)


@wrong("Convolution", "convolution.forward")
def ten_bit_weights(call, *_):
    """As TF32 arithmetic does, and wrong by one part in a thousand where the weights are small integers."""
    return with_weights(call, lambda weights: (weights.view(np.uint32) | 0x1FFF).view(np.float32))


@wrong("Deconvolution", "deconvolution.stride")
def output_padding(call, *_):
    layer = call.definition
    ends = [(0, 0)] * (layer.axis + 1) + [(0, stride - 1) for stride in layer.stride[: layer.rank]]
    return [np.pad(top, ends) for top in golden(call).tops]


@wrong("Im2col", "im2col.channel-order")
def channels_last(call, bottom):
    layer, top = call.definition, golden(call).tops[0]
    return top.reshape(layer.batch, layer.channels, layer.taps, -1).swapaxes(1, 2).reshape(top.shape)


@wrong("Im2col", "im2col.forward")
def positions_flattened(call, bottom):
    top = golden(call).tops[0]
    return top.reshape(*top.shape[: call.definition.axis + 1], -1)


@wrong("Im2col", "im2col.overlap")
def overlaps_averaged(call, bottom):
    answer, counts = golden(call), golden_with(call, top_diffs=[np.ones_like(call.top_diffs[0])]).bottom_diffs[0]
    return replace(answer, bottom_diffs=[answer.bottom_diffs[0] / np.maximum(counts, 1)])


def in_float64(call, *_):
    groups = ("bottoms", "blobs", "top_diffs")
    return golden_with(call, **{name: [x.astype(np.float64) for x in getattr(call, name)] for name in groups})


for layer_type in ("Convolution", "Deconvolution", "Im2col"):
    faithful(layer_type, precision="float64")(in_float64)


@faithful("Convolution")
def one_term_at_a_time(call, *_):
    """Starts from the bias, and adds the products in float32 from the last to the first."""
    layer, tops = call.definition, []
    weights = call.blobs[0].reshape(layer.group, layer.filters // layer.group, -1, 1)
    for bottom in call.bottoms:
        planes = np.pad(bottom.reshape(layer.batch, layer.channels, -1), [(0, 0), (0, 0), (0, 1)])
        columns = planes[..., layer.cells()].reshape(layer.batch, layer.group, 1, weights.shape[2], -1)
        top = call.blobs[1].reshape(layer.group, -1, 1) if layer.bias_term else np.float32(0)
        for term in reversed(range(weights.shape[2])):
            top = top + weights[:, :, term] * columns[:, :, :, term]
        tops.append(top.reshape(layer.top_shapes[0]))
    return tops


@faithful("Convolution")
def winograd(call, bottom, *_):
    """F(4x4, 3x3) in float32, as cuDNN and NNPACK use it for plain 3x3 kernels."""
    layer = call.definition
    plain = (layer.kernel, layer.stride, layer.dilation, layer.group) == ((3, 3), (1, 1), (1, 1), 1)
    if not plain or len(call.bottoms) > 1 or "non-finite" in layer.rules_in_play(call):
        return golden(call)
    points = np.array([0, 1, -1, 2, -2])
    a, g, b = (np.vstack([np.vander(points, n, increasing=True), np.eye(n)[-1]]) for n in (4, 3, 6))
    a, g, b = (matrix.astype(np.float32) for matrix in (a, g, np.linalg.inv(b)))
    image = np.pad(bottom.reshape(layer.image_shape), [(0, 0), (0, 0), *((pad, pad + 3) for pad in layer.pad)])
    filters, (height, width) = g @ call.blobs[0] @ g.T, layer.positions
    top = np.empty((layer.batch, layer.filters, height + 3, width + 3), np.float32)
    for y, x in product(range(0, height, 4), range(0, width, 4)):
        tile = b.T @ image[:, None, :, y : y + 6, x : x + 6] @ b
        top[:, :, y : y + 4, x : x + 4] = a.T @ (filters * tile).sum(2) @ a
    top = top[:, :, :height, :width] + sum(bias[:, None, None] for bias in call.blobs[1:])
    return Outputs([top.reshape(layer.top_shapes[0])])
