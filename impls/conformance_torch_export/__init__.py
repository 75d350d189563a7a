"""A Torch port as an ONNX runtime computes it after `torch.onnx.export`. Forward only."""

import logging
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cache, partial
from importlib import metadata
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor, nn

from conformance import Call, Outputs, Unavailable
from conformance.backends.functions import as_list
from conformance_onnx.port import OnnxPort
from conformance_torch import TorchPort
from conformance_torch.backend import TorchBackend


@cache
def _shared_registry() -> AbstractContextManager[Any]:
    """Within this, exports share one table of operator translations. Building it is half of a small export's time."""
    try:
        from torch.onnx._internal.exporter._registration import ONNXRegistry

        return patch.object(ONNXRegistry, "from_torchlib", staticmethod(cache(ONNXRegistry.from_torchlib)))
    except (ImportError, AttributeError):  # It is private to Torch, and exporting works without it.
        return nullcontext()


class _Module(nn.Module):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__()
        self.function = function

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        return tuple(as_list(self.function(*tensors)))


class TorchExport(OnnxPort):
    """Exports the functions of `port`, which is the `torch` backend unless given or set by a subclass.

    The bottoms and blobs are inputs of the graph, so a port that reads their values in Python fails to export.
    """

    name = "torch-export"
    port: TorchPort = TorchBackend()

    def __init__(self, port: TorchPort | None = None, name: str | None = None, runtime: str | None = None) -> None:
        super().__init__(name, runtime=runtime)
        self.port = port or self.port
        try:
            self.versions = {**self.port.versions, "onnxscript": metadata.version("onnxscript"), **self.versions}
        except metadata.PackageNotFoundError:
            raise Unavailable("torch.onnx.export needs onnxscript; install caffe-conformance[all]") from None

    def run(self, call: Call) -> Outputs:
        call = replace(call, top_diffs=None)
        eager = self.port.run(call)  # What the port refuses is refused here too, without the cost of an export.
        if not eager.tops:
            return eager
        arrays = [*call.bottoms, *call.blobs]
        names = [f"input_{i}" for i in range(len(arrays))]
        module = _Module(partial(self.port.function(call), call)).eval()
        logging.getLogger("torch.onnx").setLevel(logging.ERROR)
        with warnings.catch_warnings(action="ignore"), torch.no_grad(), _shared_registry():
            tensors = tuple(map(torch.from_numpy, arrays))
            program: Any = torch.onnx.export(module, tensors, input_names=names, dynamo=True, verbose=False)
        model = program.model_proto
        used = {entry.name for entry in model.graph.input}
        values = self.run_graph(model, {name: array for name, array in zip(names, arrays) if name in used})
        return self.port.forward_outputs(call, list(values.values()))
