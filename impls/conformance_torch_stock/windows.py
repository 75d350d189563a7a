from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from conformance import Call, Unsupported
from conformance.schema import Message, enum_name
from conformance_stock import Window, convolution_window, index, pooling_window


def _as_batch(param: Message, x: Tensor) -> tuple[Tensor, tuple[int, ...], Window]:
    """The bottom with one batch axis, the axes that were merged into it, and the window."""
    axis = index(param.axis, x.shape)
    return x.reshape(-1, *x.shape[axis:]), x.shape[:axis], convolution_window(param, x.dim() - axis - 1)


def convolve(name: str, call: Call, *tensors: Tensor) -> list[Tensor]:
    param, tops = call.layer.convolution_param, []
    for bottom in tensors[: len(call.bottoms)]:
        x, batch, window = _as_batch(param, bottom)
        if not 3 <= x.dim() <= 5:
            raise Unsupported("Torch convolves one to three spatial axes")
        top = getattr(F, f"{name}{x.dim() - 2}d")(
            x,
            *tensors[len(call.bottoms) :],
            stride=window.stride,
            padding=window.pad,
            dilation=window.dilation,
            groups=param.group,
        )
        tops.append(top.reshape(*batch, *top.shape[1:]))
    return tops


def im2col(call: Call, bottom: Tensor) -> Tensor:
    x, batch, window = _as_batch(call.layer.convolution_param, bottom)
    if x.dim() != 4:
        raise Unsupported("unfold takes two spatial axes")
    sizes = [(size + 2 * p - d * (k - 1) - 1) // s + 1 for size, k, s, p, d in zip(x.shape[2:], *window)]
    kernel, stride, pad, dilation = map(tuple, window)
    return F.unfold(x, kernel, dilation, pad, stride).reshape(*batch, -1, *sizes)


def _is_max(param: Message) -> bool:
    if enum_name(param, "pool") == "STOCHASTIC":
        raise Unsupported("Torch has no stochastic pooling")
    return enum_name(param, "pool") == "MAX"


def pooling(call: Call, x: Tensor) -> Any:
    param = call.layer.pooling_param
    kernel, stride, pad, _ = pooling_window(param, x.shape)
    if any(k < 2 * p < 2 * k for k, p in zip(kernel, pad)):
        raise Unsupported("Torch pads by at most half the kernel")
    ceil_mode = enum_name(param, "round_mode") == "CEIL"
    if _is_max(param):
        pool: Callable[..., Any] = F.max_pool2d
        return pool(x, kernel, stride, pad, ceil_mode=ceil_mode, return_indices=call.top_count == 2)
    return F.avg_pool2d(x, kernel, stride, pad, ceil_mode)


def spp(call: Call, x: Tensor) -> Tensor:
    param = call.layer.spp_param
    pool: Callable[..., Tensor] = F.adaptive_max_pool2d if _is_max(param) else F.adaptive_avg_pool2d
    return torch.cat([pool(x, 2**level).flatten(1) for level in range(param.pyramid_height)], 1)


LAYERS: dict[str, Callable[..., Any]] = {
    "Convolution": partial(convolve, "conv"),
    "Deconvolution": partial(convolve, "conv_transpose"),
    "Im2col": im2col,
    "Pooling": pooling,
    "SPP": spp,
}
