"""One file per layer, each with `build(g, layer, *bottoms, *blobs)`, which adds the layer to the graph `g`.

It returns the tops (followed by the blobs, if the layer updates them) and a function that adds the
backward pass: from the top diffs to the gradients of `layer.gradient_bottoms`, then `layer.gradient_blobs`.
"""

from collections.abc import Callable

from conformance import Unsupported
from conformance.layers.definition import Definition
from conformance.layers.lookup import layer_part
from conformance_onnx.graph import Graph, Value

Pass = tuple[list[Value], Callable[..., list[Value]] | None]


def build_layer(g: Graph, layer: Definition, *inputs: Value) -> Pass:
    module = layer_part(type(layer), "onnx", __name__)
    if module is None:
        raise Unsupported(f"{layer.type_name()} has no ONNX builder")
    built: Pass = module.build(g, layer, *inputs)
    return built
