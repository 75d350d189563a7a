"""Reads protobuf's wire format field by field, without copying the payloads."""

from collections.abc import Iterator

from google.protobuf.message import DecodeError

_WIDTHS = {1: 8, 5: 4}  # Of the fixed-size wire types.


class Truncated(DecodeError):
    """The data ends in the middle of a field."""


def wire_fields(data: memoryview) -> Iterator[tuple[int, memoryview, memoryview]]:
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
            raise Truncated
        yield tag >> 3, data[at:end], data[start:end]


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    """The number that starts at an offset, and the offset after it."""
    value = 0
    for index, byte in enumerate(data[at : at + 10]):
        value |= (byte & 127) << 7 * index
        if byte < 128:
            return value, at + index + 1
    raise Truncated if at + 10 > len(data) else DecodeError
