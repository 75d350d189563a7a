from conformance.layers.bvlc.multinomial_logistic_loss import MultinomialLogisticLoss
from conformance_onnx.graph import INT64, Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._losses import floored, total


def build(g: Graph, layer: MultinomialLogisticLoss, prob: Value, label_values: Value) -> Pass:
    labels = label_values.reshape((-1, 1)).cast(INT64)
    own = floored(g, g.GatherElements(prob.reshape(layer.rows), labels, axis=1))

    def backward(weight: Value) -> list[Value]:
        slopes = weight / -float(layer.batch) / own
        return [g.ScatterElements(g.Expand(0.0, layer.rows), labels, slopes, axis=1).reshape(layer.shapes[0])]

    return [total(g.Log(own)) / -float(layer.batch)], backward
