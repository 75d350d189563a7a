import math
from typing import Any

from conformance.layers.bvlc.spp import SPP
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._free_pooling import free_bins
from conformance_onnx.layers.pooling import pool, pool_at_any_size


def build(g: Graph, layer: SPP, bottom: Value) -> Pass:
    batch, channels = layer.shapes[0][:2]
    pooled: list[Value] = []
    backwards: list[Any] = []  # None only in an inference graph, which never runs backward.
    for index, windows in enumerate(layer.levels):
        if g.dynamic:
            pooled += pool_at_any_size(g, layer.method, free_bins(g, bottom, 2**index), bottom, with_mask=False)
            continue
        (level,), level_backward = pool(g, layer.method, windows, bottom, layer.shapes[0])
        pooled.append(level)
        backwards.append(level_backward)
    top = pooled[0] if len(pooled) == 1 else g.Concat(*(g.Flatten(level) for level in pooled), axis=1)

    def backward(diff: Value) -> list[Value]:
        sizes = [channels * math.prod(windows.shape) for windows in layer.levels]
        parts = g.nodes("Split", len(sizes), diff, sizes, axis=1)
        diffs = [part.reshape([batch, channels, *windows.shape]) for part, windows in zip(parts, layer.levels)]
        return [g.Sum(*(of_level(part) for of_level, part in zip(backwards, diffs)))]

    return [top], backward
