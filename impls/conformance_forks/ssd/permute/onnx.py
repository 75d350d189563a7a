from conformance_forks.ssd.permute.definition import Permute
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Permute, bottom: Value) -> Pass:
    if layer.order == sorted(layer.order):
        return [bottom], lambda diff: [diff]
    inverse = [layer.order.index(axis) for axis in range(len(layer.order))]
    return [g.Transpose(bottom, perm=layer.order)], lambda diff: [g.Transpose(diff, perm=inverse)]
