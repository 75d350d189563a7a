from conformance.backend import Array
from conformance.layers._neuron import Neuron


class AbsVal(Neuron):
    """The absolute value."""

    def own_rules(self, x: Array) -> dict[str, object]:
        return {"gradient-at-zero": (x == 0).any()}
