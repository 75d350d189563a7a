"""Accuracy is the share of positions whose label is among the `top_k` best classes. It has no backward pass.

    rank = the number of classes that are ahead of the label's class
    y    = count(rank < top_k) / count(positions)

Labels are truncated toward zero, and a position whose label is `ignore_label` is not counted. The optional second top
holds the same share for the positions of each class, or 0 for a class that has none.

A class with a higher score is always ahead. Of the classes that tie with the label's, Caffe 1.0 puts those with a
higher index ahead, and master puts all of them ahead. On master, a label whose score is NaN is always a hit. If every
position is ignored, the accuracy is NaN in 1.0 and 0 on master.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from conformance.layers.bvlc.accuracy import Accuracy
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass

_BLOCK_SIZE = 1 << 18  # So many scores stay in the processor's cache while they are compared.


def blocks(layer: Accuracy) -> Iterator[tuple[slice, slice, slice]]:
    """Indices that cut the scores into blocks, each with all the classes of some positions."""
    positions = max(_BLOCK_SIZE // layer.classes, 1)
    items = max(positions // layer.inner, 1)
    for item, position in product(range(0, layer.outer, items), range(0, layer.inner, positions)):
        yield np.s_[item : item + items, :, position : position + positions]


def ranks(layer: Accuracy, scores: Array, labels: Array) -> Array:
    """How many classes are ahead of each label. The scores are (outer, classes, inner)."""
    own = np.take_along_axis(scores, labels, axis=1)
    small = np.min_scalar_type(layer.classes)  # NumPy compares and adds small integers several times faster.
    if layer.revision == "master":
        at_least_as_good = (scores >= own).sum(axis=1, dtype=small, keepdims=True)
        return at_least_as_good.astype(np.intp) - 1  # The label's own class is one of them, unless it is NaN.
    has_higher_index = np.arange(layer.classes, dtype=small)[:, None] > labels.astype(small)
    is_ahead = (scores > own) | ((scores == own) & has_higher_index)
    return is_ahead.sum(axis=1, dtype=small, keepdims=True)


def run(layer: Accuracy, scores: Array, label_values: Array) -> Pass:
    labels, counted = layer.labels(label_values)
    scores = scores.reshape(layer.folded)
    hits = np.empty(labels.shape, bool)
    for block in blocks(layer):
        hits[block] = ranks(layer, scores[block], labels[block]) < layer.top_k
    hits &= counted

    if counted.any():
        accuracy = float(np.count_nonzero(hits) / np.count_nonzero(counted))
    else:
        accuracy = 0.0 if layer.revision == "master" else np.nan
    tops = [np.array(accuracy)]
    if layer.top_count == 2:
        seen = np.bincount(labels[counted], minlength=layer.classes)
        tops.append(np.bincount(labels[hits], minlength=layer.classes) / np.maximum(seen, 1))
    return [top.astype(scores.dtype) for top in tops], None
