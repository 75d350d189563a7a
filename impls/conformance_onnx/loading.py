"""Brings anybody's graph into a form that can be traced, and reads its precision."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import onnx.inliner
from onnx import TensorProto, numpy_helper, version_converter

from conformance.errors import CannotRun
from conformance.layers.tolerance import PRECISIONS, Precision

_OLDEST_OPSET = 7  # That ONNX Runtime runs.
_NARROW = {TensorProto.BFLOAT16: "bfloat16", TensorProto.FLOAT16: "float16"}


def load_model(data: bytes, folder: Path | None) -> tuple[onnx.ModelProto, Precision, list[str]]:
    """The graph with its functions written out, the narrowest format that it computes in, and notes on changes."""
    notes = []
    try:
        model = onnx.load_from_string(data)
        opset = min((entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx")), default=None)
        if opset is not None and opset < _OLDEST_OPSET:
            notes.append(f"ONNX Runtime does not run opset {opset}, so the graph was converted to opset 8 first.")
            model = version_converter.convert_version(model, 8)
        if folder:
            onnx.load_external_data_for_model(model, str(folder))
        if model.functions:
            model = onnx.inliner.inline_local_functions(model, convert_version=True)
        precision = _precision(model.graph)
        if precision.name == "bfloat16":
            notes.append("ONNX Runtime lacks bfloat16 on the CPU, so the graph ran in float32 with its own weights.")
            _widen_bfloat16(model.graph)
    except MemoryError:
        raise
    except Exception as error:
        raise CannotRun(f"the graph does not load: {error}") from None
    if not model.graph.output:
        raise CannotRun("the graph does not load: the file holds no graph with outputs")
    return model, precision, notes


def stored_tensors(graph: onnx.GraphProto) -> Iterator[tuple[str, TensorProto]]:
    """The initializers and the values of Constant nodes, by name."""
    yield from ((tensor.name, tensor) for tensor in graph.initializer)
    for node in graph.node:
        if node.op_type == "Constant":
            yield from ((node.output[0], each.t) for each in node.attribute if each.name == "value")


def _casts(graph: onnx.GraphProto) -> Iterator[onnx.AttributeProto]:
    return (each for node in graph.node if node.op_type == "Cast" for each in node.attribute if each.name == "to")


def _precision(graph: onnx.GraphProto) -> Precision:
    """The type of an input alone says nothing, since the graph may cast it at once."""
    types = {tensor.data_type for _, tensor in stored_tensors(graph)} | {cast.i for cast in _casts(graph)}
    types |= {output.type.tensor_type.elem_type for output in graph.output}
    return PRECISIONS[next((name for kind, name in _NARROW.items() if kind in types), "float32")]


def _widen_bfloat16(graph: onnx.GraphProto) -> None:
    for _, tensor in stored_tensors(graph):
        if tensor.data_type == TensorProto.BFLOAT16:
            bits = np.frombuffer(tensor.raw_data, "<u2") if tensor.raw_data else np.array(tensor.int32_data)
            values = (bits.astype("<u4") << 16).view("<f4").reshape(tensor.dims)
            tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
    for cast in _casts(graph):
        if cast.i == TensorProto.BFLOAT16:
            cast.i = TensorProto.FLOAT
    for entry in (*graph.input, *graph.output, *graph.value_info):
        if entry.type.tensor_type.elem_type == TensorProto.BFLOAT16:
            entry.type.tensor_type.elem_type = TensorProto.FLOAT
