"""A fork of Caffe: the layers that it adds to BVLC's or changes, and where their parts are."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module, metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from conformance.errors import InputError, describe, suggestion
from conformance.layer_modules import import_file
from conformance.schema import BVLC, Message, Schema

if TYPE_CHECKING:
    from conformance.layers.definition import Kind

GROUP = "conformance.forks"
_loaded_files: dict[str, Fork] = {}


@dataclass(eq=False)
class Fork:
    """A package with a `fields.txt` and one folder for each layer. docs/forks.md lists what a folder holds.

    `layers` gives the folder of each layer type, whose name also starts the ids of its rules and cases. `based_on`
    names the fork whose fields this one inherits.

    `reread` is for a fork that reads a valid BVLC net in its own way. It takes the net's layers, and returns the same
    ones, changed so that BVLC Caffe would compute what the fork does.
    """

    package: str = ""
    repository: str = ""  # OWNER/NAME on GitHub.
    commit: str = ""
    layers: Mapping[str, str] = field(default_factory=dict)
    based_on: str | None = None
    reread: Callable[[Sequence[Message]], list[Message]] | None = None
    name: str = field(default="", init=False)  # That of its entry point, or the path of its file.

    @property
    def folder(self) -> Path | None:
        return Path(import_module(self.package).__path__[0])

    @cached_property
    def schema(self) -> Schema:
        return Schema(self.name, self.fields(), load_fork(self.based_on).schema if self.based_on else BVLC)

    def fields(self) -> str:
        """What the fork adds to the schema, in the notation of conformance/schema/fields.txt."""
        assert self.folder
        path = self.folder / "fields.txt"
        return path.read_text(encoding="utf-8") if path.exists() else ""

    def definition_class(self, layer_type: str) -> Kind:
        """The class is named as the type, or as a Python layer's class."""
        kind: Kind = getattr(self.part(layer_type, "definition"), layer_type.rpartition(".")[2])
        return kind

    def part(self, layer_type: str, name: str) -> Any:
        """One module of a layer's folder, such as `golden`, or None if there is no such file."""
        module = f"{self.package}.{self.layers[layer_type]}.{name}"
        try:
            return import_module(module)
        except ModuleNotFoundError as error:
            if error.name != module:
                raise
            return None

    def describe(self) -> str:
        """Whose word the layers' answers rest on."""
        return f"as in the fork {self.name} ({self.repository}, {self.commit[:7]})"


@cache
def _entry_points() -> dict[str, metadata.EntryPoint]:
    return {entry.name: entry for entry in sorted(metadata.entry_points(group=GROUP), key=lambda entry: entry.name)}


@cache
def _load_installed(name: str) -> Fork:
    if name not in _entry_points():
        hint = suggestion(name, _entry_points()) or "; see `conformance list forks`"
        raise InputError(f"unknown fork {name!r}{hint}")
    try:
        fork = _entry_points()[name].load()
    except Exception as error:
        raise InputError(f"the fork {name} is installed but does not load: {describe(error)}") from error
    if not isinstance(fork, Fork):
        raise InputError(f"the fork {name} is a {type(fork).__name__}, not a conformance.Fork or CustomLayers")
    fork.name = name
    return fork


def _load_file(given: str) -> Fork:
    path = Path(given).resolve()
    if str(path) not in _loaded_files:
        if not path.is_file():
            raise InputError(f"{given}: there is no such file of layers")
        try:
            found = {value for value in vars(import_file(path)).values() if isinstance(value, Fork)}
        except (Exception, SystemExit) as error:
            raise InputError(f"{given}: it does not load: {describe(error)}") from error
        if len(found) != 1:
            raise InputError(f"{given}: it must hold one conformance.CustomLayers(), and holds {len(found)}")
        fork = _loaded_files[str(path)] = found.pop()
        fork.name = str(path)
    return _loaded_files[str(path)]


def is_file(name: str) -> bool:
    """Whether a fork's name is the path of a user's file."""
    return name.endswith(".py")


def load_fork(name: str | Path) -> Fork:
    """An installed fork, or the layers in a Python file. Only a user's own argument may name a file."""
    if not isinstance(name, str | Path):
        raise InputError(f"a fork is given by its name or the path of its file, and not as a {type(name).__name__}")
    return _load_file(str(name)) if is_file(str(name)) else _load_installed(str(name))


def load_forks(names: Sequence[str | Path] | str | Path) -> tuple[Fork, ...]:
    return tuple(dict.fromkeys(map(load_fork, [names] if isinstance(names, str | Path | Fork) else names)))


def installed_forks() -> list[Fork]:
    return [_load_installed(name) for name in _entry_points()]


def loaded_files() -> list[Fork]:
    """The files of layers that this process has loaded, which a worker must load too."""
    return list(_loaded_files.values())


def schema_of(name: str | None) -> Schema:
    """The schema of the fork of this name, or BVLC's for None."""
    return load_fork(name).schema if name else BVLC
