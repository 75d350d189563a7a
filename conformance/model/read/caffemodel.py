"""Reads the weights in a caffemodel.

It reads protobuf's wire format directly, because a parsed message would hold every weight twice more and hand them
over one by one. It also skips the layers' parameters, which a fork may have numbered in its own way.
"""

from pathlib import Path

from google.protobuf.message import DecodeError

from conformance.errors import InputError
from conformance.model.read.prototxt import SWAPPED, is_binary, read_model_file
from conformance.schema import message_class
from conformance.schema.blobs import StoredBlob, read_blob
from conformance.schema.wire import Truncated, wire_fields

MAX_BYTES = 2 << 30  # Protobuf's own limit.
_LAYERS = {100: "LayerParameter", 2: "V1LayerParameter"}  # By their fields in NetParameter.

StoredLayer = tuple[str, list[StoredBlob]]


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
