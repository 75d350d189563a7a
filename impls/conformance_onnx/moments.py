"""Statistics of the groups of values that span some axes, for BVLC's layers and for the forks'."""

from conformance_onnx.graph import DOUBLE, Graph, Value

_MAX_FLOAT32_TERMS = 1024


def reduced(g: Graph, op: str, values: Value, axes: list[int], count: int, keepdims: int = 1) -> Value:
    """A reduction of `count` values each. A runtime may sum from left to right, which drifts in float32."""
    if count <= _MAX_FLOAT32_TERMS and not g.dynamic:
        return g.node(op, values, axes, keepdims=keepdims)
    return g.node(op, values.cast(DOUBLE), axes, keepdims=keepdims).cast()


class Groups:
    """The groups of `count` values each that lie along `axes` and are normalised together."""

    def __init__(self, g: Graph, axes: list[int], count: int) -> None:
        self.g, self.axes, self.count = g, axes, count

    def mean(self, values: Value) -> Value:
        return reduced(self.g, "ReduceMean", values, self.axes, self.count)

    def gradient(self, top: Value, diff: Value, divisor: Value) -> Value:
        """The bottom's diff for a top that is normalised by its own statistics."""
        return (diff - self.mean(diff) - top * self.mean(diff * top)) / divisor
