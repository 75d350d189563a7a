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

# The numbers of BlobProto's fields.
_DATA, _DOUBLE_DATA = 5, 8
_RAW_TYPE, _RAW_DATA = 10, 12  # NVCaffe's, which stores the values as bytes.
_DIFFS = (6, 9, 13)
_RAW_DTYPES = {b"\0": "<f8", b"\1": "<f4", b"\2": "<f2"}
_DTYPES = {_DATA: "<f4", _DOUBLE_DATA: "<f8"}


@dataclass(frozen=True)
class StoredBlob:
    """A blob as a file holds it."""

    values: Array  # Flat.
    shape: Shape
    legacy: bool  # Padded in front to four axes.

    def fits(self, shape: Shape) -> bool:
        """Whether Caffe would load it into a blob of this shape."""
        if self.legacy:
            return self.shape == (1,) * (4 - len(shape)) + shape
        return self.shape == shape


def _numbers(data: memoryview, dtype: str) -> Array:
    if len(data) % np.dtype(dtype).itemsize:
        raise DecodeError
    return np.frombuffer(data, dtype)


def read_blob(data: memoryview) -> StoredBlob:
    """A serialized BlobProto, BVLC's or NVCaffe's, with its values in float32."""
    parts: dict[int, list[Array]] = {number: [] for number in _DTYPES}
    rest = _BlobProto()  # Only the small fields are parsed as a message.
    raw, raw_type = None, b"\0"
    for number, value, whole in wire_fields(data):
        if number in _DTYPES:
            parts[number].append(_numbers(value, _DTYPES[number]))
        elif number == _RAW_DATA:
            raw = value
        elif number == _RAW_TYPE:
            raw_type = bytes(value)
        elif number not in _DIFFS:
            rest.MergeFromString(bytes(whole))
    if raw and not parts[_DATA] and not parts[_DOUBLE_DATA]:
        if raw_type not in _RAW_DTYPES:
            raise DecodeError
        parts[_DATA].append(_numbers(raw, _RAW_DTYPES[raw_type]))
    with np.errstate(over="ignore"):
        values = np.concatenate(parts[_DOUBLE_DATA] or parts[_DATA] or [np.empty(0)], dtype=np.float32)
    if any(rest.HasField(axis) for axis in ("num", "channels", "height", "width")):
        return StoredBlob(values, (rest.num, rest.channels, rest.height, rest.width), legacy=True)
    return StoredBlob(values, tuple(rest.shape.dim), legacy=False)
