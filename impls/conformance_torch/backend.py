"""The `torch` and `torch-cuda` backends: the library's own layers under test."""

from collections.abc import Callable
from typing import Any

from conformance import Call
from conformance.layers.lookup import EXTRAS
from conformance_torch.layers import run_layer
from conformance_torch.port import TorchPort


class TorchBackend(TorchPort):
    name = "torch"
    extras = EXTRAS

    def function(self, call: Call) -> Callable[..., Any]:
        return lambda call, *tensors: run_layer(call.definition, *tensors)


class TorchCudaBackend(TorchBackend):
    name = "torch-cuda"

    def __init__(self) -> None:
        super().__init__(device="cuda")
