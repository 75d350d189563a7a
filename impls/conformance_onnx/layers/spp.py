import math

from conformance.layers.bvlc.spp import SPP
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers.pooling import pool


def build(g: Graph, layer: SPP, bottom: Value) -> Pass:
    shape = batch, channels, _, _ = layer.shapes[0]
    tops, backwards = zip(*(pool(g, layer.method, windows, bottom, shape) for windows in layer.levels))
    top = tops[0][0] if len(tops) == 1 else g.Concat(*(g.Flatten(level[0]) for level in tops), axis=1)

    def backward(diff: Value) -> list[Value]:
        sizes = [channels * math.prod(windows.shape) for windows in layer.levels]
        parts = g.nodes("Split", len(sizes), diff, sizes, axis=1)
        diffs = [part.reshape([batch, channels, *windows.shape]) for part, windows in zip(parts, layer.levels)]
        return [g.Sum(*(of_level(part) for of_level, part in zip(backwards, diffs)))]

    return [top], backward
