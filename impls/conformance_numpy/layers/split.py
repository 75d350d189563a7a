"""Split gives its whole bottom to every top. The bottom's gradient is the sum of the tops' diffs."""

from functools import reduce

import numpy as np

from conformance.layers.bvlc.split import Split
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Split, bottom: Array) -> Pass:
    return [bottom] * layer.top_count, lambda *diffs: [reduce(np.add, diffs)]
