import numpy as np

from conformance.layers.bvlc.slice import Slice
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Slice, bottom: Array) -> Pass:
    tops = np.split(bottom, layer.points or layer.top_count, layer.axis)
    return tops, lambda *diffs: [np.concatenate(diffs, layer.axis)]
