"""Recipes for example calls, and ways to ask for the right answer to a slightly different call."""

from copy import deepcopy
from dataclasses import dataclass, replace
from math import prod
from types import SimpleNamespace

import numpy as np

from conformance import Call
from conformance.schema.convert import to_layer

from . import golden

MESSAGES = {
    "BatchNorm": "batch_norm_param",
    "ContrastiveLoss": "contrastive_loss_param",
    "Deconvolution": "convolution_param",
    "HingeLoss": "hinge_loss_param",
    "Im2col": "convolution_param",
    "InfogainLoss": "loss_param",
    "InnerProduct": "inner_product_param",
    "LSTM": "recurrent_param",
    "RNN": "recurrent_param",
    "SigmoidCrossEntropyLoss": "loss_param",
    "SoftmaxWithLoss": "loss_param",
}


def message_name(layer):
    return MESSAGES.get(layer, f"{layer.lower()}_param")


def settings(call):
    """The layer's main parameter message."""
    return getattr(call.layer, message_name(call.layer.type))


@dataclass(frozen=True)
class Recipe:
    """How to build a call. A tensor is a shape, for standard normal values, or a function of a random generator."""

    layer: str
    bottoms: tuple
    blobs: tuple
    top_count: int
    phase: str
    fields: dict

    def build(self, seed=0, gradients=False):
        random = np.random.default_rng(seed)

        def draw(tensors):
            return [np.array(t(random) if callable(t) else random.standard_normal(t), np.float32) for t in tensors]

        layer = to_layer({"type": self.layer} | ({message_name(self.layer): self.fields} if self.fields else {}))
        call = Call(layer, draw(self.bottoms), draw(self.blobs), self.top_count, None, self.phase)
        return replace(call, top_diffs=draw([np.shape(t) for t in golden(call).tops])) if gradients else call


def recipe(layer, *bottoms, blobs=(), tops=1, phase="TEST", **fields):
    return Recipe(layer, bottoms, tuple(blobs), tops, phase, fields)


def normal(shape, deviation=1.0, mean=0.0):
    return lambda random: random.normal(mean, deviation, shape)


def uniform(shape, low=0.5, high=2.0):
    return lambda random: random.uniform(low, high, shape)


def integers(shape, limit):
    return lambda random: random.integers(limit, size=shape)


def rectified(shape):
    return lambda random: np.maximum(random.standard_normal(shape), 0)


def conv(shape, outputs, kernel, layer="Convolution", inputs=1, **fields):
    group = fields.get("group", 1)
    if isinstance(kernel, int):
        kernel = (kernel,) * (len(shape) - 2)
    front = (outputs, shape[1] // group) if layer == "Convolution" else (shape[1], outputs // group)
    blobs = [front + kernel, (outputs,)] if fields.get("bias_term", True) else [front + kernel]
    fields = {key: np.ravel(v).tolist() if key in ("pad", "stride", "dilation") else v for key, v in fields.items()}
    return recipe(
        layer, *[shape] * inputs, blobs=blobs, tops=inputs, num_output=outputs, kernel_size=[*kernel], **fields
    )


def deconv(shape, outputs, kernel, **fields):
    return conv(shape, outputs, kernel, "Deconvolution", **fields)


def altered(call, x=None, weights=None, diff=None, bottoms=None, blobs=None, **fields):
    """The call with another first bottom, first blob, first top diff, lists or parameters (None clears one)."""

    def tensors(arrays, first):
        return [np.array(a, np.float32) for a in (arrays if first is None else [first, *arrays[1:]])]

    call = replace(
        call,
        layer=deepcopy(call.layer),
        bottoms=tensors(call.bottoms if bottoms is None else bottoms, x),
        blobs=tensors(call.blobs if blobs is None else blobs, weights),
        top_diffs=None if call.top_diffs is None else tensors(call.top_diffs, diff),
    )
    for name, value in fields.items():
        settings(call).ClearField(name)
        if isinstance(value, list):
            getattr(settings(call), name).extend(value)
        elif value is not None:
            setattr(settings(call), name, value)
    return call


def forward(call, **changes):
    return golden(altered(replace(call, top_diffs=None), **changes))


def top(call, **changes):
    return np.array(forward(call, **changes).tops[0], order="C")


def rerun(call, **changes):
    """The right answer to the altered call, with gradients if the top diffs still fit."""
    result = forward(call, **changes)
    if call.top_diffs is None or [np.shape(t) for t in result.tops] != [np.shape(d) for d in call.top_diffs]:
        return result
    return golden(altered(call, **changes))


def zeroed(array, index):
    result = np.array(array)
    result[index] = 0
    return result


def whole(count, width):
    """How many of `count` items lie in whole blocks of `width`."""
    return count - count % width


def around(array, axis):
    """The array as (outer, axis, inner); a view if it is contiguous."""
    axis %= array.ndim
    return array.reshape(prod(array.shape[:axis]), array.shape[axis], -1)


def half(array):
    return np.asarray(array).astype(np.float16).astype(np.float32)


def bfloat(array):
    """Truncate to bfloat16."""
    return (np.array(array, np.float32).view(np.uint32) & np.uint32(0xFFFF0000)).view(np.float32)


def half_sum(array, axis):
    """A running sum held in float16."""
    return np.take(np.cumsum(array.astype(np.float16), axis, dtype=np.float16), -1, axis).astype(np.float32)


def window(call):
    """The sizes of a convolution, deconvolution or pooling over four axes with channels second; otherwise None."""
    p, x = settings(call), call.bottoms[0]
    pooling = call.layer.type == "Pooling"
    if x.ndim != 4 or (not pooling and p.axis not in (1, -3)):
        return None

    def pair(name, field, default):
        if name and (p.HasField(f"{name}_h") or p.HasField(f"{name}_w")):
            return getattr(p, f"{name}_h"), getattr(p, f"{name}_w")
        values = [getattr(p, field)] if pooling else list(getattr(p, field)) or [default]
        return values[0], values[-1]

    g = SimpleNamespace(stride=pair("stride", "stride", 1), pad=pair("pad", "pad", 0))
    g.images, g.channels, g.height, g.width = x.shape
    if pooling:
        g.kernel = (p.kernel_size,) * 2 if p.HasField("kernel_size") else (p.kernel_h, p.kernel_w)
        g.kernel = x.shape[2:] if p.global_pooling else g.kernel
        g.maximum, g.average, g.is_global = p.pool == p.MAX, p.pool == p.AVE, p.global_pooling
    else:
        g.kernel, g.dilation = pair("kernel", "kernel_size", 1), pair(None, "dilation", 1)
        g.group, g.outputs, g.biased = p.group, p.num_output, p.bias_term
        g.depthwise = g.group == g.channels > 1
        g.plain = g.group == 1 and g.dilation == (1, 1)
    return g
