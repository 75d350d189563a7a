"""Axpy scales each plane of x by a factor of its own and adds y. It ends a squeeze-and-excitation block.

    top[n, c] = a[n, c] * x[n, c] + y[n, c]
    da[n, c]  = sum(diff[n, c] * x[n, c])
    dx[n, c]  = a[n, c] * diff[n, c]
    dy        = diff

The bottoms are a, x and y in that order. The factors have the shape (N, C) or (N, C, 1, 1). Caffe checks their later
axes only if there are four, and otherwise reads the first N * C values.
"""

from conformance.schema.blobs import Array
from conformance_forks.senet.axpy.definition import Axpy
from conformance_numpy.layers import Pass


def run(layer: Axpy, a: Array, x: Array, y: Array) -> Pass:
    plane = tuple(range(2, x.ndim))
    factors = a.ravel()[: layer.planes].reshape(x.shape[:2] + (1,) * len(plane))

    def backward(diff: Array) -> list[Array]:
        return [(diff * x).sum(plane).reshape(a.shape), factors * diff, diff]

    return [factors * x + y], backward
