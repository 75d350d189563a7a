from collections.abc import Callable
from typing import Any

import torch.nn.functional as F
from torch import Tensor

from conformance import Call, Unsupported
from conformance.schema import enum_name
from conformance_stock import uses_global_stats


def batch_norm(call: Call, x: Tensor, mean_sum: Tensor, variance_sum: Tensor, weight: Tensor) -> list[Tensor]:
    param = call.layer.batch_norm_param
    factor = 1 / weight if weight else 0 * weight
    mean, variance = mean_sum * factor, variance_sum * factor
    if uses_global_stats(call):
        return [F.batch_norm(x, mean, variance, eps=param.eps)]
    top = F.batch_norm(x, mean, variance, training=True, momentum=1 - param.moving_average_fraction, eps=param.eps)
    weight = param.moving_average_fraction * weight + 1
    return [top, mean * weight, variance * weight, weight]


def lrn(call: Call, x: Tensor) -> Tensor:
    param = call.layer.lrn_param
    if enum_name(param, "norm_region") == "ACROSS_CHANNELS":
        return F.local_response_norm(x, param.local_size, param.alpha, param.beta, param.k)
    mean_square = F.avg_pool2d(x.square(), param.local_size, 1, param.local_size // 2)
    return x / (param.k + param.alpha * mean_square) ** param.beta


def mvn(call: Call, x: Tensor) -> Tensor:
    param = call.layer.mvn_param
    item = x.shape[1 if param.across_channels else 2 :]
    if not item:
        raise Unsupported("layer_norm needs an axis to normalise")
    if param.normalize_variance:
        return F.layer_norm(x, item, eps=param.eps)
    return x - x.mean(list(range(-len(item), 0)), keepdim=True)


LAYERS: dict[str, Callable[..., Any]] = {"BatchNorm": batch_norm, "LRN": lrn, "MVN": mvn}
