"""Turns the names that `-b` takes into backends."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module, metadata
from pathlib import Path
from types import ModuleType
from typing import Any

from conformance.backends.backend import Backend
from conformance.backends.program import Program, split_command
from conformance.errors import InputError, RunsNoGraphs, Unavailable, describe, suggestion
from conformance.layer_modules import import_file
from conformance.layers.definition import Call, Kind, Outputs
from conformance.layers.mistake import Mistake
from conformance.layers.tolerance import PRECISIONS
from conformance.schema.blobs import Array


@dataclass(frozen=True)
class OnRuntime:
    """What `BACKEND@RUNTIME` says, for a backend that is given as a class or an instance."""

    backend: Backend | type[Backend]
    runtime: str

    @property
    def name(self) -> str:
        return f"{self.backend.name}@{self.runtime}"


Spec = str | Backend | type[Backend] | OnRuntime

GROUP = "conformance.backends"
RUNTIMES = "conformance.runtimes"
DEFAULTS = ("numpy", "torch", "torch-cuda", "onnx")
_EXTRAS = {
    "torch": "torch",
    "onnx": "onnx",
    "onnxruntime": "onnx",
    "cv2": "opencv",
    "openvino": "openvino",
    "onnxscript": "all",
}
# A runtime's name holds no dot and no slash, so an @ in the path of a file does not start one.
_ENDS_IN_RUNTIME = re.compile(r"(.+)@([\w-]+(?::[^@]*)?)")
_RUNTIME_IN_FILE = re.compile(r"(.+?\.py):(\w+)(?::(.*))?")  # The path, the class and any option.


@cache
def registered() -> dict[str, metadata.EntryPoint]:
    return {entry.name: entry for entry in metadata.entry_points(group=GROUP)}


def runtime_names() -> list[str]:
    return sorted(metadata.entry_points(group=RUNTIMES).names)


def split_runtime(spec: Spec) -> tuple[Any, str | None]:
    """The backend and any runtime: `onnx@openvino` gives `("onnx", "openvino")`, and `onnx` gives `("onnx", None)`."""
    if isinstance(spec, OnRuntime):
        return spec.backend, spec.runtime
    if not isinstance(spec, str) or spec.startswith("exec:"):
        return spec, None
    for at in re.finditer("@", spec):  # A runtime's file follows a whole backend, and any other @ is part of a path.
        backend, runtime = spec[: at.start()], spec[at.end() :]
        if _RUNTIME_IN_FILE.fullmatch(runtime) and (backend in registered() or re.search(r".:\w+$", backend)):
            return backend, runtime
    if found := _ENDS_IN_RUNTIME.fullmatch(spec):
        return found[1], found[2]
    return spec, None


def _runtime_in_file(runtime: str) -> re.Match[str] | None:
    """The parts of `path/file.py:Name`. After a registered name, whatever follows the colon is an option."""
    return None if runtime.partition(":")[0] in runtime_names() else _RUNTIME_IN_FILE.fullmatch(runtime)


def check_runtime(runtime: str) -> None:
    """Refuse all but a registered `NAME` and `path/file.py:Name`, each with any `:OPTION`. It imports nothing."""
    name = runtime.partition(":")[0]
    if in_file := _runtime_in_file(runtime):
        if not Path(in_file[1]).is_file():
            raise InputError(f"the runtime's file {in_file[1]} does not exist")
    elif name not in runtime_names():
        hint = f"; write {name}:ClassName" if name.endswith(".py") else suggestion(name, runtime_names())
        raise InputError(f"unknown runtime {name!r}{hint}")


def find_runtime(runtime: str) -> tuple[Any, str | None]:
    """The class that a runtime's spelling names, and its option if it has one."""
    check_runtime(runtime)
    in_file = _runtime_in_file(runtime)
    if in_file is None:
        name, colon, option = runtime.partition(":")
        return load_entry_point(RUNTIMES, name), option if colon else None
    try:
        return _find_global(in_file[1], in_file[2]), in_file[3]
    except (Exception, SystemExit) as error:
        raise Unavailable(describe(error)) from error


def check_name(spec: str) -> None:
    """Refuse what cannot be a backend, without importing anything."""
    spec, runtime = split_runtime(spec)
    if runtime:
        check_runtime(runtime)
    if ":" not in spec and spec not in registered():
        hint = suggestion(spec, registered()) if not spec.endswith(".py") else f"; write {spec}:ClassName"
        raise InputError(f"unknown backend {spec!r}{hint}")


