import numpy as np

from conformance.layers.bvlc.reduction import Reduction
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Reduction, bottom: Array) -> Pass:
    rows = bottom.reshape(-1, layer.count)
    if layer.operation == "SUMSQ":
        sums = (rows[:, None] @ rows[:, :, None]).ravel()
    else:
        sums = (np.abs(rows) if layer.operation == "ASUM" else rows).sum(1)

    def backward(diff: Array) -> list[Array]:
        scaled = diff.reshape(-1, 1) * layer.factor
        if layer.operation == "SUMSQ":
            gradient = 2 * scaled * rows
        elif layer.operation == "ASUM":
            gradient = scaled * np.subtract(rows > 0, rows < 0, dtype=np.int8)  # The sign of NaN is 0.
        else:
            gradient = np.broadcast_to(scaled, rows.shape).copy()
        return [gradient.reshape(bottom.shape)]

    return [(sums * layer.factor).reshape(layer.top_shapes[0])], backward
