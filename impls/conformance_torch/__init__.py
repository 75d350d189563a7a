"""Caffe-exact layers for PyTorch, on any device and in the input's dtype.

Each layer is a function named as its file in `layers/` is, such as `softmax_with_loss`. `Layer` is a
module built from a layer's parameters, and `TorchPort` puts your own functions under test.
"""

from importlib import import_module
from typing import Any

from conformance.layer_modules import module_names
from conformance_torch.module import Layer
from conformance_torch.port import TorchPort

_FUNCTIONS = list(module_names("conformance_torch.layers").values())
__all__ = ["Layer", "TorchPort"]
__all__ += _FUNCTIONS


def __getattr__(name: str) -> Any:
    if name not in _FUNCTIONS:
        raise AttributeError(f"module 'conformance_torch' has no attribute {name!r}")
    return getattr(import_module(f"conformance_torch.layers.{name}"), name)


def __dir__() -> list[str]:
    return __all__
