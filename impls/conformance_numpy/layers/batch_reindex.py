"""BatchReindex picks the items of the first bottom that the second bottom lists.

    y[i]  = x[index[i]]
    dx[n] = the sum of dy[i] over every i with index[i] = n

Indices are truncated toward zero, and get no gradient.
"""

import numpy as np

from conformance.layers.bvlc.batch_reindex import BatchReindex
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._rows import sum_into_rows


def run(layer: BatchReindex, bottom: Array, indices: Array) -> Pass:
    rows = indices.astype(np.intp)
    return [bottom[rows]], lambda diff: [sum_into_rows(bottom.shape, rows, diff)]
