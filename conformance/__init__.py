"""Checks ports of Caffe layers and models against the original Caffe.

The names are imported on first use, so that the command line and the pytest plug-in start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from conformance.backend import Backend as Backend
    from conformance.backend import Call as Call
    from conformance.backend import Outputs as Outputs
    from conformance.errors import InputError as InputError
    from conformance.errors import Rejected as Rejected
    from conformance.errors import Unavailable as Unavailable
    from conformance.errors import Undefined as Undefined
    from conformance.errors import Unsupported as Unsupported
    from conformance.layers import define as define
    from conformance.ports import ArrayPort as ArrayPort
    from conformance.protocol import Program as Program
    from conformance.runner import run as run

_HOMES = {
    "backend": ("Backend", "Call", "Outputs"),
    "errors": ("InputError", "Rejected", "Unavailable", "Undefined", "Unsupported"),
    "layers": ("define",),
    "ports": ("ArrayPort",),
    "protocol": ("Program",),
    "runner": ("run",),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"conformance.{module}"), name)
    raise AttributeError(f"module 'conformance' has no attribute {name!r}")
