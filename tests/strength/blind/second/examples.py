"""Recipes for ordinary calls. A tensor is a shape, filled with normal values, or a function of a random generator."""

from dataclasses import dataclass, replace
from math import prod

import numpy as np

from conformance import Call
from conformance.schema.convert import to_layer

from . import golden


@dataclass(frozen=True)
class Recipe:
    layer: str
    bottoms: list
    blobs: list
    top_count: int
    phase: str
    fields: dict

    def build(self, seed, backward):
        random = np.random.default_rng(seed)

        def fill(tensors):
            return [np.asarray(t(random) if callable(t) else random.standard_normal(t), np.float32) for t in tensors]

        layer = to_layer({"type": self.layer, **self.fields})
        call = Call(layer, fill(self.bottoms), fill(self.blobs), self.top_count, None, self.phase)
        return replace(call, top_diffs=fill([top.shape for top in golden(call).tops])) if backward else call


def recipe(layer, bottoms, blobs=(), top_count=1, phase="TEST", **fields):
    return Recipe(layer, list(bottoms), list(blobs), top_count, phase, fields)


def normal(shape, mean=0.0, deviation=1.0):
    return lambda random: random.normal(mean, deviation, shape)


def uniform(shape, low=0.5, high=1.5):
    return lambda random: random.uniform(low, high, shape)


def integers(shape, high, low=0):
    return lambda random: random.integers(low, high, shape)


def constant(values):
    return lambda random: values


def conv(shape, outputs, size, layer="Convolution", bottoms=1, **param):
    group = param.get("group", 1)
    sizes = list(size) if isinstance(size, tuple) else [size] * (len(shape) - 2)
    channels = (outputs, shape[1] // group) if layer == "Convolution" else (shape[1], outputs // group)
    blobs = [(*channels, *sizes), (outputs,)][: 1 + param.get("bias_term", True)]
    for name in ("stride", "pad", "dilation"):
        if isinstance(param.get(name), int):
            param[name] = [param[name]]
    param.update(num_output=outputs, kernel_size=sizes)
    return recipe(layer, [shape] * bottoms, blobs, bottoms, convolution_param=param)


def depthwise(shape, size, multiplier=1, **param):
    return conv(shape, shape[1] * multiplier, size, group=shape[1], **param)


def deconv(shape, outputs, size, **param):
    return conv(shape, outputs, size, "Deconvolution", **param)


def pool(tensor, method, top_count=1, **param):
    return recipe("Pooling", [tensor], top_count=top_count, pooling_param={"pool": method, **param})


def inner_product(shape, outputs, **param):
    inputs = prod(shape[param.get("axis", 1) :])
    weights = (inputs, outputs) if param.get("transpose") else (outputs, inputs)
    return recipe("InnerProduct", [shape], [weights, (outputs,)], inner_product_param={"num_output": outputs, **param})


def classify(layer, shape, top_count=1, **fields):
    return recipe(layer, [shape, integers((shape[0], *shape[2:]), shape[1])], top_count=top_count, **fields)


def accuracy(shape, top_count=1, **param):
    """Scores and labels that agree at about two positions in three."""

    def scores(_):
        return np.random.default_rng(7).standard_normal(shape)

    def labels(random):
        values = scores(random)
        return np.where(random.random(values[:, 0].shape) < 0.7, values.argmax(1), values.argmin(1))

    return recipe("Accuracy", [scores, labels], top_count=top_count, accuracy_param=param)


def batch_norm(shape, phase="TEST", tensor=None, variance=1.0, weight=2.0, **param):
    blobs = [(shape[1],), uniform(shape[1], variance / 2, variance * 2), constant([weight])]
    return recipe("BatchNorm", [tensor or shape], blobs, phase=phase, batch_norm_param=param)


def lrn(shape, **param):
    return recipe("LRN", [shape], lrn_param=param)


def eltwise(tensor, count, operation="SUM", **param):
    return recipe("Eltwise", [tensor] * count, eltwise_param={"operation": operation, **param})


def prelu(shape):
    return recipe("PReLU", [shape], [uniform(shape[1], 0.05, 0.5)])


def scale(shape):
    return recipe("Scale", [shape], [(shape[1],), (shape[1],)], scale_param={"bias_term": True})


def recurrent(layer, steps, streams, inputs, hidden):
    rows = hidden * (4 if layer == "LSTM" else 1)
    shapes = [(rows, inputs), (rows,), (rows, hidden)] + ([(hidden, hidden), (hidden,)] if layer == "RNN" else [])
    continues = np.ones((steps, streams))
    continues[0] = 0
    blobs = [normal(shape, deviation=0.4) for shape in shapes]
    return recipe(layer, [(steps, streams, inputs), constant(continues)], blobs, recurrent_param={"num_output": hidden})
