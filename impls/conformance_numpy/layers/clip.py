import numpy as np

from conformance.layers.bvlc.clip import Clip
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Clip, x: Array) -> Pass:
    top = np.asarray(np.clip(x, layer.min, layer.ceiling))
    top[np.isnan(x)] = layer.min
    return [top], lambda diff: [diff * ((x >= layer.min) & (x <= layer.max))]
