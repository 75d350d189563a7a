import numpy as np

from conformance.layers.bvlc.batch_reindex import BatchReindex
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: BatchReindex, bottom: Array, indices: Array) -> Pass:
    rows = indices.astype(np.intp)

    def backward(diff: Array) -> list[Array]:
        gradient = np.zeros(bottom.shape, diff.dtype)
        width = bottom[0].size
        # Flat positions, because add.at is fast only along one axis.
        np.add.at(gradient.ravel(), (rows[:, None] * width + np.arange(width)).ravel(), diff.ravel())
        return [gradient]

    return [bottom[rows]], backward
