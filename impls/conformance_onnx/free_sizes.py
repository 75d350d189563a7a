"""Finds the layer whose graph holds a size of the input, and so is wrong at the others."""

from collections.abc import Sequence
from typing import Any

from conformance import InputError, Unsupported
from conformance.model.net import Net, Node
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import build_layer


def require_free_sizes(net: Net, others: Sequence[Net]) -> None:
    """Raise `InputError` unless each layer has the same operations and constants in the net at its other sizes."""
    for node, *resized in zip(net.nodes, *(other.nodes for other in others)):
        try:
            own = _built(node)
            for other in resized:
                if other.definition.shapes != node.definition.shapes and _built(other) != own:
                    shapes = (list(each.definition.shapes[0]) for each in (node, other))
                    raise Unsupported("its graph for a bottom of {} is not that for {}".format(*shapes))
        except Unsupported as reason:
            advice = "end the net earlier with --output, or export one size with --shape"
            raise InputError(f"the {node.type} layer {node.name!r} prevents --dynamic: {reason}; {advice}") from None


def _built(node: Node) -> list[Any]:
    g = Graph(inference=True, dynamic=True)
    inputs = [Value(g, f"input_{index}") for index in range(len(node.bottoms) + len(node.blobs))]
    tops, _ = build_layer(g, node.definition, *inputs)
    constants = [(x.dtype, x.shape, x.tobytes()) for x in g.initializers.values()]
    return [g.operations, constants, [top.name for top in tops], [blob.shape for blob in node.blobs]]
