"""The golden: Caffe's layers in NumPy, written to be read as their specification."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance import Backend, Call, Outputs
from conformance.layer_modules import layer_module
from conformance.layers.definition import Kind
from conformance.layers.lookup import EXTRAS, layer_part
from conformance.layers.tally import TalliedOutputs
from conformance.schema.blobs import Array


def golden_module(kind: Kind) -> Any:
    """The module with a layer's `run`."""
    return layer_part(kind, "golden", "conformance_numpy.layers")


class NumpyBackend(Backend):
    """Computes in the type of its inputs, so that tests can differentiate it in float64."""

    name = "numpy"
    extras = EXTRAS

    def __init__(self) -> None:
        self.versions = {"numpy": np.__version__}

    def run(self, call: Call) -> Outputs:
        layer = call.definition
        module = golden_module(type(layer))
        with np.errstate(all="ignore"):
            if layer.is_random:
                drawn = call.drawn or module.draw(layer, np.random.default_rng(), *call.bottoms)
                (tops, backward), tallies = module.run_drawn(layer, call, drawn)
            else:
                tops, backward = module.run(layer, *call.bottoms, *call.blobs)
            gradients = None
            if call.top_diffs is not None and backward is not None:
                gradients = [np.asarray(gradient) for gradient in backward(*call.top_diffs)]
        outputs = layer.outputs([np.asarray(top) for top in tops], gradients)
        return TalliedOutputs(**vars(outputs), tallies=tallies) if layer.is_random and call.drawn else outputs

    def run_like(self, call: Call, theirs: Sequence[Array], slack: float) -> Sequence[Array]:
        """A detector's tops, with each choice that rounding decides made as in `theirs`."""
        layer = call.definition
        with np.errstate(all="ignore"):
            tops = golden_module(type(layer)).run_like(layer, theirs, slack, *call.bottoms, *call.blobs)
        return [np.asarray(top) for top in tops]

    def module(self, name: str) -> Any:
        """One of the golden's files, for the harness, which cannot import it."""
        return layer_module("conformance_numpy.layers", name)
