"""Reads protobuf's wire format field by field, without copying the payloads."""

from collections.abc import Iterator

from google.protobuf.message import DecodeError

# The wire types, which say how long a field's payload is.
_VARINT, _LENGTH_PREFIXED = 0, 2
_FIXED_WIDTHS = {1: 8, 5: 4}


class Truncated(DecodeError):
    """The data ends in the middle of a field."""


def wire_fields(data: memoryview) -> Iterator[tuple[int, memoryview, memoryview]]:
    """Yield for each field of a message its number, its payload, and all of its bytes."""
    start = 0
    while start < len(data):
        tag, payload = _varint(data, start)
        number, wire_type = tag >> 3, tag & 7
        if number == 0:
            raise DecodeError
        if wire_type == _VARINT:
            _, end = _varint(data, payload)
        elif wire_type == _LENGTH_PREFIXED:
            length, payload = _varint(data, payload)
            end = payload + length
        elif wire_type in _FIXED_WIDTHS:
            end = payload + _FIXED_WIDTHS[wire_type]
        else:
            raise DecodeError
        if end > len(data):
            raise Truncated
        yield number, data[payload:end], data[start:end]
        start = end


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    """The number that starts at an offset, and the offset after it."""
    value = 0
    for index, byte in enumerate(data[at : at + 10]):
        value |= (byte & 127) << (7 * index)
        if byte < 128:
            return value, at + index + 1
    if at + 10 > len(data):
        raise Truncated
    raise DecodeError  # No varint is longer than ten bytes.
