"""Functions that return ONNX models as a backend."""

import os
from typing import Any

import onnx

from conformance import ArrayPort, Call, Outputs
from conformance.schema.blobs import Array
from conformance_onnx.session import VERSIONS, run_model


class OnnxPort(ArrayPort):
    """Register `function(call)` per layer type; it returns an `onnx.ModelProto`, its bytes or its path.

    Graph inputs named `top_diff_0`, `top_diff_1`, ... are fed the top diffs, those named `bottom_N` or
    `blob_N` that tensor, and the others the bottoms and then the blobs, in order. Each is cast to the
    input's declared type. Outputs named `bottom_diff_N`, `blob_diff_N` and `updated_blob_N` are those
    tensors, and the others are the tops, in order.
    """

    def __init__(self, name: str | None = None, precision: str = "float32") -> None:
        super().__init__(name, precision)
        self.versions = VERSIONS

    def run(self, call: Call) -> Outputs:
        model = self.function(call)(call)
        if isinstance(model, bytes):
            model = onnx.load_from_string(model)
        elif isinstance(model, str | os.PathLike):
            model = onnx.load(model)
        return sort_outputs(call, run_model(model, _feeds(model, call)))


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
