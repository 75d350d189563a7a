from conformance.layers.bvlc._neuron import Neuron
from conformance.schema.blobs import Array


class AbsVal(Neuron):
    """The absolute value."""

    def own_rules(self, x: Array) -> dict[str, object]:
        return {"gradient-at-zero": (x == 0).any()}
