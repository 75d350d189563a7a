"""The `onnx-inference` backend: each call becomes a net of one layer, which is exported as any model is."""

import onnx

from conformance import Call, Outputs, Unsupported
from conformance.backends.registry import golden
from conformance.cases.rules import find_rule
from conformance.layers.tolerance import all_finite
from conformance.model.net import Net, Node, Top
from conformance_onnx.export import export_net
from conformance_onnx.port import OnnxPort, named_inputs, sort_outputs


def inference_graph(call: Call, opset: int | None = None, dynamic: bool = False) -> onnx.ModelProto:
    """The graph that `conformance export` writes for a net of this one layer, at these shapes.

    If the layer updates its blobs, the graph has those as further outputs, so that the whole check can be made.
    """
    layer = call.definition
    bottoms = tuple(Top(f"bottom_{i}", shape) for i, shape in enumerate(layer.shapes))
    tops = tuple(Top(f"top_{i}", shape) for i, shape in enumerate(layer.top_shapes))
    if layer.updates_blobs:
        tops += tuple(Top(f"updated_blob_{i}", shape) for i, shape in enumerate(layer.blob_shapes))
    nodes = (Node(layer, bottoms, tops, tuple(call.blobs)),) if tops else ()
    net = Net(call.layer.type, call.revision, bottoms, nodes, tops)
    return onnx.load_from_string(export_net(net, opset=opset, dynamic=dynamic))


class OnnxInference(OnnxPort):
    """Forward only. The weights are initializers, and what is computed from them alone is folded."""

    name = "onnx-inference"

    def graph(self, call: Call) -> onnx.ModelProto:
        return inference_graph(call)

    def run(self, call: Call) -> Outputs:
        model, given = self.graph(call), named_inputs(call)
        if not all_finite(*call.bottoms, *call.blobs) and _is_at_an_edge(call):
            raise Unsupported("an inference graph promises nothing for NaN or infinity in its inputs or weights")
        feeds = {entry.name: given[entry.name] for entry in model.graph.input}
        outputs = sort_outputs(call, self.run_graph(model, feeds))
        if not all_finite(*outputs.tops) and _is_at_an_edge(call) and not all_finite(*golden(call).tops):
            raise Unsupported("an inference graph promises nothing where Caffe's answer holds NaN or infinity")
        return outputs


def _is_at_an_edge(call: Call) -> bool:
    """Whether an edge rule is in play. Otherwise even NaN is promised, as it is by a layer that only moves values."""
    layer = call.definition
    rules = [find_rule(layer.rule_id(name)) for name in layer.rules_in_play(call)]
    return any(rule.level == "edge" and rule.check != "backward" for rule in rules if rule)
