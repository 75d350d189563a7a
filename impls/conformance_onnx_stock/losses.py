"""The losses that ONNX has an operator or a short recipe for."""

from collections.abc import Callable
from typing import Any

from conformance import Call, Unsupported
from conformance.schema import enum_name
from conformance_onnx.graph import INT64, Graph, Value
from conformance_stock import fixed_divisor, folded


def accuracy(g: Graph, call: Call, scores: Value, labels: Value) -> Value:
    param = call.layer.accuracy_param
    if call.top_count == 2:
        raise Unsupported("ONNX has no operator that counts by class")
    outer, _, inner = shape = folded(call.bottoms[0].shape, param.axis)
    labels = labels.reshape([outer, 1, inner]).cast(INT64)
    _, best = g.nodes("TopK", 2, scores.reshape(shape), [param.top_k], axis=1)
    hits = g.Equal(best, labels).cast().sum([1], keepdims=True)
    if not param.HasField("ignore_label"):
        return g.ReduceMean(hits, keepdims=0)
    counted = (~g.Equal(labels, param.ignore_label)).cast()
    return (hits * counted).sum() / counted.sum()


def softmax_with_loss(g: Graph, call: Call, scores: Value, labels: Value) -> Value:
    param, scores_shape = call.layer.loss_param, call.bottoms[0].shape
    outer, _, inner = shape = folded(scores_shape, call.layer.softmax_param.axis)
    divisor = fixed_divisor(param, outer * inner, scores_shape[0])
    ignoring = {"ignore_index": param.ignore_label} if param.HasField("ignore_label") else {}
    loss = g.SoftmaxCrossEntropyLoss(
        scores.reshape(shape),
        labels.reshape([outer, inner]).cast(INT64),
        reduction="sum" if divisor else "mean",
        **ignoring,
    )
    return loss / float(divisor or 1)


def multinomial_logistic_loss(g: Graph, call: Call, prob: Value, labels: Value) -> Value:
    return g.NegativeLogLikelihoodLoss(g.Log(g.Flatten(prob)), labels.reshape([-1]).cast(INT64))


def sigmoid_cross_entropy_loss(g: Graph, call: Call, logits: Value, targets: Value) -> Value:
    param = call.layer.loss_param
    count, batch = call.bottoms[0].size, len(call.bottoms[0])
    logits, targets = logits.reshape([-1]), targets.reshape([count])
    losses = g.Softplus(logits) - logits * targets
    if param.HasField("ignore_label"):
        losses = g.Compress(losses, ~g.Equal(targets, float(param.ignore_label)))
    divisor = fixed_divisor(param, count, batch, "BATCH_SIZE")
    return losses.sum() / (float(divisor) if divisor else g.Size(losses).cast())


def euclidean_loss(g: Graph, call: Call, a: Value, b: Value) -> Value:
    shape = call.bottoms[0].shape
    return g.ReduceSumSquare(a - b.reshape(shape), keepdims=0) / (2.0 * shape[0])


def hinge_loss(g: Graph, call: Call, scores: Value, labels: Value) -> Value:
    batch, squared = len(call.bottoms[0]), enum_name(call.layer.hinge_loss_param, "norm") == "L2"
    signs = g.OneHot(labels.reshape([batch]).cast(INT64), call.bottoms[0].size // batch, [-1.0, 1.0])
    margins = g.Relu(1.0 - g.Flatten(scores) * signs)
    return (g.ReduceSumSquare if squared else g.ReduceSum)(margins, keepdims=0) / float(batch)


def contrastive_loss(g: Graph, call: Call, a: Value, b: Value, similar: Value) -> Value:
    param = call.layer.contrastive_loss_param
    square = g.ReduceSumSquare(g.Flatten(a) - g.Flatten(b), [1], keepdims=0)
    apart = g.Relu(param.margin - square) if param.legacy_version else g.Relu(param.margin - g.Sqrt(square)) ** 2.0
    return g.ReduceMean(g.Where(g.Equal(similar.reshape([-1]), 0.0), apart, square), keepdims=0) / 2.0


LAYERS: dict[str, Callable[..., Any]] = {
    "Accuracy": accuracy,
    "ContrastiveLoss": contrastive_loss,
    "EuclideanLoss": euclidean_loss,
    "HingeLoss": hinge_loss,
    "MultinomialLogisticLoss": multinomial_logistic_loss,
    "SigmoidCrossEntropyLoss": sigmoid_cross_entropy_loss,
    "SoftmaxWithLoss": softmax_with_loss,
}
