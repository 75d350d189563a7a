import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from conformance import Call
from conformance.schema import enum_name
from conformance_stock import is_training


def relu(call: Call, x: Tensor) -> Tensor:
    slope = call.layer.relu_param.negative_slope
    return F.leaky_relu(x, slope) if slope else F.relu(x)


def exp(call: Call, x: Tensor) -> Tensor:
    param = call.layer.exp_param
    exponent = param.shift + param.scale * x
    return exponent.exp() if param.base == -1 else param.base**exponent


def log(call: Call, x: Tensor) -> Tensor:
    param = call.layer.log_param
    natural = torch.log(param.shift + param.scale * x)
    return natural if param.base == -1 else natural / math.log(param.base)


def power(call: Call, x: Tensor) -> Tensor:
    param = call.layer.power_param
    return torch.pow(param.shift + param.scale * x, param.power)


def swish(call: Call, x: Tensor) -> Tensor:
    beta = call.layer.swish_param.beta
    return F.silu(x) if beta == 1 else x * torch.sigmoid(beta * x)


def eltwise(call: Call, *bottoms: Tensor) -> Tensor:
    param = call.layer.eltwise_param
    operation = enum_name(param, "operation")
    if operation == "SUM" and param.coeff:
        bottoms = tuple(coeff * x for coeff, x in zip(param.coeff, bottoms, strict=True))
    operators: dict[str, Any] = {"SUM": torch.add, "PROD": torch.mul, "MAX": torch.maximum}
    return reduce(operators[operation], bottoms)


LAYERS: dict[str, Callable[..., Any]] = {
    "AbsVal": lambda call, x: x.abs(),
    "BNLL": lambda call, x: F.softplus(x),
    "Clip": lambda call, x: x.clamp(call.layer.clip_param.min, call.layer.clip_param.max),
    "Dropout": lambda call, x: F.dropout(x, call.layer.dropout_param.dropout_ratio, is_training(call)),
    "ELU": lambda call, x: F.elu(x, call.layer.elu_param.alpha),
    "Eltwise": eltwise,
    "Exp": exp,
    "Log": log,
    "Power": power,
    "PReLU": lambda call, x, slopes: F.prelu(x, slopes.reshape(-1)),
    "ReLU": relu,
    "Sigmoid": lambda call, x: x.sigmoid(),
    "Softmax": lambda call, x: x.softmax(call.layer.softmax_param.axis),
    "Swish": swish,
    "TanH": lambda call, x: x.tanh(),
    "Threshold": lambda call, x: (x > call.layer.threshold_param.threshold).to(x.dtype),
}
