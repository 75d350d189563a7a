from conformance_forks.synopsys.synopsys_reshape.definition import Reshape
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass, reshape


def build(g: Graph, layer: Reshape, bottom: Value) -> Pass:
    if layer.factor == 1:
        return reshape.build(g, layer, bottom)
    shape = layer.shapes[0]

    def backward(diff: Value) -> list[Value]:
        # SpaceToDepth has only the other order of channels, which is the same where there is one channel.
        planes = diff.reshape([-1, 1, *layer.top_shapes[0][2:]])
        return [g.SpaceToDepth(planes, blocksize=layer.factor).reshape(shape)]

    image = bottom if len(shape) == 4 else g.Squeeze(bottom, list(range(4, len(shape))))
    return [g.DepthToSpace(image, blocksize=layer.factor, mode="CRD")], backward
