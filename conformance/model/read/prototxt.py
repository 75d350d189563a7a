"""Reads a net's prototxt, or names at once everything in it that BVLC Caffe does not know."""

import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from conformance.errors import InputError
from conformance.files import read_bytes
from conformance.layers.lookup import layer_types
from conformance.schema import Message, NetParameter
from conformance.schema.convert import FieldError, parse_prototxt

MAX_BYTES = 8 << 20
SOURCES = ("Input", "Data", "ImageData", "HDF5Data", "MemoryData", "WindowData", "DummyData")
SINKS = ("HDF5Output",)
SWAPPED = "the prototxt comes first, then the weights; are the two swapped?"
# A comment, a string in either kind of quotes, a word or number, or any other character.
_TOKEN = re.compile(r"""#.*|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|[\w.+-]+|\S""")


def read_model_file(path: Path, limit: int) -> bytes:
    data = read_bytes(path, limit)
    if data.startswith(b"version https://git-lfs"):
        raise InputError(f"{path}: this is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`")
    return data


def is_binary(data: bytes) -> bool:
    return bool(re.search(rb"[\x00-\x08]", data[:4096]))


def known_types() -> list[str]:
    return [*layer_types(), *SOURCES, *SINKS]


def read_prototxt(path: Path) -> Message:
    """The NetParameter as it is written."""
    if path.suffix == ".caffemodel":
        raise InputError(f"{path}: this is a caffemodel, not a prototxt; {SWAPPED}")
    data = read_model_file(path, MAX_BYTES)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise InputError(f"{path}: the file is UTF-16, which Caffe does not read; save it as UTF-8")
    if is_binary(data):
        raise InputError(f"{path}: the file is binary, not a prototxt; {SWAPPED}")
    # Caffe takes any bytes in a comment.
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace").read()
    try:
        net = parse_prototxt(text, NetParameter())
    except FieldError as error:
        unknown, unclosed = _scan_for_unknown(text)
        if {"the field NetParameter.base_lr", "the field NetParameter.net"} & unknown.keys():
            raise InputError(f"{path}: this is a solver's prototxt; give the net that it names") from None
        if unclosed and error.line >= text.rstrip().count("\n"):
            raise InputError(f"{path}:{error.line}: the file ends inside a block; is it truncated?") from None
        if unknown:
            raise refusal(path, (f"{what}, first on line {line}" for what, line in unknown.items())) from None
        raise InputError(f"{path}:{error.line}: not a net's prototxt: {error}") from None
    if missing := net.FindInitializationErrors():
        raise InputError(f"{path}: Caffe cannot parse it without the required {', '.join(missing[:5])}")
    return net


def refusal(path: Path, unknown: Iterable[str]) -> InputError:
    """The error for a net with layers or fields that have no definition in BVLC Caffe."""
    listed = "".join(f"\n  {what}" for what in unknown)
    return InputError(f"{path}: BVLC Caffe does not define these, so the net needs a fork or has a typo:{listed}")


def _scan_for_unknown(text: str) -> tuple[dict[str, int], bool]:
    """The unknown fields, values and layer types with their first lines, and whether a block is left open.

    Protobuf's parser stops at the first of them. This scan of the tokens goes on, so one error can list them all.
    """
    unknown: dict[str, int] = {}
    scopes: list[Any] = [NetParameter.DESCRIPTOR]  # The message of each open block, or None if it is unknown.
    field, previous, types = None, "", known_types()
    for line, row in enumerate(text.split("\n"), 1):
        for token in _TOKEN.findall(row):
            if token.startswith("#"):
                continue
            scope = scopes[-1]
            if token in (":", "{", "<") and previous != ":":  # The previous token names a field.
                field = scope.fields_by_name.get(previous) if scope else None
                if scope and not field and previous.isidentifier():
                    unknown.setdefault(f"the field {scope.name}.{previous[:80]}", line)
            if token in ("{", "<"):
                scopes.append(field.message_type if field else None)
            elif token in ("}", ">") and len(scopes) > 1:
                scopes.pop()
            elif previous == ":" and field:  # This token is the field's value.
                word = token.strip("\"'")[:80]
                if field.full_name == "caffe.LayerParameter.type" and word not in types:
                    unknown.setdefault(f"the layer type {word}", line)
                elif field.enum_type and token.isidentifier() and word not in field.enum_type.values_by_name:
                    unknown.setdefault(f"the value {word} of {scope.name}.{field.name}", line)
            previous = token
    return unknown, len(scopes) > 1
