"""Reads YAML into plain data that remembers its lines.

It builds the data from libyaml's events, so no tag can construct an object and no limit is checked late.
Scalars follow YAML 1.2, and `inf` and `nan` are numbers too.
"""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml

from conformance.errors import InputError, suggestion
from conformance.files import read_bytes

MAX_BYTES = 64 << 20
MAX_NODES = 10_000_000  # With aliases and matrices expanded.
MAX_DEPTH = 64

_TEXT_KEYS = frozenset({"name", "why", "revision", "file", "reason", "case"})  # `name: 1.10` stays text.
_HINTS = {b"\t": "indent with spaces, not tabs", b"\xc2\xa0": "there is a no-break space", b"```": "remove the ```"}
_WORDS: dict[str, Any] = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?\d{1,30}|[-+]?\d{1,3}(_\d{3}){1,9}", re.ASCII)
_FLOAT = re.compile(r"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|inf|infinity|nan)", re.ASCII | re.IGNORECASE)


class Container:
    """A mapping or a list that knows where it stands in its file, so that an error can name the line."""

    path: Path
    line: int
    lines: Any  # Of each key or item.
    size = 1  # How many values it holds at any depth, with aliases expanded.
    depth = 1
    has_variables = False  # Whether a `$` stands anywhere in it, for a matrix to replace.

    def place(self, key: Any = None) -> str:
        """The file and the line of a key or an index, or of the container itself if it has no such key."""
        known = key is not None and (isinstance(self.lines, list) or key in self.lines)
        return f"{self.path}:{self.lines[key] if known else self.line}"

    def error(self, cause: str, key: Any = None) -> InputError:
        return InputError(f"{self.place(key)}: {cause}")


class Map(Container, dict[str, Any]):
    def check_keys(self, allowed: Collection[str], required: Collection[str] = ()) -> None:
        for key in self:
            if key not in allowed:
                raise self.error(f"unknown key {key!r}{suggestion(key, allowed)}", key)
        for key in required:
            if self.get(key) is None:
                raise self.error(f"the key {key!r} is missing", key)

    def typed(self, key: str, kind: Any, description: str, default: Any = None) -> Any:
        """The value under `key`, which must be of `kind`, or `default` if there is none."""
        value = self.get(key)
        if value is None:
            return default
        if not isinstance(value, kind) or isinstance(value, bool):
            raise self.error(f"{key} must be {description}", key)
        return value

    def choice(self, key: str, choices: Collection[str], default: str | None = None) -> Any:
        """The value under `key` as text, which must be one of `choices`, or `default` if there is none."""
        value = self.get(key)
        if value is None:
            return default
        if str(value) not in choices:
            shown = "that value" if isinstance(value, Container) else repr(value)
            hint = suggestion(shown.strip("'"), choices)
            raise self.error(f"{key} cannot be {shown}{hint}", key)
        return str(value)


class List(Container, list[Any]):
    pass


def scalar(text: str) -> Any:
    """What an unquoted word means."""
    lower = text.lower()
    if lower in _WORDS:
        return _WORDS[lower]
    if _INTEGER.fullmatch(text):
        return int(text) if text != "-0" else -0.0
    number = lower.replace(".", "", 1) if lower.endswith((".inf", ".nan")) else lower
    return float(number) if _FLOAT.fullmatch(number) else text


