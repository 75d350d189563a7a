"""One file per layer, each with a public function named as the file and `run(layer, *bottoms, *blobs)`.

`run` takes the layer's definition and returns its tops, followed by its blobs if it updates them.
Gradients come from autograd. No function reads a value back from a GPU unless a shape depends on it;
on the CPU, some look at the values to choose a faster kernel with the same result (see `_values`).
"""

from typing import Any

from torch import Tensor

from conformance import Unsupported, define
from conformance.layer_modules import layer_module
from conformance.layers.definition import Definition


def run_layer(layer: Definition, *tensors: Tensor) -> list[Tensor]:
    module = layer_module(__name__, layer.layer.type)
    if module is None:
        raise Unsupported(layer.layer.type)
    return list(module.run(layer, *tensors))


def defined(
    layer_type: str,
    *bottoms: Tensor,
    tops: int = 1,
    phase: str = "TEST",
    revision: str = "1.0",
    **params: Any,
) -> Any:
    """The definition behind a public function. `params` are fields of the LayerParameter."""
    return define({"type": layer_type, **params}, [tuple(b.shape) for b in bottoms], tops, phase, revision)
