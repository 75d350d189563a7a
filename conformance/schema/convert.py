"""Caffe's messages to and from mappings and prototxt."""

import re
from collections.abc import Mapping
from copy import copy
from functools import cache
from typing import Any

import numpy as np
from google.protobuf import text_format

from conformance.errors import suggestion
from conformance.schema import BVLC, LayerParameter, Message, Schema, is_repeated

_BOOLEANS = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}
_WRAPPED = re.compile(r"(?:\s|#.*\n)*+layer\s*:?\s*\{")
_OUTLINE = """
Outline
  1 name string
  2 type string
  3 bottom string[]
  4 top string[]
  8 include NetStateRule[]
  9 exclude NetStateRule[]
  130 python_param PythonParameter
NetOutline
  100 layer Outline[]
"""


class FieldError(ValueError):
    """A message cannot be filled. The fault is under `key` of the mapping `owner`, or on `line` of a text."""

    def __init__(self, cause: str, owner: Any = None, key: str = "", line: int = 1) -> None:
        super().__init__(cause)
        self.owner, self.key, self.line = owner, key, line


def fill(message: Message, fields: Mapping[str, Any]) -> Message:
    """Set a message's fields from a mapping. None leaves a field absent; one value may stand for a list."""
    known = message.DESCRIPTOR.fields_by_name
    for name, value in fields.items():
        if name not in known:
            raise FieldError(_no_such_field(message.DESCRIPTOR, name), fields, name)
        if value is None:
            continue
        try:
            _set(message, known[name], value)
        except FieldError:
            raise
        except (TypeError, ValueError, OverflowError) as error:
            raise FieldError(f"{name}: {error}", fields, name) from None
    return message


def _set(message: Message, field: Any, value: Any) -> None:
    repeated, target = is_repeated(field), getattr(message, field.name)
    items = value if repeated and isinstance(value, list | tuple) else [value]
    for item in items:
        if field.message_type:
            if not isinstance(item, Mapping):
                raise TypeError(f"expected a mapping of the fields of {field.message_type.name}")
            child = target.add() if repeated else target
            child.SetInParent()  # An empty mapping makes the message present too.
            fill(child, item)
        elif repeated:
            target.append(_scalar(field, item))
        else:
            setattr(message, field.name, _scalar(field, item))


def _scalar(field: Any, value: Any) -> Any:
    """A value converted to the type of a field that is not a message."""
    if isinstance(value, list | tuple | Mapping):
        raise TypeError("expected a single value")
    if field.enum_type:
        names = field.enum_type.values_by_name
        if type(value) is int and value in field.enum_type.values_by_number:
            return value
        if value not in names:
            raise ValueError(f"unknown value {value!r}{suggestion(value, names.keys())}")
        return names[value].number
    if field.type == field.TYPE_STRING:
        return str(value)
    if field.type == field.TYPE_BOOL:
        if str(value).lower() not in _BOOLEANS:
            raise ValueError(f"expected true or false, not {value!r}")
        return _BOOLEANS[str(value).lower()]
    try:
        value = float(str(value)) if isinstance(value, str | bool) else value
    except ValueError:
        raise TypeError(f"expected a number, not {value!r}") from None
    if field.type in (field.TYPE_FLOAT, field.TYPE_DOUBLE):
        return float(value)
    if value != int(value):
        raise ValueError(f"expected a whole number, not {value!r}")
    return int(value)


def _no_such_field(descriptor: Any, name: str) -> str:
    return f"{descriptor.name} has no field {name!r}{suggestion(name, descriptor.fields_by_name.keys())}"


def parse_prototxt(text: str, message: Message, skip_unknown: bool = False) -> Message:
    """Fill a message from protobuf's text format. As in Caffe, a singular field may appear only once."""
    try:
        return text_format.Parse(text, message, allow_unknown_field=skip_unknown)
    except text_format.ParseError as error:
        cause = re.sub(r"^\d+:\d+ : ", "", str(error))[-300:]
        if unknown := re.search(r'Message type "caffe\.(\w+)" has no field named "(\w+)"', cause):
            descriptor = message.DESCRIPTOR.file.message_types_by_name[unknown[1]]
            cause = _no_such_field(descriptor, unknown[2])
        raise FieldError(cause, line=error.GetLine() or 1) from None


def to_prototxt(message: Message, one_line: bool = False) -> str:
    return str(text_format.MessageToString(message, as_one_line=one_line, as_utf8=True))


def to_mapping(message: Message) -> dict[str, Any]:
    """The fields that are present, as `fill` reads them."""

    def plain(field: Any, value: Any) -> Any:
        if field.message_type:
            return to_mapping(value)
        if field.enum_type:
            return field.enum_type.values_by_number[value].name
        if field.type == field.TYPE_FLOAT:
            return float(str(np.float32(value)))  # 0.1, not 0.10000000149011612.
        return value

    return {
        field.name: [plain(field, item) for item in value] if is_repeated(field) else plain(field, value)
        for field, value in message.ListFields()
    }


def to_layer(source: str | bytes | Mapping[str, Any] | Message, schema: Schema = BVLC) -> Message:
    """A LayerParameter from prototxt (with or without `layer { }` around it), its bytes, or a mapping."""
    if isinstance(source, bytes):
        return schema.LayerParameter.FromString(source)
    if isinstance(source, Mapping):
        layer = fill(schema.LayerParameter(), source)
    elif not isinstance(source, str):
        layer = source
    elif _WRAPPED.match(source):
        layer = _only_layer(parse_prototxt(source, schema.message_class("NetParameter")()))
    else:
        layer = parse_prototxt(source, schema.LayerParameter())
    if missing := layer.FindInitializationErrors():
        raise FieldError(f"Caffe cannot parse a layer without the required {', '.join(missing)}", source)
    return layer


def _only_layer(net: Message) -> Message:
    if len(net.layer) != 1:
        raise FieldError(f"expected one layer, not {len(net.layer)}")
    return net.layer[0]


def to_outline(source: str | bytes | Mapping[str, Any]) -> Message:
    """A layer with only the fields that mean the same in every fork: its name, type, wiring and state rules."""
    outline = _outline_schema()
    if isinstance(source, bytes):
        layer = outline.message_class("Outline").FromString(source)
        layer.DiscardUnknownFields()
    elif isinstance(source, Mapping):
        layer = outline.message_class("Outline")()
        known = copy(source)  # A case file's mapping knows its lines, and so does its copy.
        for name in source.keys() - layer.DESCRIPTOR.fields_by_name.keys():
            del known[name]  # type: ignore[attr-defined]
        fill(layer, known)
    elif _WRAPPED.match(source):
        layer = _only_layer(parse_prototxt(source, outline.message_class("NetOutline")(), skip_unknown=True))
    else:
        layer = parse_prototxt(source, outline.message_class("Outline")(), skip_unknown=True)
    return LayerParameter.FromString(layer.SerializeToString())


@cache
def _outline_schema() -> Schema:
    return Schema("outline", _OUTLINE, BVLC)