class _Reader:
    """Builds the data of one file from the parser's events, by recursive descent."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self.next_event: Any = yaml.CSafeLoader(data).get_event
        self.anchors: dict[str, Any] = {}

    def error(self, event: Any, cause: str) -> InputError:
        return InputError(f"{self.path}:{event.start_mark.line + 1}: {cause}")

    def document(self) -> Any:
        """The first document. Empty ones may follow it, as after a closing `---`."""
        self.next_event()  # The start of the stream.
        if isinstance(self.next_event(), yaml.StreamEndEvent):
            return None
        root = self.value(self.next_event(), 0)
        self.next_event()  # The end of the document.
        while not isinstance(event := self.next_event(), yaml.StreamEndEvent):
            if self.value(self.next_event(), 0) is not None:
                raise self.error(event, "a second YAML document starts here; a file holds one")
            self.next_event()  # The end of that document.
        return root

    def value(self, event: Any, depth: int, as_text: bool = False) -> Any:
        """The value that starts with an event. With `as_text`, a word such as `1.10` or `true` stays text."""
        kind = type(event)
        if kind is yaml.AliasEvent:
            if event.anchor not in self.anchors:
                raise self.error(event, f"the alias *{event.anchor} has no complete anchor before it")
            return self.anchors[event.anchor]
        if event.tag not in (None, "!"):
            raise self.error(event, f"YAML tags such as {event.tag} are not allowed")
        if kind is yaml.ScalarEvent:
            literal = event.style or (as_text and event.value not in ("", "~", "null"))
            value = event.value if literal else scalar(event.value)
        elif depth >= MAX_DEPTH:
            raise self.error(event, f"nesting is deeper than the limit of {MAX_DEPTH} levels")
        elif kind is yaml.MappingStartEvent:
            value = self.mapping(event, depth + 1)
        else:
            value = self.sequence(event, depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def mapping(self, start: Any, depth: int) -> Map:
        mapping = Map()
        mapping.path, mapping.line, mapping.lines = self.path, start.start_mark.line + 1, {}
        while type(event := self.next_event()) is not yaml.MappingEndEvent:
            key = self.value(event, depth, as_text=True)
            if not isinstance(key, str):
                raise self.error(event, "a key must be a word")
            if key in mapping:
                raise self.error(event, f"the key {key!r} is repeated; it is also on line {mapping.lines[key]}")
            mapping[key] = self.value(self.next_event(), depth, as_text=key in _TEXT_KEYS)
            mapping.lines[key] = event.start_mark.line + 1
            self.count_item(mapping, mapping[key], event)
        if "<<" in mapping:
            _merge(mapping)
        return mapping

    def sequence(self, start: Any, depth: int) -> List:
        items = List()
        items.path, items.line, items.lines = self.path, start.start_mark.line + 1, []
        while type(event := self.next_event()) is not yaml.SequenceEndEvent:
            items.append(self.value(event, depth))
            items.lines.append(event.start_mark.line + 1)
            self.count_item(items, items[-1], event)
        return items

    def count_item(self, container: Container, item: Any, event: Any) -> None:
        """Add a new item to its container's totals. An alias counts in full, since a few can nest to any size."""
        container.size += 1
        if isinstance(item, Container):
            container.size += item.size
            container.depth = max(container.depth, item.depth + 1)
            container.has_variables |= item.has_variables
        elif isinstance(item, str) and "$" in item:
            container.has_variables = True
        if container.size > MAX_NODES or container.depth > MAX_DEPTH:
            limits = f"{MAX_NODES:,} values or {MAX_DEPTH} levels"
            raise self.error(event, f"with aliases expanded, this exceeds the limit of {limits}")


def _merge(mapping: Map) -> None:
    """Apply YAML's `<<` key, which copies in the keys of other mappings that this one lacks."""
    sources = mapping.pop("<<")
    if not isinstance(sources, List):
        sources = [sources]
    for source in sources:
        if not isinstance(source, Map):
            raise mapping.error("<< merges mappings only", "<<")
        for key in source:
            if key not in mapping:
                mapping[key], mapping.lines[key] = source[key], source.lines[key]


def read_document(path: Path) -> Any:
    """The file's one YAML document, or None if it is empty."""
    data = read_bytes(path, MAX_BYTES)
    try:
        return _Reader(path, data).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        opened = f" {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
        hint = _syntax_hint(data, line)
        raise InputError(f"{path}:{line}: not valid YAML: {error.problem}{opened}{hint}") from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise InputError(f"{path}:{line}: not readable as text ({error.reason}); save it as UTF-8") from None


def _syntax_hint(data: bytes, line: int) -> str:
    """Advice on a character that is easy to overlook in a faulty line or the one before it, or nothing."""
    nearby = b"\n".join(data.splitlines()[max(line - 2, 0) : line])
    for mark, advice in _HINTS.items():
        if mark in nearby:
            return f"; {advice}"
    return ""


def read_list(path: Path, key: str) -> List:
    """The list of mappings under `key`, which is the only key of the file."""
    root = read_document(path)
    if not isinstance(root, Map):
        found = "the file is empty" if root is None else "the file is not a mapping"
        raise InputError(f"{path}:1: {found}; it must hold a list under `{key}:`")
    root.check_keys([key], [key])
    entries: List = root.typed(key, List, "a list")
    for index, entry in enumerate(entries):
        if not isinstance(entry, Map):
            raise entries.error(f"each entry of {key} must be a mapping", index)
    return entries
