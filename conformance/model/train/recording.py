"""What a port has computed in one forward and backward pass."""

from dataclasses import dataclass, field

from conformance.model.locate.trace import Trace
from conformance.schema.blobs import Array


@dataclass
class Recording:
    tensors: dict[str, Array] = field(default_factory=dict)  # Each operator's result, in the order of computation.
    outputs: list[str] = field(default_factory=list)  # The names of those that the port has returned.
    diffs: dict[str, Array] = field(default_factory=dict)  # The diffs of such results, under names of their own.
    gradients: dict[str, Array] = field(default_factory=dict)  # Of the port's parameters and inputs, by their names.


def as_trace(tensors: dict[str, Array], outputs: list[str]) -> Trace:
    order = {name: position for position, name in enumerate(tensors)}
    return Trace(tensors, outputs, lambda later, earlier: order[later] > order[earlier])
