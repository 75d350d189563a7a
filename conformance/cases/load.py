"""Finds case files and selects the cases of a run."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from conformance.cases import matrix
from conformance.cases.case import Case, check_case_keys, read_case
from conformance.cases.document import MAX_NODES, Map, read_list
from conformance.cases.rules import RULES_FILE, bvlc_prefixes, fork_folders, layer_folder
from conformance.errors import InputError, Unsupported, suggestion
from conformance.layers.definition import REVISIONS, Kind
from conformance.layers.fork import Fork, load_fork, load_forks
from conformance.layers.lookup import bvlc_class, case_types, definition_class, fork_notes, readings

MAX_CASES = 100_000  # In one file, with its matrices expanded.
NOT_CASES = (RULES_FILE, "expected-failures.yaml")


def read_cases(path: Path, wanted: Callable[[str], bool] | None = None, forks: Sequence[Fork] = ()) -> Iterator[Case]:
    """The cases of a file, or only those whose ids are `wanted`.

    Beside a rules file, as the bundled cases are, an id starts with the folder's name. `forks` decide between the
    readings of a layer, but a bundled file is always read as its own Caffe reads it.
    """
    entries = read_list(path, "cases")
    if not entries:
        raise entries.error("the list of cases is empty")
    count = nodes = 0
    for entry in entries:
        check_case_keys(entry)
        combinations = matrix.size(entry)
        count += combinations
        nodes += combinations * _size(entry)
        if count > MAX_CASES or nodes > MAX_NODES:
            limits = f"{MAX_CASES:,} cases or {MAX_NODES:,} values"
            raise entry.error(f"with its matrices expanded, the file exceeds the limit of {limits}", "matrix")
    prefix = f"{path.resolve().parent.name}/" if path.with_name(RULES_FILE).exists() else ""
    if home := _bundled_home(path):
        forks = [home[0]] if home[0] else []
    names: dict[str, int] = {}
    for entry in entries:
        name = entry.typed("name", str, "text").strip()
        if not name:
            raise entry.error("the name is empty", "name")
        if name in names:
            raise entry.error(f"the name {name!r} is repeated; it is also on line {names[name]}", "name")
        names[name] = entry.lines["name"]
        for suffix, values in matrix.combinations(entry):
            if wanted is None or wanted(prefix + name + suffix):
                yield read_case(matrix.substitute(entry, values), prefix + name + suffix, forks)


def _size(entry: Map) -> int:
    """The nodes in one combination of a case, at the most."""
    axes = matrix.axes(entry)
    picked = sum(max(getattr(value, "size", 1) for value in values) for values in axes.values())
    return entry.size - axes.size + picked


@cache
def _bundled_file(path: Path) -> tuple[Case, ...]:
    return tuple(read_cases(path))


def bundled_cases(kind: Kind, revision: str) -> list[Case]:
    """All of one layer's bundled cases that run under a revision."""
    return [
        case for file in _files_of(kind.prefix()) for case in _bundled_file(file) if case.revision in (None, revision)
    ]


def _files_of(prefix: str) -> list[Path]:
    home = layer_folder(prefix)
    return case_files(home[1]) if home else []


@cache
def _bundled_home(path: Path) -> tuple[Fork | None, Path] | None:
    """What `layer_folder` gives for the folder of a bundled file, and None for a user's file."""
    folder = path.resolve().parent
    home = layer_folder(folder.name) if (folder / RULES_FILE).exists() else None
    return home if home and home[1].resolve() == folder else None


def is_bundled(case: Case) -> bool:
    return case.path is not None and _bundled_home(case.path) is not None


def case_files(path: Path) -> list[Path]:
    """The file itself, or the case files anywhere under a folder."""
    if not path.is_dir():
        return [path]
    found = [
        Path(folder, name)
        for folder, _, names in os.walk(path)
        for name in names
        if name.lower().endswith((".yaml", ".yml")) and name[0] != "." and name not in NOT_CASES
    ]
    if not found:
        raise InputError(f"{path}: the folder holds no .yaml case files")
    return sorted(found)


@dataclass(frozen=True)
class Selection:
    """The cases of a run, and the revision that they run under."""

    cases: list[Case]
    revision: str
    other_revision: int  # How many were left out because they are for the other revision.

    @property
    def fork_notes(self) -> list[str]:
        return fork_notes(case.kind for case in self.cases if case.fork)

    @property
    def own_files(self) -> tuple[str, ...]:
        """The user's case files among those of the selection."""
        paths = dict.fromkeys(case.path for case in self.cases)
        return tuple(str(path) for path in paths if path and not _bundled_home(path))


