"""The golden: Caffe's layers in NumPy, written to be read as their specification."""

import numpy as np

from conformance import Backend, Call, Outputs, Unsupported
from conformance.layer_modules import layer_module


class NumpyBackend(Backend):
    """Computes in the type of its inputs, so that tests can differentiate it in float64."""

    name = "numpy"

    def __init__(self) -> None:
        self.versions = {"numpy": np.__version__}

    def run(self, call: Call) -> Outputs:
        module = layer_module("conformance_numpy.layers", call.layer.type)
        if module is None:
            raise Unsupported(call.layer.type)
        layer = call.definition
        with np.errstate(all="ignore"):
            tops, backward = module.run(layer, *call.bottoms, *call.blobs)
            gradients = None
            if call.top_diffs is not None and backward is not None:
                gradients = [np.asarray(gradient) for gradient in backward(*call.top_diffs)]
        return layer.outputs([np.asarray(top) for top in tops], gradients)
