"""Reads a net's prototxt."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from conformance.errors import InputError
from conformance.files import read_bytes
from conformance.layers.fork import Fork
from conformance.model.read.written import WrittenNet
from conformance.schema import NetParameter
from conformance.schema.convert import FieldError, parse_prototxt

MAX_BYTES = 8 << 20
MAX_DEPTH = 32
SWAPPED = "the prototxt comes first, then the weights; are the two swapped?"
# A comment, a string in either kind of quotes, a word, or a bracket that opens or closes a message.
_TOKEN = re.compile(r"""#[^\n]*+|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|\w++|[{}<>]""")


def read_model_file(path: Path, limit: int) -> bytes:
    data = read_bytes(path, limit)
    if data.startswith(b"version https://git-lfs"):
        raise InputError(f"{path}: this is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`")
    return data


def places_of(name: str, prototxt: Path) -> list[Path]:
    """Where a file that a prototxt names may be: under the working folder as in Caffe, or else beside the prototxt."""
    return list(dict.fromkeys([Path(name), prototxt.parent / name, prototxt.parent / Path(name).name]))


def is_binary(data: bytes) -> bool:
    return bool(re.search(rb"[\x00-\x08]", data[:4096]))


def read_text(path: Path) -> str:
    """The text of a prototxt. As in Caffe, only a line feed ends a line, and a comment may hold any bytes."""
    data = read_model_file(path, MAX_BYTES)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise InputError(f"{path}: the file is UTF-16, which Caffe does not read; save it as UTF-8")
    if is_binary(data):
        raise InputError(f"{path}: the file is binary, not a prototxt; {SWAPPED}")
    if re.fullmatch(rb"[^\n#]*+#[^\n\r]*+\r[^\n]++\n?", data) and re.search(rb"[{:]", data.partition(b"#")[2]):
        cause = "its lines end in a carriage return alone, so for Caffe its first comment runs to the end of the file"
        raise InputError(f"{path}: {cause}; save it with line feeds")
    return data.decode("utf-8-sig", errors="replace")


def read_prototxt(path: Path, forks: Sequence[Fork]) -> WrittenNet:
    return parse_net(read_text(path), path, forks)


def parse_net(text: str, path: Path, forks: Sequence[Fork]) -> WrittenNet:
    """Each `layer` is parsed by itself, since two layers of one net may need different forks' schemas."""
    if re.search(r"(?m)^[ \t]*+base_lr[ \t]*+:", text) or re.match(r"\s*+net[ \t]*+:", text):
        raise InputError(f"{path}: this is a solver's prototxt; give the net that it names")
    blocks, outer_text, position, line = [], [], 0, 1
    for start, end in blocks_named("layer", text, path):
        line += text.count("\n", position, start)
        blocks.append((text[start:end], line))
        lines_within = text.count("\n", start, end)
        outer_text += [text[position:start], "\n" * lines_within]
        position, line = end, line + lines_within

    first_line = 1
    try:
        written = WrittenNet(parse_prototxt("".join([*outer_text, text[position:]]), NetParameter()))
        written.outer.ClearField("layer")
        for block, first_line in blocks:
            written.add(block, forks, first_line)
    except FieldError as error:
        raise InputError(f"{path}:{first_line + error.line - 1}: not a net's prototxt: {error}") from None
    return written


def blocks_named(name: str, text: str, path: Path) -> Iterator[tuple[int, int]]:
    """Where the text within the brackets of each outermost block of this name starts and ends."""
    depth, field, start = 0, "", 0
    for token in _TOKEN.finditer(text):
        word = token[0]
        if word in ("{", "<"):
            depth += 1
            if depth == 1:
                start = token.end()
            if depth > MAX_DEPTH:
                line = text.count("\n", 0, token.start()) + 1
                raise InputError(
                    f"{path}:{line}: the blocks are nested past the limit of {MAX_DEPTH}; is a bracket missing?"
                )
        elif word in ("}", ">") and depth:
            depth -= 1
            if depth == 0 and field == name:
                yield start, token.start()
        elif depth == 0 and word[0] not in "#\"'":
            field = word
    if depth:
        line = text.count("\n", 0, start) + 1
        raise InputError(f"{path}:{line}: the file ends inside the block that opens here; is it truncated?")
