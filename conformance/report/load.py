"""Reads `results.json` back into a `Run`, checking every value against the records' own annotations."""

import json
import math
import os
import reprlib
from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypedDict, Union, get_args, get_origin, get_type_hints, is_typeddict

from conformance.errors import InputError
from conformance.files import read_bytes
from conformance.results import CHECKS, FAILURES, FORMAT, STATUSES, BackendInfo, CaseInfo, Mismatch, Result, Run

LIMIT = 256 << 20
Reader = Callable[[Any], Any]


class _Excerpt(TypedDict):
    name: str
    shape: list[int]
    values: list[float | str]


class _HeatMap(TypedDict):
    axes: list[int]
    block: list[int]
    rows: list[str]


class _Evidence(TypedDict):
    start: int
    expected: list[float | str]
    actual: list[float | str]
    differs: list[int]
    histogram: list[int] | None
    heat_maps: list[_HeatMap] | None


# What the annotations leave open.
_NARROWER: dict[tuple[type, str], Any] = {
    (Result, "check"): Literal[CHECKS],
    (Result, "status"): Literal[STATUSES],
    (Result, "observed"): Literal[tuple(sorted(FAILURES))] | None,
    (Mismatch, "evidence"): _Evidence | None,
    (CaseInfo, "inputs"): tuple[_Excerpt, ...],
}
_WORDS = {str: "text", int: "a whole number", float: "a finite number", bool: "true or false", NoneType: "null"}


class _Wrong(Exception):
    """A value of the wrong kind. `place` grows as the exception leaves each list and object."""

    def __init__(self, cause: str) -> None:
        self.cause, self.place = cause, ""


def _expected(words: str, value: Any) -> _Wrong:
    return _Wrong(f"expected {words}, found {'null' if value is None else reprlib.repr(value)}")


def _inside(key: int | str, read: Reader, value: Any) -> Any:
    try:
        return read(value)
    except _Wrong as wrong:
        wrong.place = (f"[{key}]" if isinstance(key, int) else f".{key[:80]}") + wrong.place
        raise


def _scalar(kinds: tuple[type, ...]) -> Reader:
    accepted = {*kinds, int} if float in kinds else set(kinds)

    def read(value: Any) -> Any:
        kind = type(value)
        if kind in accepted and (math.isfinite(value) if kind is float else kind is not int or abs(value) < 1 << 63):
            return value
        raise _expected(" or ".join(_WORDS[kind] for kind in kinds), value)

    return read


def _choice(choices: tuple[str, ...]) -> Reader:
    def read(value: Any) -> Any:
        if value not in choices:
            raise _expected(f"one of {', '.join(choices)}", value)
        return value

    return read


def _sequence(build: type, item: Reader, length: int | None) -> Reader:
    def read(value: Any) -> Any:
        if not isinstance(value, list) or length not in (None, len(value)):
            raise _expected(f"a list of {length}" if length else "a list", value)
        return build([_inside(i, item, each) for i, each in enumerate(value)])

    return read


def _mapping(item: Reader) -> Reader:
    def read(value: Any) -> Any:
        if not isinstance(value, dict):
            raise _expected("an object", value)
        return {key: _inside(key, item, each) for key, each in value.items()}

    return read


def _record(kind: Any) -> Reader:
    hints = {name: _NARROWER.get((kind, name), hint) for name, hint in get_type_hints(kind).items()}
    readers = {name: _reader(hint) for name, hint in hints.items()}
    plain = [f.name for f in fields(kind) if f.default is f.default_factory is MISSING] if is_dataclass(kind) else hints
    # The writer leaves out None and empty tuples.
    blanks: dict[str, Any] = {name: () for name in plain if get_origin(hints[name]) is tuple}
    blanks |= {name: None for name in plain if NoneType in get_args(hints[name])}
    required = [name for name in plain if name not in blanks]
    start = blanks if is_dataclass(kind) else {}

    def read(value: Any) -> Any:
        if not isinstance(value, dict):
            raise _expected("an object", value)
        if missing := [name for name in required if name not in value]:
            raise _Wrong(f"{missing[0]!r} is missing")
        return kind(**start | {key: _inside(key, readers[key], each) for key, each in value.items() if key in readers})

    return read


@cache
def _reader(hint: Any) -> Reader:
    """A function that turns a JSON value into a value of this type."""
    origin, args = get_origin(hint), get_args(hint)
    if is_dataclass(hint) or is_typeddict(hint):
        return _record(hint)
    if origin is Literal:
        return _choice(args)
    if origin is dict:
        return _mapping(_reader(args[1]))
    if origin in (list, tuple):
        return _sequence(origin, _reader(args[0]), len(args) if origin is tuple and args[-1] is not ... else None)
    if origin in (Union, UnionType) and args[0] not in _WORDS:
        present = _reader(args[0])
        return lambda value: None if value is None else present(value)
    return _scalar(args or (hint,))


def _parse(path: Path) -> dict[str, Any]:
    data = read_bytes(path, LIMIT)
    try:
        document = json.loads(data.decode("utf-8-sig"))
    except RecursionError:
        raise InputError(f"{path}: not a results file: it is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{path}: not a results file, or a damaged one: it is not JSON: {error}") from None
    if not isinstance(document, dict) or "format" not in document:
        raise InputError(f"{path}: not a results file: it has no 'format'")
    version = document["format"]
    if type(version) is not int or version != FORMAT:
        newer = type(version) is int and version > FORMAT
        advice = "a newer caffe-conformance wrote it, so upgrade" if newer else "the file is damaged or foreign"
        raise InputError(f"{path}: its format is {reprlib.repr(version)}, and this version reads {FORMAT}; {advice}")
    if "results" not in document:
        raise InputError(f"{path}: not a results file: it has no 'results'")
    return document


def results_file(path: Path) -> Path:
    """The file itself, or the one in a run's folder."""
    return path / "results.json" if os.path.isdir(path) else path


def read_results(path: str | Path) -> Run:
    """The run in a results file or in a run's folder. Raises `InputError` if it is damaged, foreign or newer."""
    path = results_file(Path(path))
    try:
        run: Run = _reader(Run)(_parse(path))
    except _Wrong as wrong:
        raise InputError(f"{path}: damaged results at {wrong.place.removeprefix('.')}: {wrong.cause}") from None
    if run.shard and not 1 <= run.shard[0] <= run.shard[1]:
        raise InputError(f"{path}: damaged results at shard: there is no shard {run.shard[0]} of {run.shard[1]}")
    backends = {backend.name: backend for backend in run.backends}
    unlisted = dict.fromkeys(result.backend for result in run.results if result.backend not in backends)
    return replace(run, backends=(*backends.values(), *(BackendInfo(name, precision="") for name in unlisted)))
