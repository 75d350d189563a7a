"""Reading and writing whole files, with errors that name them."""

import os
import re
import tempfile
from collections.abc import Iterable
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


def is_among(path: Path, others: Iterable[Path]) -> bool:
    """Whether a file exists and is one of some others, under any spelling or link."""
    return os.path.exists(path) and any(os.path.exists(other) and os.path.samefile(path, other) for other in others)


def check_not_input(path: Path, inputs: Iterable[Path]) -> None:
    if is_among(path, inputs):
        raise InputError(f"{path}: it is an input, and would be overwritten; write somewhere else")


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse to write where a folder, a device or one of the command's own inputs is."""
    if path.name in ("", "..") or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError(f"{path}: cannot write it: it is a folder or a device; name a file")
    check_not_input(path, inputs)


def check_temporary_folder() -> None:
    """Raise if the temporary folder is full, so that what it does to a port is not held against the port."""
    try:
        with tempfile.TemporaryFile() as probe:
            probe.write(bytes(1 << 16))
    except OSError as error:
        folder = tempfile.tempdir or "the temporary folder"
        raise InputError(f"{folder}: cannot write temporary files: {error.strerror}; free it or set TMPDIR") from None


def write_atomically(path: Path, data: bytes | str) -> None:
    """Replace `path`, so that a reader finds the old file or the new one and never a part."""
    check_output(path)
    draft = path.parent / f".{path.name[:100]}.{os.getpid()}.tmp"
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
