import numpy as np

from conformance.layers.bvlc._neuron import Neuron, diff_size
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema.blobs import Array


class TanH(Neuron):
    """The hyperbolic tangent."""

    runs_in_place = True
    is_fusible = True
    saturates = True

    def set_up(self) -> None:
        self.read_engine(self.layer.tanh_param)

    def own_rules(self, x: Array) -> dict[str, object]:
        size = np.abs(x)
        return {"saturation": (size > 4).any(), "small-values": ((size > 0) & (size < 0.1)).any()}

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        # 1 - y * y cancels, and doubles the few steps by which a vectorised tanh is off.
        return Rounding() if output == "tops" else Rounding(size=diff_size(call, output))
