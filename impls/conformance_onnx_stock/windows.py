from collections.abc import Callable
from functools import partial
from typing import Any

from conformance import Call, Unsupported
from conformance.schema import enum_name
from conformance_onnx.graph import Graph, Value
from conformance_stock import convolution_window, index, pooling_window


def convolve(op: str, g: Graph, call: Call, *inputs: Value) -> list[Value]:
    param, shape = call.layer.convolution_param, call.bottoms[0].shape
    axis = index(param.axis, shape)
    if axis == len(shape) - 1:
        raise Unsupported(f"{op} needs a spatial axis")
    _, stride, pad, dilation = convolution_window(param, len(shape) - axis - 1)
    options = {"strides": stride, "pads": pad * 2, "dilations": dilation, "group": param.group}
    bottoms, blobs = inputs[: len(call.bottoms)], inputs[len(call.bottoms) :]
    tops = [g.node(op, x.reshape([-1, *shape[axis:]]), *blobs, **options) for x in bottoms]
    return [g.Reshape(top, g.Concat(shape[:axis], g.Shape(top, start=1), axis=0)) for top in tops]


def pooling(g: Graph, call: Call, x: Value) -> Value | list[Value]:
    param, shape = call.layer.pooling_param, call.bottoms[0].shape
    method = enum_name(param, "pool")
    if method == "STOCHASTIC":
        raise Unsupported("ONNX has no stochastic pooling")
    if param.global_pooling and call.top_count == 1:
        return g.GlobalMaxPool(x) if method == "MAX" else g.GlobalAveragePool(x)
    kernel, stride, pad, _ = pooling_window(param, shape)
    ceil_mode = int(enum_name(param, "round_mode") == "CEIL")
    options = {"kernel_shape": kernel, "strides": stride, "pads": pad * 2, "ceil_mode": ceil_mode}
    if method == "AVE":
        return g.AveragePool(x, count_include_pad=1, **options)
    top, *indices = g.nodes("MaxPool", call.top_count, x, **options)
    return [top, *(g.Mod(flat, shape[2] * shape[3]) for flat in indices)]  # ONNX indexes the whole tensor.


LAYERS: dict[str, Callable[..., Any]] = {
    "Convolution": partial(convolve, "Conv"),
    "Deconvolution": partial(convolve, "ConvTranspose"),
    "Pooling": pooling,
}
