"""Caffe's protobuf messages, built from `fields.txt`.

They are made at run time in a pool of their own, so they load under any protobuf release and beside
any other copy of Caffe's schema.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

Message = Any  # The classes exist only at run time.

_Field = descriptor_pb2.FieldDescriptorProto


def _add_field(message: Message, number: str, name: str, declared: str, default: str | None = None) -> None:
    """Add the field of one line of `fields.txt`, whose words are the arguments after `message`."""
    kind = declared.partition("[")[0].rstrip("!")
    if "[" in declared:
        label = _Field.LABEL_REPEATED
    elif declared.endswith("!"):
        label = _Field.LABEL_REQUIRED
    else:
        label = _Field.LABEL_OPTIONAL
    field = message.field.add(name=name, number=int(number), label=label, default_value=default)
    if kind.islower():
        field.type = _Field.Type.Value(f"TYPE_{kind.upper()}")
    elif any(enum.name == kind for enum in message.enum_type):
        field.type, field.type_name = _Field.TYPE_ENUM, f".caffe.{message.name}.{kind}"
    else:
        field.type = _Field.TYPE_ENUM if kind == "Phase" else _Field.TYPE_MESSAGE
        field.type_name = f".caffe.{kind}"
    if declared.endswith("[packed]"):
        field.options.packed = True


def _drop(entries: Any, is_replaced: Callable[[Any], bool]) -> None:
    for index in reversed(range(len(entries))):
        if is_replaced(entries[index]):
            del entries[index]


def _add_line(file: Message, scope: Message, words: list[str], replaces: bool) -> Message:
    """Add one line of a `fields.txt` to the file's descriptor, and return the message that is then open."""
    match words:
        case [] | ["#", *_]:
            pass
        case ["enum", name, *values]:
            _drop(scope.enum_type, lambda enum: enum.name == name)
            enum = scope.enum_type.add(name=name)
            for value in values:
                word, _, number = value.partition("=")
                enum.value.add(name=word, number=int(number))
        case [name]:
            known = next((message for message in file.message_type if message.name == name), None)
            return known or file.message_type.add(name=name)
        case _:
            if replaces:
                _drop(scope.field, lambda field: field.number == int(words[0]) or field.name == words[1])
            _add_field(scope, *words)
    return scope


class Schema:
    """BVLC's messages, or a fork's: those of `base` with the lines of `text` added.

    A line may reopen a message of the base, and a field there replaces any of the same name or number. So forks that
    give one name or number different meanings each keep their own. A message remembers the name of its schema.
    """

    def __init__(self, name: str, text: str, base: "Schema | None" = None) -> None:
        file = descriptor_pb2.FileDescriptorProto.FromString(base.serialized if base else b"")
        file.name, file.package, file.syntax = name, "caffe", "proto2"
        scope = file
        for line in text.splitlines():
            scope = _add_line(file, scope, line.split(), replaces=base is not None)
        self.serialized: bytes = file.SerializeToString()
        self._pool = descriptor_pool.DescriptorPool()
        self._pool.AddSerializedFile(self.serialized)
        self.LayerParameter = self.message_class("LayerParameter")

    def message_class(self, name: str) -> Any:
        """The class of one of Caffe's messages, such as `BlobProto`."""
        return message_factory.GetMessageClass(self._pool.FindMessageTypeByName(f"caffe.{name}"))


BVLC = Schema("caffe.proto", Path(__file__).with_name("fields.txt").read_text(encoding="ascii"))
message_class = BVLC.message_class
LayerParameter = BVLC.LayerParameter
NetParameter = message_class("NetParameter")
SolverParameter = message_class("SolverParameter")
FillerParameter = message_class("FillerParameter")


def fork_name(layer: Message) -> str | None:
    """The fork in whose schema a layer was read, or None for BVLC's."""
    return None if type(layer) is LayerParameter else str(layer.DESCRIPTOR.file.name)


def layer_type(layer: Message) -> str:
    """A layer's type. That of a Python layer is its class, as in `rpn.proposal_layer.ProposalLayer`."""
    if layer.type == "Python" and layer.python_param.layer:
        return f"{layer.python_param.module}.{layer.python_param.layer}"
    return str(layer.type)


def enum_name(message: Message, field: str) -> str:
    """The name of an enum field's value, such as `MAX`."""
    return str(message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number[getattr(message, field)].name)


def optional(message: Message, field: str) -> Any:
    """A field's value, or None when it is absent."""
    return getattr(message, field) if message.HasField(field) else None


def is_repeated(field: Any) -> bool:
    """Whether a field descriptor is repeated. Protobuf 7 dropped `label`; before 6 there was nothing else."""
    return bool(field.is_repeated if hasattr(field, "is_repeated") else field.label == field.LABEL_REPEATED)


def copy_layer(layer: Message) -> Message:
    """A LayerParameter that can be changed without changing this one."""
    return type(layer).FromString(layer.SerializeToString())
