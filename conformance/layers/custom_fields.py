"""Turns the keywords of a user's layer function into fields, so that protobuf can parse and check a prototxt."""

import inspect
import typing
from collections.abc import Iterator, Mapping, Sequence
from types import UnionType

from conformance.errors import InputError
from conformance.schema import LayerParameter

_TYPES = {bool: "bool", int: "int64", float: "float", str: "string"}
FILLERS = ("filler", "weight_filler", "bias_filler", "scale_filler", "shift_filler")
_FIRST_NUMBER = 5000  # Of the fields that are added. No fork's numbers are known here, and a prototxt needs none.


def schema_lines(param: str, keywords: Mapping[str, inspect.Parameter], position: int) -> Iterator[str]:
    """The lines of a `fields.txt` for the message `param`. One that BVLC has keeps its fields, and gains the others."""
    number = _FIRST_NUMBER + 100 * position
    existing = LayerParameter.DESCRIPTOR.fields_by_name.get(param)
    message = existing.message_type.name if existing else f"Custom_{param}"
    if not existing:
        yield f"LayerParameter\n{number} {param} {message}"
    yield message
    for index, name in enumerate(dict.fromkeys([*keywords, *FILLERS])):
        if not (existing and name in existing.message_type.fields_by_name):
            yield _field_lines(number + index, name, keywords.get(name))


def _field_lines(number: int, name: str, keyword: inspect.Parameter | None) -> str:
    """A field whose type is the keyword's annotation, or else that of its default."""
    if keyword is None or name.endswith("filler"):
        return f"{number} {name} FillerParameter"
    kind, suffix = keyword.annotation, ""
    if kind is keyword.empty:
        is_list = isinstance(keyword.default, list | tuple) and keyword.default
        kind, suffix = (type(keyword.default[0]), "[]") if is_list else (type(keyword.default), "")
    if typing.get_origin(kind) in (UnionType, typing.Union):
        kind = typing.get_args(kind)[0]
    if typing.get_origin(kind) in (list, tuple, Sequence):
        kind, suffix = typing.get_args(kind)[0], "[]"
    if typing.get_origin(kind) is typing.Literal:
        values = " ".join(f"{word}={index}" for index, word in enumerate(typing.get_args(kind)))
        return f"enum Enum_{name} {values}\n{number} {name} Enum_{name}{suffix}"
    if kind not in _TYPES:
        raise InputError(
            f"annotate the parameter {name} as bool, int, float, str, a Literal of words, or a list of one"
        )
    return f"{number} {name} {_TYPES[kind]}{suffix}"
