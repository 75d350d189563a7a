"""The backward pass that Embed and BatchReindex share, since both pick rows by their indices."""

import numpy as np

from conformance.schema.blobs import Array, Shape


def sum_into_rows(shape: Shape, rows: Array, diffs: Array) -> Array:
    """An array of zeros in which each diff has been added to the row that it was picked from."""
    gradient = np.zeros(shape, diffs.dtype)
    for row, diff in zip(rows, diffs):
        gradient[row] += diff
    return gradient
