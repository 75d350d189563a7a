from conformance.layers.bvlc._neuron import FLUSHED, Neuron, cancellation, diff_size
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema.blobs import Array


class BNLL(Neuron):
    """log(1 + exp(x)), known elsewhere as softplus."""

    cap = 50.0  # The gradient takes the exponential of no more than this.
    runs_in_place = True

    def own_rules(self, x: Array) -> dict[str, object]:
        return {"large-values": (abs(x) > 8).any(), "gradient-at-zero": (x == 0).any()}

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        # 1 + exp(x) rounds a small exponential away. The gradient keeps it, down to where it underflows.
        return cancellation(1.0 if output == "tops" else FLUSHED * diff_size(call, output))
