"""Checks ports of Caffe layers and models against the original Caffe.

The names are imported on first use, so that the command line and the pytest plug-in start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from conformance.backends.backend import Backend as Backend
    from conformance.backends.functions import ArrayPort as ArrayPort
    from conformance.backends.program import Program as Program
    from conformance.errors import InputError as InputError
    from conformance.errors import Rejected as Rejected
    from conformance.errors import Unavailable as Unavailable
    from conformance.errors import Undefined as Undefined
    from conformance.errors import Unsupported as Unsupported
    from conformance.layers.custom import CustomLayers as CustomLayers
    from conformance.layers.definition import Call as Call
    from conformance.layers.definition import Outputs as Outputs
    from conformance.layers.fork import Fork as Fork
    from conformance.layers.lookup import define as define
    from conformance.running.runner import run as run

_HOMES = {
    "backends.backend": ("Backend",),
    "backends.functions": ("ArrayPort",),
    "backends.program": ("Program",),
    "errors": ("InputError", "Rejected", "Unavailable", "Undefined", "Unsupported"),
    "layers.custom": ("CustomLayers",),
    "layers.definition": ("Call", "Outputs"),
    "layers.fork": ("Fork",),
    "layers.lookup": ("define",),
    "running.runner": ("run",),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"conformance.{module}"), name)
    raise AttributeError(f"module 'conformance' has no attribute {name!r}")
