"""Caffe's protobuf messages, built from `fields.txt`.

They are made at run time in a pool of their own, so they load under any protobuf release and beside
any other copy of Caffe's schema.
"""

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


def _build_pool() -> Any:
    file = descriptor_pb2.FileDescriptorProto(name="caffe.proto", package="caffe", syntax="proto2")
    scope: Message = file
    for line in Path(__file__).with_name("fields.txt").read_text(encoding="ascii").splitlines():
        match line.split():
            case [] | ["#", *_]:
                pass
            case ["enum", name, *values]:
                enum = scope.enum_type.add(name=name)
                for value in values:
                    word, _, number = value.partition("=")
                    enum.value.add(name=word, number=int(number))
            case [name]:
                scope = file.message_type.add(name=name)
            case words:
                _add_field(scope, *words)
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(file.SerializeToString())
    return pool


_POOL = _build_pool()


def message_class(name: str) -> Any:
    """The class of one of Caffe's messages, such as `BlobProto`."""
    return message_factory.GetMessageClass(_POOL.FindMessageTypeByName(f"caffe.{name}"))


LayerParameter = message_class("LayerParameter")
NetParameter = message_class("NetParameter")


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
    return LayerParameter.FromString(layer.SerializeToString())
