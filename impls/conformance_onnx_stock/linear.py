from collections.abc import Callable
from typing import Any

from conformance import Call
from conformance.schema import enum_name
from conformance_onnx.graph import INT64, Graph, Value
from conformance_stock import aligned, index


def inner_product(g: Graph, call: Call, x: Value, *blobs: Value) -> Value:
    param, shape = call.layer.inner_product_param, call.bottoms[0].shape
    axis = index(param.axis, shape)
    return g.Gemm(g.Flatten(x, axis=axis), *blobs, transB=int(not param.transpose)).reshape([*shape[:axis], -1])


def embed(g: Graph, call: Call, indices: Value, weight: Value, bias: Value | None = None) -> Value:
    rows = g.Gather(weight, indices.cast(INT64))
    return rows if bias is None else rows + bias


def _operand_shape(call: Call, axis: int) -> list[int]:
    x, operand, *_ = *call.bottoms, *call.blobs
    return aligned(operand.shape, x.shape, axis)


def scale(g: Graph, call: Call, x: Value, factor: Value, bias: Value | None = None) -> Value:
    shape = _operand_shape(call, call.layer.scale_param.axis)
    scaled = x * factor.reshape(shape)
    return scaled if bias is None else scaled + bias.reshape(shape)


def reduction(g: Graph, call: Call, x: Value) -> Value:
    param, shape = call.layer.reduction_param, call.bottoms[0].shape
    operators = {"SUM": g.ReduceSum, "ASUM": g.ReduceL1, "SUMSQ": g.ReduceSumSquare, "MEAN": g.ReduceMean}
    axes = list(range(index(param.axis, shape), len(shape)))
    return operators[enum_name(param, "operation")](x, axes, keepdims=0) * param.coeff


LAYERS: dict[str, Callable[..., Any]] = {
    "Bias": lambda g, call, x, bias: x + bias.reshape(_operand_shape(call, call.layer.bias_param.axis)),
    "Embed": embed,
    "InnerProduct": inner_product,
    "Reduction": reduction,
    "Scale": scale,
}
