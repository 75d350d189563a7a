"""Silence has no top, and keeps its bottoms from being outputs of the net. Their gradients are 0."""

import numpy as np

from conformance.layers.bvlc.silence import Silence
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Silence, *bottoms: Array) -> Pass:
    return [], lambda: [np.zeros(bottom.shape, bottom.dtype) for bottom in bottoms]
