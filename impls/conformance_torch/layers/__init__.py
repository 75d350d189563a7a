"""One file per layer, each with a public function named as the file and `run(layer, *bottoms, *blobs)`.

The public function takes tensors and plain arguments, checks them, and computes the layer. `run` unpacks the
layer's definition and calls that function, so the cases check what users call. It returns the tops, followed by the
blobs if the layer updates them.

`Layer` keeps one definition for all bottoms with the same number of axes. So `run` may read the parameters from it,
but nothing that follows from the bottoms' sizes.

No function reads a value back from a GPU unless a shape depends on it. What they share with the forks' layers is in
`checks`, `dtypes` and `gradients`, one folder up.
"""

from collections.abc import Callable

from torch import Tensor

from conformance.errors import Unsupported
from conformance.layers.definition import Definition, Kind
from conformance.layers.lookup import layer_part


def find_run(kind: Kind) -> Callable[..., list[Tensor]]:
    """The function `run` of a layer."""
    module = layer_part(kind, "torch", __name__)
    if module is None:
        raise Unsupported(f"{kind.type_name()} has no Torch function")
    return module.run


def run_layer(layer: Definition, *tensors: Tensor) -> list[Tensor]:
    """The tops and any updated blobs, from the bottoms followed by the blobs."""
    return find_run(type(layer))(layer, *tensors)
