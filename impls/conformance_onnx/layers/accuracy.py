from conformance.layers.bvlc.accuracy import Accuracy
from conformance_onnx.graph import INT64, Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._classes import class_indices, class_labels, fold


def build(g: Graph, layer: Accuracy, scores: Value, label_values: Value) -> Pass:
    labels, counted = class_labels(g, layer, label_values)
    scores = fold(layer, scores)
    label_score = g.GatherElements(scores, labels, axis=1)
    # The rank is how many classes beat the label's. On a tie master lets every other class win, and 1.0 a later one.
    if layer.revision == "master":
        rank = (scores >= label_score).cast(INT64).sum([1], keepdims=True) - 1
    else:
        ahead = (scores > label_score) | (g.Equal(scores, label_score) & (class_indices(g, layer) > labels))
        rank = ahead.cast(INT64).sum([1], keepdims=True)
    hits, seen = ((rank < layer.top_k) & counted).cast(INT64), counted.cast(INT64)

    total = g.Max(seen.sum(), 1) if layer.revision == "master" else seen.sum()
    tops = [hits.sum().cast() / total.cast()]
    if layer.top_count == 2:
        zeros, flat = g.Expand(0, [layer.classes]), labels.reshape([-1])
        class_hits = g.ScatterElements(zeros, flat, hits.reshape([-1]), reduction="add")
        class_seen = g.ScatterElements(zeros, flat, seen.reshape([-1]), reduction="add")
        tops.append(class_hits.cast() / g.Max(class_seen, 1).cast())
    return tops, None
