"""Reads `results.json` back into a `Run`. msgspec checks every value against the records' own annotations."""

import json
import math
import os
import reprlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from conformance.errors import InputError
from conformance.files import read_bytes
from conformance.results import FORMAT, BackendInfo, Run

LIMIT = 256 << 20


def results_schema() -> dict[str, Any]:
    """The JSON Schema of `results.json`, which docs/results.schema.json publishes."""
    schema = msgspec.json.schema(Run)
    run = schema["$defs"]["Run"]
    run["properties"] = {"format": {"const": FORMAT}, **run["properties"]}
    run["required"] = ["format", *run["required"]]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(f"{text[:40]} is not a finite number")
    return value


def _parse(path: Path) -> dict[str, Any]:
    data = read_bytes(path, LIMIT)
    try:
        document = json.loads(data, parse_float=_finite, parse_constant=_finite)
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
        run = msgspec.convert(_parse(path), Run)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"{path}: damaged results: {error}") from None
    if run.shard and not 1 <= run.shard[0] <= run.shard[1]:
        raise InputError(f"{path}: damaged results at shard: there is no shard {run.shard[0]} of {run.shard[1]}")
    backends = {backend.name: backend for backend in run.backends}
    unlisted = dict.fromkeys(result.backend for result in run.results if result.backend not in backends)
    return replace(run, backends=(*backends.values(), *(BackendInfo(name, precision="") for name in unlisted)))
