import math

import numpy as np

from conformance.layers.bvlc.filler import Filler
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Filler, blob: Value) -> Pass:
    filler, shape = layer.filler, layer.shape
    fan_in, fan_out = (math.prod(shape) / size for size in (*shape, 1, 1)[:2])
    fan = (fan_in, fan_out, (fan_in + fan_out) / 2)[filler.variance_norm]
    match filler.type:
        case "constant":
            top = g.Expand(filler.value, g.Shape(blob))
        case "uniform":
            top = filler.min + g.RandomUniformLike(blob) * (filler.max - filler.min)
        case "gaussian":
            top = filler.mean + g.RandomNormalLike(blob) * filler.std
            if filler.sparse >= 0:
                top = g.Where(g.RandomUniformLike(blob) < filler.sparse / shape[0], top, 0.0)
        case "xavier":
            top = g.RandomUniformLike(blob, low=-1.0) * math.sqrt(3 / fan)
        case "msra":
            top = g.RandomNormalLike(blob) * math.sqrt(2 / fan)
        case "positive_unitball":
            values = g.RandomUniformLike(blob, low=1e-30)  # A row of one value must not be 0.
            top = values / values.sum(range(1, len(shape)), keepdims=True)
        case _:
            size, half = shape[3], math.ceil(shape[3] / 2)
            centre = (size - 1 if layer.revision == "master" else 2 * half - 1 - half % 2) / 2
            line = 1.0 - g.Abs(g.constant(np.arange(size, dtype=np.float32)) - centre) / float(half)
            top = g.Expand(line.reshape([size, 1]) * line, g.Shape(blob))
    return [top], None
