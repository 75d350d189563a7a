"""Caffe's blobs: as arrays, and as a BlobProto stores them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError
from numpy.typing import NDArray

from conformance.schema import message_class
from conformance.schema.wire import wire_fields

Array = NDArray[Any]
Shape = tuple[int, ...]

_BlobProto = message_class("BlobProto")
_VALUES = {5: "<f4", 8: "<f8"}  # BlobProto's data and double_data.
_DIFFS = (6, 9)


@dataclass(frozen=True)
class StoredBlob:
    """A blob as a file holds it."""

    values: Array  # Flat.
    shape: Shape
    legacy: bool  # Padded in front to four axes.

    def fits(self, shape: Shape) -> bool:
        return self.shape == ((1,) * (4 - len(shape)) + shape if self.legacy else shape)


def read_blob(data: memoryview) -> StoredBlob:
    """A serialized BlobProto, with double values rounded to float32 as Caffe rounds them."""
    parts: dict[int, list[Array]] = {number: [] for number in _VALUES}
    rest = _BlobProto()
    for number, value, whole in wire_fields(data):
        if number in _VALUES:
            if len(value) % np.dtype(_VALUES[number]).itemsize:
                raise DecodeError
            parts[number].append(np.frombuffer(value, _VALUES[number]))
        elif number not in _DIFFS:
            rest.MergeFromString(bytes(whole))
    with np.errstate(over="ignore"):
        values = np.concatenate(parts[8] or parts[5] or [np.empty(0)], dtype=np.float32)
    if any(rest.HasField(axis) for axis in ("num", "channels", "height", "width")):
        return StoredBlob(values, (rest.num, rest.channels, rest.height, rest.width), True)
    return StoredBlob(values, tuple(rest.shape.dim), False)
