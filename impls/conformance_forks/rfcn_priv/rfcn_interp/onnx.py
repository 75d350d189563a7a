from conformance_forks.pspnet.interp.onnx import resize, with_four_axes
from conformance_forks.rfcn_priv.rfcn_interp.definition import Interp
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Interp, bottom: Value, *others: Value) -> Pass:
    if not layer.use_blob_size:
        return resize(g, layer, bottom)
    return resize(g, layer, bottom, with_four_axes(others[0], len(layer.shapes[1])).sizes(2, 4))
