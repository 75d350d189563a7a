"""Normalize divides by the Euclidean norm, and multiplies by a learned scale for each channel or one for all.

    norm   = sqrt(sum(x * x) + eps), over each item or, without `across_spatial`, over the channels at each position
    y      = x / norm * scale
    dx     = (dy - x * sum(x * dy) / norm^2) / norm * scale
    dscale = sum(y * dy) / scale

The derivative would multiply dy by the scale first, so dx is not the derivative where the channels' scales differ. The
gradient of a scale of 0 is NaN.
"""

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.ssd.normalize.definition import Normalize
from conformance_numpy.layers import Pass


def run(layer: Normalize, bottom: Array, scales: Array) -> Pass:
    def total(values: Array, axes: tuple[int, ...]) -> Array:
        return np.asarray(values.sum(axes, np.float64, keepdims=True), bottom.dtype)

    scale = scales.reshape(layer.scale_shape)
    norm = np.sqrt(total(bottom * bottom, layer.norm_axes) + layer.eps)
    top = bottom / norm * scale

    def backward(diff: Array) -> list[Array]:
        along = bottom * total(bottom * diff, layer.norm_axes) / (norm * norm)
        return [(diff - along) / norm * scale, total(top * diff, layer.summed_axes).reshape(scales.shape) / scales]

    return [top], backward
