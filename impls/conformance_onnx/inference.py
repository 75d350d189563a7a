"""The `onnx-inference` backend: each call becomes a net of one layer, which is exported as any model is."""

import numpy as np
import onnx

from conformance import Call, Outputs, Unsupported
from conformance.model.net import Net, Node, Top
from conformance_onnx.export import export_net
from conformance_onnx.port import OnnxPort


def inference_graph(call: Call) -> onnx.ModelProto:
    """The graph that `conformance export` writes for a net of this one layer, at these shapes."""
    layer = call.definition
    bottoms = tuple(Top(f"bottom_{i}", shape) for i, shape in enumerate(layer.shapes))
    tops = tuple(Top(f"top_{i}", shape) for i, shape in enumerate(layer.top_shapes))
    nodes = (Node(layer, bottoms, tops, tuple(call.blobs)),) if tops else ()
    return onnx.load_from_string(export_net(Net(call.layer.type, call.revision, bottoms, nodes, tops)))


class OnnxInference(OnnxPort):
    """Forward only. The weights are initializers, and what is computed from them alone is folded."""

    name = "onnx-inference"

    def run(self, call: Call) -> Outputs:
        model = inference_graph(call)
        if not all(np.isfinite(values).all() for values in (*call.bottoms, *call.blobs)):
            raise Unsupported("an inference graph promises nothing for NaN or infinity among its inputs or weights")
        feeds = {entry.name: values for entry, values in zip(model.graph.input, call.bottoms)}
        return Outputs(list(self.run_graph(model, feeds).values()))
