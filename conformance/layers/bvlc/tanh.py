import numpy as np

from conformance.layers.bvlc._neuron import Neuron, cancellation, diff_size
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding, largest
from conformance.schema.blobs import Array


def _is_small(x: Array) -> bool:
    """Whether the whole bottom lies near 0, so that a top is of no use unless it keeps its digits there."""
    return 0 < largest(x) < 0.1


class TanH(Neuron):
    """The hyperbolic tangent."""

    runs_in_place = True
    backward_runs_in_place = True
    backward_reads = ("top times diff",)
    keeps_signs = True
    is_fusible = True
    saturates = True

    def set_up(self) -> None:
        self.read_engine(self.layer.tanh_param)

    def own_rules(self, x: Array) -> dict[str, object]:
        return {"saturation": (np.abs(x) > 4).any(), "small-values": _is_small(x)}

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if output != "tops":
            # 1 - y * y cancels, and doubles the few steps by which a vectorised tanh is off.
            return Rounding(size=diff_size(call, output))
        if _is_small(call.bottoms[0]):
            return Rounding()
        # Engines compute 2 * sigmoid(2 * x) - 1, which cancels near 0. That is harmless beside larger values.
        return cancellation(1.0)
