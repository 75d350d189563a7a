import numpy as np

from conformance.backend import Array
from conformance.layers.clip import Clip
from conformance_numpy.layers import Pass


def run(layer: Clip, x: Array) -> Pass:
    top = np.asarray(np.clip(x, layer.min, layer.ceiling))
    top[np.isnan(x)] = layer.min
    return [top], lambda diff: [diff * ((x >= layer.min) & (x <= layer.max))]
