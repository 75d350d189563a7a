from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from conformance import Call
from conformance.schema import enum_name
from conformance_stock import aligned


def inner_product(call: Call, x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    param = call.layer.inner_product_param
    return F.linear(x.flatten(param.axis), weight.T if param.transpose else weight, bias)


def embed(call: Call, indices: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    rows = F.embedding(indices.long(), weight)
    return rows if bias is None else rows + bias


def scale(call: Call, x: Tensor, factor: Tensor, bias: Tensor | None = None) -> Tensor:
    shape = aligned(factor.shape, x.shape, call.layer.scale_param.axis)
    return x * factor.reshape(shape) if bias is None else torch.addcmul(bias.reshape(shape), x, factor.reshape(shape))


def reduction(call: Call, x: Tensor) -> Tensor:
    param = call.layer.reduction_param
    operation, x = enum_name(param, "operation"), x.flatten(param.axis)
    if operation == "ASUM":
        x = x.abs()
    elif operation == "SUMSQ":
        x = x.square()
    return param.coeff * (x.mean(-1) if operation == "MEAN" else x.sum(-1))


LAYERS: dict[str, Callable[..., Any]] = {
    "Bias": lambda call, x, bias: x + bias.reshape(aligned(bias.shape, x.shape, call.layer.bias_param.axis)),
    "Embed": embed,
    "InnerProduct": inner_product,
    "Reduction": reduction,
    "Scale": scale,
}
