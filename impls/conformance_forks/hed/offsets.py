"""The offsets of HED's Crop, which has no parameters and aligns its two bottoms by following the net.

From each bottom it walks back through first bottoms until the two paths meet. Each layer on the way maps a position in
its bottom to one in its top. The crop starts at the position of the first bottom that corresponds to 0 in the second.
HED computes these maps in float32 and allows no error in the result, so the same steps are taken here.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from conformance.errors import Rejected
from conformance.schema import Message, copy_layer

# The other layers that have a coordinate map in HED. Concat and Slice are among them, whatever their axis.
KEEP_POSITIONS = frozenset(
    {"AbsVal", "BNLL", "Dropout", "Exp", "Log", "Power", "PReLU", "ReLU", "Sigmoid", "TanH", "Threshold"}
    | {"Concat", "Eltwise", "LRN", "MVN", "Slice", "Softmax", "Split"}
)
SIDES = ("height", "width")


class CoordinateMap(NamedTuple):
    """The map from a position p on one axis to scale * p + shift."""

    scale: np.float32 = np.float32(1)
    shift: np.float32 = np.float32(0)

    def after(self, other: CoordinateMap) -> CoordinateMap:
        return CoordinateMap(self.scale * other.scale, self.scale * other.shift + self.shift)

    def inverse(self) -> CoordinateMap:
        return CoordinateMap(np.float32(1) / self.scale, -self.shift / self.scale)


@dataclass(eq=False, repr=False)
class BlobOrigin:
    """A blob, with the layer that first makes it and that layer's first bottom. An input has neither."""

    layer: Message | None = None
    parent: BlobOrigin | None = None

    def lineage(self) -> Iterator[BlobOrigin]:
        """The blob itself, and then its ancestors."""
        blob: BlobOrigin | None = self
        while blob:
            yield blob
            blob = blob.parent


def reread(layers: Sequence[Message]) -> list[Message]:
    """The layers, with HED's offsets in a copy of each Crop that has no `crop_param` and does not crop at 0.

    Every other entry is the object that was given. Raises `Rejected` where HED cannot align a Crop's bottoms.
    """
    blobs: dict[str, BlobOrigin] = {}
    result = []
    for given in layers:
        layer, bottoms = given, [blobs.setdefault(name, BlobOrigin()) for name in given.bottom]
        if given.type == "Crop" and len(bottoms) == 2 and not given.HasField("crop_param"):
            layer = _with_offsets(given, *bottoms)
        for index, name in enumerate(layer.top):
            in_place = index < len(bottoms) and name == layer.bottom[index]
            if not in_place:  # HED looks through a layer that runs in place, of whatever type.
                blobs[name] = BlobOrigin(layer, bottoms[0]) if bottoms else BlobOrigin()
        result.append(layer)
    return result


def _with_offsets(crop: Message, bottom: BlobOrigin, reference: BlobOrigin) -> Message:
    try:
        with np.errstate(all="ignore"):
            offsets = [_offset(bottom, reference, side) for side in range(len(SIDES))]
    except Rejected as error:
        first, second = crop.bottom
        raise Rejected(f"HED's Crop {crop.name!r} cannot align {first!r} with {second!r}: {error}") from None
    if not any(offsets):
        return crop
    changed = copy_layer(crop)
    changed.crop_param.offset.extend(offsets)
    return changed


def _offset(bottom: BlobOrigin, reference: BlobOrigin, side: int) -> int:
    """Where the crop starts along one of `SIDES`."""
    passed = set(bottom.lineage())
    ancestor = next((blob for blob in reference.lineage() if blob in passed), None)
    if ancestor is None:
        raise Rejected("they have no common ancestor along the layers' first bottoms")
    to_bottom, to_reference = _map_from(ancestor, bottom, side), _map_from(ancestor, reference, side)
    scale, shift = to_reference.after(to_bottom.inverse())
    offset, along = -shift, f"along the {SIDES[side]}"
    if scale != 1:
        raise Rejected(f"their scales differ: {along}, one step in the first is {scale!s} in the second, in float32")
    if offset < 0:
        raise Rejected(f"the offset {along} is negative, {offset!s}; the first needs more padding")
    if not offset < 1 << 31:
        raise Rejected(f"the offset {along} overflows")
    if offset != np.round(offset):
        raise Rejected(f"the offset {along} comes to {offset!s} in float32, which is not a whole number")
    return int(offset)


def _map_from(ancestor: BlobOrigin, descendant: BlobOrigin, side: int) -> CoordinateMap:
    whole = CoordinateMap()
    for blob in descendant.lineage():
        if blob is ancestor:
            break
        whole = whole.after(_layer_map(blob.layer, side))
    return whole


def _layer_map(layer: Message, side: int) -> CoordinateMap:
    """The map from a position in a layer's first bottom to one in its tops."""
    if layer.type in KEEP_POSITIONS:
        return CoordinateMap()
    if layer.type == "Crop":
        return CoordinateMap(shift=np.float32(-_stated_offset(layer.crop_param, side)))
    if layer.type not in ("Convolution", "Deconvolution", "Pooling"):
        raise Rejected(f"the {layer.type} {layer.name!r} lies between them, and has no coordinate map in HED")
    kernel, stride, pad = map(np.float32, _window(layer, side))
    to_centre = CoordinateMap(stride, (kernel - np.float32(1)) / np.float32(2) - pad)
    return to_centre if layer.type == "Deconvolution" else to_centre.inverse()


def _stated_offset(param: Message, side: int) -> int:
    """The offset along one of `SIDES` in a `crop_param`, for a bottom with four axes."""
    index = 2 + side - param.axis % 4
    if index < 0 or not param.offset:
        return 0
    return int(param.offset[min(index, len(param.offset) - 1)])


def _window(layer: Message, side: int) -> tuple[int, int, int]:
    """The kernel, stride and pad of a Convolution, Deconvolution or Pooling along one of `SIDES`."""
    is_pooling = layer.type == "Pooling"
    param = layer.pooling_param if is_pooling else layer.convolution_param
    named = f"the {layer.type} {layer.name!r}"
    if is_pooling and param.global_pooling:
        raise Rejected(f"{named} is global, so the offsets follow the input's size; state them in a crop_param")
    if not is_pooling and (param.axis != 1 or any(dilation != 1 for dilation in param.dilation)):
        raise Rejected(f"{named} has a dilation or an axis, which HED lacks")

    def size(name: str, field: str, default: int) -> int:
        of_side = f"{name}_{'hw'[side]}"
        if param.HasField(of_side):
            return int(getattr(param, of_side))
        values = [getattr(param, field)] if is_pooling else list(getattr(param, field)) or [default]
        if len(values) > 1:
            raise Rejected(f"{named} repeats {field}, which HED takes once; use {name}_h and {name}_w")
        return int(values[0])

    kernel, stride, pad = size("kernel", "kernel_size", 0), size("stride", "stride", 1), size("pad", "pad", 0)
    if not kernel or not stride:
        raise Rejected(f"{named} needs a kernel and a stride above 0")
    return kernel, stride, pad
