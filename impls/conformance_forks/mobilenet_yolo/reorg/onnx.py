from conformance_forks.mobilenet_yolo.reorg.definition import Reorg
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Reorg, x: Value) -> Pass:
    stride, rank = layer.stride, len(layer.shapes[0])
    image = x if rank == 4 else g.Unsqueeze(x, list(range(rank, 4)))
    if layer.reverse:
        top = g.DepthToSpace(image, blocksize=stride, mode="DCR")
    else:
        channels, sides = layer.legacy_shape(layer.shapes[0])[1], g.Shape(image, start=2)
        wide = g.Reshape(image, g.Concat([0, channels // stride**2], sides * stride, axis=0))
        deep = g.SpaceToDepth(wide, blocksize=stride)
        top = g.Reshape(deep, g.Concat([0, channels * stride**2], sides / stride, axis=0))
    return [top], lambda diff: [g.Expand(0.0, g.Shape(x))]
