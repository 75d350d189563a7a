"""Reads the weights in a caffemodel.

It walks protobuf's wire format, because a parsed message would hold every weight twice more and hand them
over one by one. It also passes over the layers' parameters, which a fork may have numbered in its own way.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from google.protobuf.message import DecodeError

from conformance.backend import Array, Shape
from conformance.errors import InputError
from conformance.model.prototxt import SWAPPED, is_binary, read_model_file
from conformance.schema import message_class

MAX_BYTES = 2 << 30  # Protobuf's own limit.
_BlobProto = message_class("BlobProto")
_LAYERS = {100: "LayerParameter", 2: "V1LayerParameter"}  # By their fields in NetParameter.
_VALUES = {5: "<f4", 8: "<f8"}  # BlobProto's data and double_data.
_DIFFS = (6, 9)
_WIDTHS = {1: 8, 5: 4}  # Of the fixed-size wire types.


@dataclass(frozen=True)
class StoredBlob:
    values: Array  # Flat.
    shape: Shape
    legacy: bool  # Padded in front to four axes.

    def fits(self, shape: Shape) -> bool:
        return self.shape == ((1,) * (4 - len(shape)) + shape if self.legacy else shape)


StoredLayer = tuple[str, list[StoredBlob]]


class _Truncated(DecodeError):
    pass


def read_caffemodel(path: Path) -> list[StoredLayer]:
    """Each layer's name and blobs, in the order of the file."""
    data = read_model_file(path, MAX_BYTES)
    if not data:
        raise InputError(f"{path}: the file is empty")
    if data.startswith(b"\x89HDF"):
        raise InputError(f"{path}: weights in HDF5 are not read; load them in Caffe and save them as a caffemodel")
    if not is_binary(data) and b"{" in data[:65536]:
        raise InputError(f"{path}: the file is text, not a caffemodel; {SWAPPED}")
    layers = []
    try:
        for number, value, _ in _fields(memoryview(data)):
            if number in _LAYERS:
                layers.append(_layer(value, _LAYERS[number]))
    except DecodeError as error:
        cause = "truncated" if isinstance(error, _Truncated) else "damaged"
        place = f"after layer {layers[-1][0]!r}" if layers else "before its first layer, or is not a caffemodel"
        raise InputError(f"{path}: the file ({len(data):,} bytes) is {cause} {place}") from None
    if not layers and not data.startswith(b"\n"):  # A net without weights may be saved as its name alone.
        raise InputError(f"{path}: the file is not a caffemodel: it holds no layers")
    return layers


def _layer(data: memoryview, kind: str) -> StoredLayer:
    numbers = {field.name: field.number for field in message_class(kind).DESCRIPTOR.fields}
    name, blobs = "", []
    for number, value, _ in _fields(data):
        if number == numbers["name"]:
            name = str(value, "utf-8", "replace")
        elif number == numbers["blobs"]:
            blobs.append(read_blob(value))
        elif number == numbers.get("layer"):
            return _layer(value, "V0LayerParameter")
    return name, blobs


def read_blob(data: memoryview) -> StoredBlob:
    """A serialized BlobProto, with double values rounded to float32 as Caffe rounds them."""
    parts: dict[int, list[Array]] = {number: [] for number in _VALUES}
    rest = _BlobProto()
    for number, value, whole in _fields(data):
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


def _fields(data: memoryview) -> Iterator[tuple[int, memoryview, memoryview]]:
    """Of each field in a message: its number, its payload, and all of its bytes."""
    end = 0
    while end < len(data):
        start = end
        tag, at = _varint(data, start)
        if tag < 8 or tag & 7 not in (0, 2, *_WIDTHS):
            raise DecodeError
        if tag & 7 == 0:
            end = _varint(data, at)[1]
        else:
            size, at = _varint(data, at) if tag & 7 == 2 else (_WIDTHS[tag & 7], at)
            end = at + size
        if end > len(data):
            raise _Truncated
        yield tag >> 3, data[at:end], data[start:end]


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    """The number that starts at an offset, and the offset after it."""
    value = 0
    for index, byte in enumerate(data[at : at + 10]):
        value |= (byte & 127) << 7 * index
        if byte < 128:
            return value, at + index + 1
    raise _Truncated if at + 10 > len(data) else DecodeError
