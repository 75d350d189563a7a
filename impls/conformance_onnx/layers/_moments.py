"""Statistics of the groups of values that span some axes."""

from conformance_onnx.graph import Graph, Value


def normalization_gradient(g: Graph, top: Value, diff: Value, divisor: Value, axes: list[int]) -> Value:
    return (diff - g.ReduceMean(diff, axes) - top * g.ReduceMean(diff * top, axes)) / divisor
