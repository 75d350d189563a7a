"""Reading and writing whole files, with errors that name them."""

import os
import re
from pathlib import Path

from conformance.errors import InputError


def read_bytes(path: Path, limit: int) -> bytes:
    """The contents of a user's file of at most `limit` bytes."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: it is {'a folder' if path.is_dir() else 'a pipe or a device'}, not a file")
        if path.stat().st_size > limit:
            raise InputError(f"{path}: the file is larger than the limit of {limit >> 20:,} MiB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None


def write_atomically(path: Path, data: bytes | str) -> None:
    """Replace `path`, so that a reader finds the old file or the new one and never a part."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data.encode(errors="backslashreplace") if isinstance(data, str) else data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None


def printable(text: str) -> str:
    """Text for a terminal: control characters other than the newline are spelled out."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], text)
