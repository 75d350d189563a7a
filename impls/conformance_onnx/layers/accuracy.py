from conformance.layers.bvlc.accuracy import Accuracy
from conformance_onnx.graph import INT64, Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._classes import class_indices, class_labels, fold


def build(g: Graph, layer: Accuracy, scores: Value, label_values: Value) -> Pass:
    labels, counted = class_labels(g, layer, label_values)
    scores = fold(layer, scores)
    own = g.GatherElements(scores, labels, axis=1)
    if layer.revision == "master":
        rank = (scores >= own).cast(INT64).sum([1], keepdims=True) - 1
    else:
        ahead = (scores > own) | (g.Equal(scores, own) & (class_indices(g, layer) > labels))
        rank = ahead.cast(INT64).sum([1], keepdims=True)
    hits, seen = ((rank < layer.top_k) & counted).cast(INT64), counted.cast(INT64)

    total = g.Max(seen.sum(), 1) if layer.revision == "master" else seen.sum()
    tops = [hits.sum().cast() / total.cast()]
    if layer.top_count == 2:
        zeros, flat = g.Expand(0, [layer.classes]), labels.reshape([-1])
        hits, seen = (g.ScatterElements(zeros, flat, x.reshape([-1]), reduction="add") for x in (hits, seen))
        tops.append(hits.cast() / g.Max(seen, 1).cast())
    return tops, None
