import numpy as np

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
        if output != "tops":  # The gradient keeps a small exponential, down to where it underflows.
            return cancellation(FLUSHED * diff_size(call, output))
        # 1 + exp(x) rounds a small exponential away. Engines also compute x + log(1 + exp(-x)), which for a negative x
        # leaves a step or two of x, until exp(-x) overflows.
        return cancellation(1 + np.clip(-np.nan_to_num(call.bottoms[0]), 0, 88) / 2)
