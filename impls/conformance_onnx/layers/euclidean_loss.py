from conformance.layers.bvlc.euclidean_loss import EuclideanLoss
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._losses import total


def build(g: Graph, layer: EuclideanLoss, first: Value, second: Value) -> Pass:
    difference = first - second.reshape(layer.shapes[0])

    def backward(weight: Value) -> list[Value]:
        gradient = difference * (weight / float(layer.batch))
        return [gradient, -gradient.reshape(layer.shapes[1])]

    return [total(difference * difference) / (2.0 * layer.batch)], backward
