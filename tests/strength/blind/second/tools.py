"""What the ports share: altered calls, window geometry and narrow arithmetic."""

import copy
from dataclasses import dataclass, replace
from functools import wraps
from math import prod

import numpy as np

from . import golden, writable

MAX, AVE = 0, 1
PROD, SUM, MAXIMUM = 0, 1, 2


def rerun(call, **changes):
    """The right outputs of an altered call."""
    return writable(golden(replace(call, **changes)))


def forward(call, **changes):
    """The right first top of an altered call."""
    return rerun(call, top_diffs=None, **changes).tops[0]


def edited(call, message, **fields):
    """A copy of the layer with some fields of one parameter message set, or cleared by None."""
    layer = copy.deepcopy(call.layer)
    param = getattr(layer, message)
    for name, value in fields.items():
        param.ClearField(name)
        if isinstance(value, list):
            getattr(param, name).extend(value)
        elif value is not None:
            setattr(param, name, value)
    return layer


def zeroed(array, index):
    result = np.array(array)
    result[index] = 0
    return result


def first(arrays, array):
    """The list with its first array replaced."""
    return [np.ascontiguousarray(array, np.float32), *arrays[1:]]


def without_diffs(call, index):
    """The right outputs when part of every top gradient is lost."""
    return rerun(call, top_diffs=[zeroed(diff, index) for diff in call.top_diffs])


def whole(size, block):
    """How much of the size whole blocks cover."""
    return size - size % block


def ragged(size, block):
    """Whether there is a whole block and a remainder."""
    return size > block and size % block != 0


def around(array, axis):
    """The array as (outer, axis, inner); a view of any array that `writable` made."""
    axis %= array.ndim
    return array.reshape(prod(array.shape[:axis]), array.shape[axis], -1)


def half_sum(terms):
    """A running float16 sum along the last axis."""
    total = np.zeros(terms.shape[:-1], np.float16)
    if terms.shape[-1] > total.size:
        return np.cumsum(terms.astype(np.float16), axis=-1, dtype=np.float16)[..., -1].astype(np.float32)
    for term in np.moveaxis(terms.astype(np.float16), -1, 0):
        total += term
    return total.astype(np.float32)


def bfloat_truncated(array):
    return (np.ascontiguousarray(array, np.float32).view(np.uint32) & np.uint32(0xFFFF0000)).view(np.float32)


def leftovers(shape):
    """What a recycled buffer might hold."""
    return np.random.default_rng(99).standard_normal(shape).astype(np.float32)


def batch_statistics(call):
    param = call.layer.batch_norm_param
    if param.HasField("use_global_stats"):
        return not param.use_global_stats
    return call.layer.phase == 0 if call.layer.HasField("phase") else call.phase == "TRAIN"


@dataclass(frozen=True)
class Window:
    """A two-dimensional convolution or pooling."""

    batch: int
    channels: int
    height: int
    width: int
    outputs: int
    out_height: int
    out_width: int
    size: tuple
    stride: tuple
    pad: tuple
    dilation: tuple = (1, 1)
    group: int = 1
    method: int | None = None

    @property
    def depthwise(self):
        return self.group == self.channels > 1

    def matches(self, size, stride):
        return (self.size, self.stride, self.dilation) == ((size, size), (stride, stride), (1, 1))


def pair(param, name, field, default):
    if name and param.HasField(f"{name}_h") and (name != "kernel" or param.HasField("kernel_w")):
        return getattr(param, f"{name}_h"), getattr(param, f"{name}_w")
    if name == "pad" and param.HasField("pad_w"):
        return 0, param.pad_w
    values = getattr(param, field)
    values = [values] if isinstance(values, int) else list(values) or [default]
    return values[0], values[-1]


def window(call, top_shape):
    """The geometry, or None unless the call is on a batch of planes."""
    pooling = call.layer.type == "Pooling"
    param = call.layer.pooling_param if pooling else call.layer.convolution_param
    shape = call.bottoms[0].shape
    if len(shape) != 4 or not (pooling or param.axis in (1, -3)):
        return None
    size = shape[2:] if pooling and param.global_pooling else pair(param, "kernel", "kernel_size", 1)
    common = (*shape, *top_shape[1:], size, pair(param, "stride", "stride", 1), pair(param, "pad", "pad", 0))
    if pooling:
        return Window(*common, method=param.pool)
    return Window(*common, dilation=pair(param, None, "dilation", 1), group=param.group)


def planar(function):
    """Limits a fault to batches of planes, and passes it the geometry after the outputs."""

    @wraps(function)
    def limited(call, out, *memory):
        geometry = window(call, out.tops[0].shape)
        return None if geometry is None else function(call, out, geometry, *memory)

    return limited


def padded_by(call, geometry, mode="constant", **options):
    """The first bottom with its padding written out."""
    return np.pad(call.bottoms[0], [(0, 0), (0, 0), *((pad, pad) for pad in geometry.pad)], mode, **options)


def convolve_padded(call, padded):
    """The convolution of an input whose padding is written out."""
    layer = edited(call, "convolution_param", pad=None, pad_h=None, pad_w=None)
    return forward(call, layer=layer, bottoms=[padded] * len(call.bottoms))


def channel_bias(call):
    return call.blobs[1].reshape(-1, 1, 1) if len(call.blobs) > 1 else np.zeros((1, 1, 1), np.float32)
