"""Functions that return ONNX models as a backend."""

import copy
import os
from collections.abc import Mapping
from typing import Any, Self

import onnx

from conformance import ArrayPort, Call, Outputs
from conformance.schema.blobs import Array
from conformance_onnx.runtimes import Runtime, load_runtime
from conformance_onnx.runtimes.onnxruntime import OnnxRuntime


class OnnxPort(ArrayPort):
    """Register `function(call)` per layer type; it returns an `onnx.ModelProto`, its bytes or its path.

    Graph inputs named `top_diff_0`, `top_diff_1`, ... are fed the top diffs, those named `bottom_N` or
    `blob_N` that tensor, and the others the bottoms and then the blobs, in order. Each is cast to the
    input's declared type. Outputs named `bottom_diff_N`, `blob_diff_N` and `updated_blob_N` are those
    tensors, and the others are the tops, in order.

    `runtime` names what runs the graphs, as `--runtime` does. The default is ONNX Runtime on the CPU.
    """

    def __init__(self, name: str | None = None, precision: str = "float32", runtime: str | None = None) -> None:
        super().__init__(name, precision)
        self.runtime: Runtime = OnnxRuntime()
        self.versions = {"onnx": onnx.__version__, **self.runtime.versions}
        if runtime is not None:
            self._change_runtime(runtime)

    def on_runtime(self, runtime: str) -> Self:
        port = copy.copy(self)
        port._change_runtime(runtime)
        return port

    def _change_runtime(self, name: str) -> None:
        own_versions = {key: version for key, version in self.versions.items() if key not in self.runtime.versions}
        self.runtime, self.runtime_name = load_runtime(name), name
        self.versions = {**own_versions, **self.runtime.versions}
        self.device = self.runtime.device

    def run(self, call: Call) -> Outputs:
        model = self.function(call)(call)
        if isinstance(model, bytes):
            model = onnx.load_from_string(model)
        elif isinstance(model, str | os.PathLike):
            model = onnx.load(model)
        return sort_outputs(call, self.run_graph(model, _feeds(model, call)))

    def run_graph(self, model: onnx.ModelProto, feeds: Mapping[str, Array]) -> dict[str, Array]:
        """The outputs by name, in the graph's order. No runtime is asked to load a graph without any."""
        names = [output.name for output in model.graph.output]
        return dict(zip(names, self.runtime.run(model, feeds), strict=True)) if names else {}


def named_inputs(call: Call) -> dict[str, Array]:
    groups = {"bottom": call.bottoms, "blob": call.blobs, "top_diff": call.top_diffs or ()}
    return {f"{prefix}_{i}": values for prefix, group in groups.items() for i, values in enumerate(group)}


def sort_outputs(call: Call, values: dict[str, Array]) -> Outputs:
    def take(prefix: str, count: int) -> Any:
        found = [values.pop(f"{prefix}_{i}", None) for i in range(count)]
        return found if any(value is not None for value in found) else None

    bottom_diffs, blob_diffs = take("bottom_diff", len(call.bottoms)), take("blob_diff", len(call.blobs))
    blobs = take("updated_blob", len(call.blobs))
    return Outputs(list(values.values()), bottom_diffs, blob_diffs, blobs)


def _feeds(model: onnx.ModelProto, call: Call) -> dict[str, Array]:
    named = named_inputs(call)
    constants = {tensor.name for tensor in model.graph.initializer}
    inputs = [entry for entry in model.graph.input if entry.name not in constants]
    taken = {entry.name for entry in inputs}
    in_order = (values for name, values in named.items() if name not in taken and not name.startswith("top"))
    feeds = {}
    for entry in inputs:
        values = named[entry.name] if entry.name in named else next(in_order, None)
        if values is None:
            raise ValueError(f"the call has nothing to feed the graph's input {entry.name!r}")
        dtype = onnx.helper.tensor_dtype_to_np_dtype(entry.type.tensor_type.elem_type)
        feeds[entry.name] = values.astype(dtype, copy=False)
    return feeds
