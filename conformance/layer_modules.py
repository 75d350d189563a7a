"""Finds the module for a layer type in a package that keeps one file per layer, and imports users' files."""

import os
import sys
from functools import cache
from importlib import import_module, util
from pathlib import Path
from types import ModuleType


def squash(name: str) -> str:
    """What a layer type and its file name share: SoftmaxWithLoss and softmax_with_loss give the same."""
    return name.replace("_", "").lower()


@cache
def module_names(package: str) -> dict[str, str]:
    """The package's modules under their squashed names. A leading underscore marks shared code."""
    files = sorted(os.listdir(import_module(package).__path__[0]))
    return {squash(file[:-3]): file[:-3] for file in files if file.endswith(".py") and file[0] != "_"}


@cache
def layer_module(package: str, layer_type: str) -> ModuleType | None:
    """Import the module for one layer type and no other."""
    name = module_names(package).get(squash(layer_type))
    return import_module(f"{package}.{name}") if name else None


@cache
def import_file(path: Path) -> ModuleType:
    """Run a Python file that the user has named, once."""
    name = f"conformance_port_{len(sys.modules)}"
    spec = util.spec_from_file_location(name, path)
    assert spec and spec.loader
    sys.path.append(str(path.parent))  # So that the file finds its neighbours, as a script does.
    module = sys.modules[name] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
