"""Reads a caffemodel: its weights, and the net that it describes.

It reads protobuf's wire format directly, because a parsed message would hold every weight twice more and hand them
over one by one. For the weights it skips the layers' parameters, which a fork may have numbered in its own way.
"""

import math
from collections.abc import Sequence
from pathlib import Path

from google.protobuf.message import DecodeError

from conformance.errors import InputError
from conformance.layers.fork import Fork
from conformance.model.read.prototxt import SWAPPED, is_binary, read_model_file
from conformance.model.read.written import WrittenNet
from conformance.schema import NetParameter, message_class
from conformance.schema.blobs import Array, StoredBlob, read_blob
from conformance.schema.convert import FieldError
from conformance.schema.wire import Truncated, wire_fields

MAX_BYTES = 2 << 30  # Protobuf's own limit.
_LAYERS = {100: "LayerParameter", 2: "V1LayerParameter"}  # By their fields in NetParameter.
# Caffe saves a net as it runs in one state: the rules have been applied, and each layer has been given that phase.
_NOT_OF_THE_NET = ("blobs", "include", "exclude", "phase")

StoredLayer = tuple[str, list[StoredBlob]]


def read_caffemodel(path: Path) -> list[StoredLayer]:
    """Each layer's name and blobs, in the order of the file."""
    data = read_model_file(path, MAX_BYTES)
    if not data:
        raise InputError(f"{path}: the file is empty")
    if not is_binary(data) and b"{" in data[:65536]:
        raise InputError(f"{path}: the file is text, not a caffemodel; {SWAPPED}")
    layers = []
    try:
        for number, value, _ in wire_fields(memoryview(data)):
            if number in _LAYERS:
                layers.append(_layer(value, _LAYERS[number]))
    except DecodeError as error:
        cause = "truncated" if isinstance(error, Truncated) else "damaged"
        place = f"after layer {layers[-1][0]!r}" if layers else "before its first layer, or is not a caffemodel"
        raise InputError(f"{path}: the file ({len(data):,} bytes) is {cause} {place}") from None
    if not layers and not data.startswith(b"\n"):  # A net without weights may be saved as its name alone.
        raise InputError(f"{path}: the file is not a caffemodel: it holds no layers")
    return layers


def blobs_as_stored(path: Path) -> tuple[dict[str, list[Array]], list[str]]:
    """Each layer's blobs in the shapes that the file gives them, which takes no net, and notes on that."""
    blobs: dict[str, list[Array]] = {}
    has_legacy_shapes = False
    for name, stored in read_caffemodel(path):
        if not stored:
            continue
        if name in blobs:
            raise InputError(f"{path}: two layers with weights are named {name!r}")
        for index, blob in enumerate(stored):
            if min(blob.shape, default=0) < 0 or blob.values.size != math.prod(blob.shape):
                sizes = f"has the shape {list(blob.shape)}, and {blob.values.size:,} values"
                raise InputError(f"{path}: layer {name!r}: blob {index} {sizes}")
            has_legacy_shapes |= blob.legacy
        blobs[name] = [blob.values.reshape(blob.shape) for blob in stored]
    if not blobs:
        raise InputError(f"{path}: the file holds no weights")
    legacy = "The file pads its blobs to four axes, and so do the arrays. Give the prototxt too for today's shapes."
    return blobs, [legacy] if has_legacy_shapes else []


def read_net(path: Path, forks: Sequence[Fork]) -> WrittenNet:
    """The net in a caffemodel, for a model that has no prototxt."""
    written = WrittenNet(NetParameter())
    try:
        for number, value, whole in wire_fields(memoryview(read_model_file(path, MAX_BYTES))):
            if number not in _LAYERS:
                written.outer.MergeFromString(bytes(whole))
                continue
            fields = message_class(_LAYERS[number]).DESCRIPTOR.fields
            left_out = {field.number for field in fields if field.name in _NOT_OF_THE_NET}
            layer = b"".join(part for inner, _, part in wire_fields(value) if inner not in left_out)
            if _LAYERS[number] == "LayerParameter":
                written.add(layer, forks)
            else:
                written.outer.layers.add().MergeFromString(layer)
    except (DecodeError, FieldError):
        raise InputError(f"{path}: the file is neither a prototxt nor a caffemodel that describes its net") from None
    if not any(layer.top for layer in (*written.layers, *written.outer.layers)):
        raise InputError(f"{path}: the file does not say how its layers are connected; give the prototxt before it")
    return written


def _layer(data: memoryview, kind: str) -> StoredLayer:
    """The name and the blobs in a serialized layer. `kind` names its message, which depends on the file's age."""
    numbers = {field.name: field.number for field in message_class(kind).DESCRIPTOR.fields}
    name, blobs = "", []
    for number, value, _ in wire_fields(data):
        if number == numbers["name"]:
            name = str(value, "utf-8", "replace")
        elif number == numbers["blobs"]:
            blobs.append(read_blob(value))
        elif number == numbers.get("layer"):  # The oldest format nests the real layer in a V1 layer.
            return _layer(value, "V0LayerParameter")
    return name, blobs
