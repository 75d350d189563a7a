from collections.abc import Callable
from typing import Any

from conformance import Call, Unsupported
from conformance.schema import enum_name
from conformance_onnx.graph import Graph, Value
from conformance_stock import uses_global_stats


def batch_norm(g: Graph, call: Call, x: Value, mean_sum: Value, variance_sum: Value, weight: Value) -> list[Value]:
    param, channels = call.layer.batch_norm_param, call.blobs[0].size
    factor = g.Where(g.Equal(weight, 0.0), 0.0, 1.0 / weight)
    inputs = x, [1.0] * channels, [0.0] * channels, mean_sum * factor, variance_sum * factor
    if uses_global_stats(call):
        return [g.BatchNormalization(*inputs, epsilon=param.eps)]
    fraction = param.moving_average_fraction
    top, mean, variance = g.nodes(
        "BatchNormalization", 3, *inputs, epsilon=param.eps, momentum=fraction, training_mode=1
    )
    weight = fraction * weight + 1.0
    return [top, mean * weight, variance * weight, weight]


def lrn(g: Graph, call: Call, x: Value) -> Value:
    param = call.layer.lrn_param
    if enum_name(param, "norm_region") == "WITHIN_CHANNEL":
        raise Unsupported("ONNX's LRN works across channels only")
    return g.LRN(x, size=param.local_size, alpha=param.alpha, beta=param.beta, bias=param.k)


def mvn(g: Graph, call: Call, x: Value) -> Value:
    param = call.layer.mvn_param
    axes = list(range(1 if param.across_channels else 2, call.bottoms[0].ndim))
    if not axes:
        raise Unsupported("MeanVarianceNormalization needs an axis to normalise")
    return g.MeanVarianceNormalization(x, axes=axes) if param.normalize_variance else x - g.ReduceMean(x, axes)


LAYERS: dict[str, Callable[..., Any]] = {"BatchNorm": batch_norm, "LRN": lrn, "MVN": mvn}
