import math
from collections.abc import Callable
from functools import reduce
from typing import Any

from conformance import Call
from conformance.schema import Message, enum_name
from conformance_onnx.graph import Graph, Value
from conformance_stock import is_training


def affine(param: Message, x: Value) -> Value:
    return x * param.scale + param.shift


def relu(g: Graph, call: Call, x: Value) -> Value:
    slope = call.layer.relu_param.negative_slope
    return g.LeakyRelu(x, alpha=slope) if slope else g.Relu(x)


def prelu(g: Graph, call: Call, x: Value, slopes: Value) -> Value:
    return g.PRelu(x, slopes.reshape([-1] + [1] * (call.bottoms[0].ndim - 2)))


def exp(g: Graph, call: Call, x: Value) -> Value:
    param = call.layer.exp_param
    return g.Exp(affine(param, x)) if param.base == -1 else g.Pow(param.base, affine(param, x))


def log(g: Graph, call: Call, x: Value) -> Value:
    param = call.layer.log_param
    natural = g.Log(affine(param, x))
    return natural if param.base == -1 else natural / math.log(param.base)


def eltwise(g: Graph, call: Call, *bottoms: Value) -> Value:
    param = call.layer.eltwise_param
    operation = enum_name(param, "operation")
    if operation == "SUM" and param.coeff:
        bottoms = tuple(x * coeff for coeff, x in zip(param.coeff, bottoms, strict=True))
    return reduce(g.Mul, bottoms) if operation == "PROD" else g.node(operation.title(), *bottoms)


LAYERS: dict[str, Callable[..., Any]] = {
    "AbsVal": lambda g, call, x: g.Abs(x),
    "BNLL": lambda g, call, x: g.Softplus(x),
    "Clip": lambda g, call, x: g.Clip(x, call.layer.clip_param.min, call.layer.clip_param.max),
    "Dropout": lambda g, call, x: g.Dropout(x, call.layer.dropout_param.dropout_ratio, is_training(call)),
    "ELU": lambda g, call, x: g.Elu(x, alpha=call.layer.elu_param.alpha),
    "Eltwise": eltwise,
    "Exp": exp,
    "Log": log,
    "Power": lambda g, call, x: affine(call.layer.power_param, x) ** call.layer.power_param.power,
    "PReLU": prelu,
    "ReLU": relu,
    "Sigmoid": lambda g, call, x: g.Sigmoid(x),
    "Softmax": lambda g, call, x: g.Softmax(x, axis=call.layer.softmax_param.axis),
    "Swish": lambda g, call, x: x * g.Sigmoid(x * call.layer.swish_param.beta),
    "TanH": lambda g, call, x: g.Tanh(x),
    "Threshold": lambda g, call, x: x > call.layer.threshold_param.threshold,
}
