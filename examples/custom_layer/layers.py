"""Two layers that no installed fork has. Give this file as `--fork layers.py`."""

import numpy as np

from conformance import CustomLayers

layers = CustomLayers()


@layers.layer("HardSwish")
def hard_swish(x, *, width=6.0):
    """The keyword is a field of `hard_swish_param`, with this default."""
    return x * np.clip(x / width + 0.5, 0, 1)


@hard_swish.gradient
def hard_swish_gradient(x, diff, *, width=6.0):
    return diff * np.where(np.abs(x) < width / 2, 2 * x / width + 0.5, x > 0)


@hard_swish.onnx
def hard_swish_graph(g, x, *, width=6.0):
    return x * g.HardSigmoid(x, alpha=1 / width, beta=0.5)


@layers.layer("pooling.GeneralizedMean")
def generalized_mean(x, *, power=3):
    """A Python layer is named by its module and class. The keyword is a key of its `param_str`."""
    return np.mean(np.abs(x) ** power, axis=(2, 3)) ** (1 / power)