def select(
    paths: Sequence[str | Path] = (),
    layers: Sequence[str] = (),
    text: str = "",
    revision: str | None = None,
    forks: Sequence[str | Path] = (),
) -> Selection:
    """The cases in `paths`, or the bundled ones, that are of `layers` and whose ids contain `text`.

    A text that is a whole id selects that case alone. Without a revision it is 1.0, unless all the
    selected cases are for master or of its layers. The bundled cases are BVLC's, and those of `forks`; a layer type or
    an id can bring another fork's.
    """
    if revision is not None and revision not in REVISIONS:
        raise InputError(f"unknown revision {revision!r}{suggestion(revision, REVISIONS)}")
    named = load_forks(forks)
    for layer in layers:
        _check_type(layer, named)
    files = _user_files(paths) if paths else _bundled_files(layers, named, text)
    # A user's file is checked whole. Of the bundled ones, only what will run is built.
    if paths:
        found = _unique(case for file in files for case in read_cases(file, forks=named))
    elif text:
        found = _unique(case for file in files for case in read_cases(file, lambda case_id: text in case_id))
    else:
        found = _unique(case for file in files for case in _bundled_file(file))
    cases = [case for case in found.values() if text in case.id and (not layers or case.type in layers)]
    cases = [case for case in cases if case.id == text] or cases
    if not cases:
        ids = found or [case.id for file in _bundled_files(layers, named, "") for case in read_cases(file)]
        raise _nothing_selected(paths, layers, text, ids)
    revision = revision or _default_revision(cases, layers)
    kept = [case for case in cases if case.revision in (None, revision)]
    if not kept:
        raise cases[0].error(f"no case matches the revision {revision}: all are for {cases[0].revision}")
    return Selection(kept, revision, len(cases) - len(kept))


def _nothing_selected(paths: Sequence[str | Path], layers: Sequence[str], text: str, ids: Iterable[str]) -> InputError:
    source = ", ".join(map(str, paths)) or "the bundled cases"
    asked = [f"the layer {' or '.join(layers)}"] if layers else []
    hint = ""
    if text:
        asked.append(f"{text!r} in its id")
        hint = suggestion(text, {case_id.partition("[")[0] for case_id in ids})
    return InputError(f"{source}: no case matches the selection: none has {' and '.join(asked)}{hint}")


def _default_revision(cases: list[Case], layers: Sequence[str]) -> str:
    for_master = [case for case in cases if case.revision == "master" or case.kind.master_only]
    if len(for_master) == len(cases) and any(case.revision == "master" for case in cases):
        return "master"
    for layer in layers:
        if any(c.type == layer and c.kind.master_only and c.revision == "master" for c in cases):
            raise InputError(f"{layer} exists only in the revision master; add --revision master")
    return "1.0"


def _check_type(layer: str, forks: Sequence[Fork]) -> None:
    try:
        if not bvlc_class(layer):
            readings(layer, forks)
    except Unsupported as error:
        raise InputError(str(error)) from None


def selected_kinds(layers: Sequence[str], forks: Sequence[Fork]) -> list[Kind]:
    """The layers that `--layer` and `--fork` stand for. A fork's version of a BVLC layer comes beside BVLC's."""
    names = layers or [*case_types(), *(name for fork in forks for name in _types_in(fork))]
    kinds = []
    try:
        for name in names:
            if bvlc_class(name):
                kinds.append(definition_class(name))
            kinds.append(definition_class(name, forks))
    except Unsupported as error:
        raise InputError(str(error)) from None
    return list(dict.fromkeys(kinds))


def _types_in(fork: Fork) -> list[str]:
    """A fork's own layer types, and those of the fork that it is based on."""
    return [*(_types_in(load_fork(fork.based_on)) if fork.based_on else []), *fork.layers]


def _user_files(paths: Sequence[str | Path]) -> list[Path]:
    return list({file.resolve(): file for path in paths for file in case_files(Path(path))}.values())


def _bundled_files(layers: Sequence[str], forks: Sequence[Fork], text: str) -> list[Path]:
    """The files that can hold the selected cases. The part of a text before a slash ends a folder's name."""
    prefixes = [kind.prefix() for kind in selected_kinds(layers, forks)] if layers or forks else bvlc_prefixes()
    if "/" in text:
        ending = text.partition("/")[0]
        prefixes = [prefix for prefix in prefixes if prefix.endswith(ending)]
        if ending not in prefixes and not layers and ending in fork_folders():
            prefixes = [ending]
    return [file for prefix in prefixes for file in _files_of(prefix)]


def _unique(cases: Iterator[Case]) -> dict[str, Case]:
    found: dict[str, Case] = {}
    for case in cases:
        if (first := found.setdefault(case.id, case)) is not case:
            raise case.error(f"the id is repeated; it is also at {first.path}:{first.line}")
    return found
