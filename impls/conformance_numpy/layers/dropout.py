"""Dropout is the identity in the phase TEST. In TRAIN it drops each value with the chance `dropout_ratio`.

    y  = x  * mask / (1 - ratio)
    dx = dy * mask / (1 - ratio)

The mask is random, so only two ratios have an answer in TRAIN. A ratio of 0 gives the identity, and a ratio of 1 gives
0 times infinity, which is NaN, everywhere.
"""

from conformance.layers.bvlc.dropout import Dropout
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import times


def run(layer: Dropout, x: Array) -> Pass:
    return [times(layer.factor, x)], lambda diff: [times(layer.factor, diff)]