def load_backend(spec: Spec, timeout: float = 60.0) -> Backend:
    """An entry point's name, `package.module:Name`, `path/file.py:Name` or `exec:COMMAND` as a backend.

    `Name` is a backend class or instance, and `timeout` is how long a command may take to start. Whatever goes
    wrong is raised as `Unavailable`, with its cause. All but a command may end in `@RUNTIME`, which raises
    `RunsNoGraphs` if the backend has no use for a runtime.
    """
    if isinstance(spec, str):
        check_name(spec)
    spec, runtime = split_runtime(spec)
    try:
        found = _find(spec, timeout) if isinstance(spec, str) else spec
        backend = found() if isinstance(found, type) else found
        if runtime and isinstance(backend, Backend):
            backend = backend.on_runtime(runtime)
    except RunsNoGraphs:
        raise
    except ModuleNotFoundError as error:
        raise _not_installed(error) from error
    except (Exception, SystemExit) as error:
        raise Unavailable(describe(error)) from error
    if not isinstance(backend, Backend):
        raise Unavailable(f"{spec} is a {type(backend).__name__}, not a conformance.Backend")
    if str(backend.precision) not in PRECISIONS:
        raise Unavailable(f"unknown precision {backend.precision!r}{suggestion(backend.precision, PRECISIONS)}")
    return backend


@cache
def load_entry_point(group: str, name: str) -> Any:
    """What a package has registered under a name. The harness reaches runtimes and frameworks only this way."""
    entries = metadata.entry_points(group=group)
    if name not in entries.names:
        raise Unavailable(f"nothing is registered as {name!r} in {group}{suggestion(name, entries.names)}")
    try:
        return entries[name].load()
    except ModuleNotFoundError as error:
        raise _not_installed(error) from error


def _not_installed(error: ModuleNotFoundError) -> Unavailable:
    extra = _EXTRAS.get(error.name or "")
    return Unavailable(describe(error) + (f"; install caffe-conformance with the extra [{extra}]" if extra else ""))


def source_files(spec: str) -> list[Path]:
    """The user's files that a backend's name points to, so that no command writes over them."""
    if spec.startswith("exec:"):
        return [Path(word) for word in split_command(spec.removeprefix("exec:"))]
    backend, runtime = split_runtime(spec)
    where = backend.rpartition(":")[0]
    files = [Path(where if where.endswith(".py") else f"{where.replace('.', '/')}.py")]
    if runtime and (in_file := _runtime_in_file(runtime)):
        files.append(Path(in_file[1]))
    return files


def spelled(spec: Spec) -> str:
    """What to give `-b` for a backend: the global that holds it, or else its class, and any runtime."""
    if isinstance(spec, str):
        return spec
    backend, runtime = split_runtime(spec)
    runtime = runtime or backend.runtime_name
    return f"{_home_of(backend)}@{runtime}" if runtime else _home_of(backend)


def _home_of(spec: Backend | type[Backend]) -> str:
    """`MODULE:NAME` of the global that holds a backend beside its functions or its class, or else of that class."""
    kind = spec if isinstance(spec, type) else type(spec)
    for defined in (*getattr(spec, "functions", {}).values(), kind):
        module = sys.modules.get(defined.__module__)
        names = [name for name, value in vars(module).items() if value is spec] if module else []
        if module and names:
            return f"{_name_or_file(module)}:{names[0]}"
    module = sys.modules.get(kind.__module__)
    return f"{_name_or_file(module) if module else kind.__module__}:{kind.__name__}"


def _name_or_file(module: ModuleType) -> str:
    """A module outside any package goes by its file, since it may not be on the path."""
    file = getattr(module, "__file__", None)
    return file if file and not module.__package__ else module.__name__


def _find(spec: str, timeout: float) -> Any:
    if spec in registered():
        return registered()[spec].load()
    if spec.startswith("exec:"):
        return Program(split_command(spec.removeprefix("exec:")), timeout=timeout)
    where, _, name = spec.rpartition(":")
    return _find_global(where, name)


def _find_global(where: str, name: str) -> Any:
    """A global of a module, or of a file whose name ends in `.py`."""
    if not where.endswith(".py") and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    module = import_file(Path(where).resolve()) if where.endswith(".py") else import_module(where)
    if not hasattr(module, name):
        public = [key for key in vars(module) if not key.startswith("_")]
        raise Unavailable(f"{where} has no {name!r}{suggestion(name, public)}")
    return getattr(module, name)


@cache
def _mistake_sources() -> list[Callable[[Kind], list[Mistake]]]:
    return [source.load() for source in metadata.entry_points(group="conformance.mistakes")]


def known_mistakes(kind: Kind) -> list[Mistake]:
    """What every installed package knows of the ways to get a layer wrong."""
    return [mistake for source in _mistake_sources() for mistake in source(kind)]


@cache
def _golden() -> Backend:
    return load_backend("numpy")


def golden(call: Call) -> Outputs:
    """The NumPy golden's answer."""
    return _golden().run(call)


def golden_like(call: Call, theirs: Sequence[Array], slack: float) -> Sequence[Array]:
    """For a layer that `makes_choices`, the golden's tops with each choice that rounding decides made as in `theirs`.

    `slack` is the relative error that the bottoms may have.
    """
    tops: Sequence[Array] = _golden().run_like(call, theirs, slack)  # type: ignore[attr-defined]
    return tops


def golden_module(name: str) -> Any:
    """The golden's module for a layer, such as `solver` with its `update`, or `filler` with its `fill`."""
    return _golden().module(name)  # type: ignore[attr-defined]
