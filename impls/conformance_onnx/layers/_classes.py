"""What the layers that take class scores and labels share."""

from conformance.layers.bvlc._classes import Classifier
from conformance_onnx.graph import INT64, Graph, Value


def class_labels(g: Graph, layer: Classifier, values: Value) -> tuple[Value, Value]:
    """The labels as (outer, 1, inner) class indices, 0 where ignored, and the mask of those that count."""
    whole = values.reshape((-1, 1, layer.inner)).cast(INT64)
    if layer.ignore_label is None:
        return whole, g.Equal(whole, whole)
    counted = ~g.Equal(whole, layer.ignore_label)
    return g.Where(counted, whole, 0), counted


def fold(layer: Classifier, scores: Value) -> Value:
    """The scores as (outer, classes, inner)."""
    return scores.reshape((-1, layer.classes, layer.inner))


def class_indices(g: Graph, layer: Classifier) -> Value:
    """0, 1, ... along the class axis of folded scores."""
    return g.Range(0, layer.classes, 1).reshape((-1, 1))
