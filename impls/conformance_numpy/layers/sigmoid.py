"""Sigmoid is the logistic function.

    y  = 1 / (1 + exp(-x))
    dx = dy * y * (1 - y)

The gradient uses the rounded top, so it is exactly 0 from about x = 18 on. Caffe computes y through tanh, so it gives 0
at x = -40. The tiny value that is computed here is within the tolerance of that.
"""

from conformance.layers.bvlc.sigmoid import Sigmoid
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import sigmoid


def run(layer: Sigmoid, x: Array) -> Pass:
    top = sigmoid(x)
    return [top], lambda diff: [(1 - top) * top * diff]
