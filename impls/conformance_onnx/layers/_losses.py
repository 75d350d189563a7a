"""What the losses share."""

from conformance.layers.bvlc._losses import LOG_FLOOR, BatchLoss, NormalizedLoss
from conformance_onnx.graph import DOUBLE, Graph, Value


def total(values: Value) -> Value:
    """The sum of all values, without the drift of a long float32 sum."""
    return values.cast(DOUBLE).sum().cast()


def loss_divisor(g: Graph, layer: NormalizedLoss, counted: Value | None) -> Value | float:
    """What the summed loss is divided by. `counted` marks the positions that are not ignored, or is None for all."""
    if layer.normalization == "VALID" and counted is not None:
        return g.Max(total(counted), 1.0)
    return float(layer.divisor(layer.positions))


def floored(g: Graph, prob: Value) -> Value:
    """At least the floor, and NaN where it was NaN."""
    return g.Where(prob < LOG_FLOOR, LOG_FLOOR, prob)


def label_column(g: Graph, layer: BatchLoss, values: Value) -> Value:
    """The first value for each item."""
    return g.Slice(values.reshape((-1, 1)), [0], [layer.batch])
