from conformance.layers.bvlc.accuracy import Accuracy
from conformance_onnx.graph import INT64, Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._classes import class_indices, class_labels, fold


def _by_class(g: Graph, layer: Accuracy, labels: Value, counts: Value) -> Value:
    """For each class, the sum of the counts at the positions that have it as their label."""
    if g.inference:  # OpenCV scatters no more values than the target has.
        return (g.Equal(class_indices(g, layer), labels).cast(INT64) * counts).sum([0, 2], keepdims=True)
    return g.ScatterElements(g.Expand(0, [layer.classes]), labels.reshape([-1]), counts.reshape([-1]), reduction="add")


def build(g: Graph, layer: Accuracy, scores: Value, label_values: Value) -> Pass:
    labels, counted = class_labels(g, layer, label_values)
    scores = fold(layer, scores)
    label_score = g.GatherElements(scores, labels, axis=1)
    # The rank is how many classes beat the label's. On a tie master lets every other class win, and 1.0 a later one.
    if layer.revision == "master":
        rank = (scores >= label_score).cast(INT64).sum([1], keepdims=True) - 1
    else:
        is_later = class_indices(g, layer) > labels
        ahead = (scores > label_score).cast(INT64) + g.Equal(scores, label_score).cast(INT64) * is_later.cast(INT64)
        rank = ahead.sum([1], keepdims=True)
    seen = counted.cast(INT64)
    hits = (rank < layer.top_k).cast(INT64) * seen  # Conditions are joined as numbers, since OpenCV 4 has no And.

    total = g.Max(seen.sum(), 1) if layer.revision == "master" else seen.sum()
    tops = [hits.sum().cast() / total.cast()]
    if layer.top_count == 2:
        class_hits, class_seen = _by_class(g, layer, labels, hits), _by_class(g, layer, labels, seen)
        tops.append((class_hits.cast() / g.Max(class_seen, 1).cast()).reshape([-1]))
    return tops, None
