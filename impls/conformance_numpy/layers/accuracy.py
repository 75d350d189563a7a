import numpy as np

from conformance.layers.bvlc.accuracy import Accuracy
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Accuracy, scores: Array, label_values: Array) -> Pass:
    labels, counted = layer.labels(label_values)
    scores = scores.reshape(layer.folded)
    own = np.take_along_axis(scores, labels, 1)

    # A label's rank is the number of rivals ahead of it.
    index = np.min_scalar_type(layer.classes)  # Narrow integers compare and add fastest.
    if layer.revision == "master":  # Every tied rival is ahead; the label does not count against itself.
        rank = (scores >= own).sum(1, index, keepdims=True).astype(np.intp) - 1
    else:  # Of the tied rivals, those with a higher index are ahead.
        ahead = np.arange(layer.classes, dtype=index)[:, None] > labels.astype(index)
        ahead &= scores == own
        ahead |= scores > own
        rank = ahead.view(np.uint8).sum(1, index, keepdims=True)
    hits = (rank < layer.top_k) & counted

    total = np.count_nonzero(counted)
    nothing_counted = 0.0 if layer.revision == "master" else np.nan
    tops = [np.array(np.count_nonzero(hits) / total if total else nothing_counted)]
    if layer.top_count == 2:
        seen = np.bincount(labels[counted], minlength=layer.classes)
        tops.append(np.bincount(labels[hits], minlength=layer.classes) / np.maximum(seen, 1))
    return [top.astype(scores.dtype) for top in tops], None
