"""Runs anybody's graph as it is written, and keeps every tensor between its inputs and its outputs."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import version_converter

from conformance.errors import CannotRun
from conformance.model.locate.trace import Trace
from conformance.model.verify.graph import DeclaredShape
from conformance.schema.blobs import Array
from conformance_onnx.graph import FLOAT
from conformance_onnx.session import VERSIONS, Session

_SMALL = 1 << 16  # Values in a bias and the like, whose faults can be too faint to show in a tensor.
_OLDEST_OPSET = 7  # That ONNX Runtime runs.


def reads(node: onnx.NodeProto) -> Iterator[str]:
    """The names that a node reads, also from within its branches and loops."""
    yield from node.input
    for attribute in node.attribute:
        for body in (attribute.g, *attribute.graphs):
            yield from (name for inner in body.node for name in reads(inner))


def feeding(nodes: Sequence[onnx.NodeProto], names: Sequence[str]) -> list[onnx.NodeProto]:
    """The nodes that some tensors depend on, each after those that it reads from."""
    makers = {name: index for index, node in enumerate(nodes) for name in node.output if name}
    opened: set[int] = set()
    done: dict[int, None] = {}
    stack = sorted((makers[name] for name in names if name in makers), reverse=True)
    while stack:
        if stack[-1] in opened:
            done.setdefault(stack.pop())
        else:
            opened.add(stack[-1])
            stack += sorted({makers[name] for name in reads(nodes[stack[-1]]) if name in makers} - opened, reverse=True)
    return [nodes[index] for index in done]


class TracedGraph:
    """If the graph does not run, `failure` says why, and traces come from the longest start of it that does."""

    def __init__(self, data: bytes, timeout: float, folder: Path | None = None) -> None:
        self.timeout, self.versions = timeout, VERSIONS
        self.notes: list[str] = []
        self.failure: str | None = None
        try:
            self._model = self._upgraded(onnx.load_from_string(data))
            if folder:
                onnx.load_external_data_for_model(self._model, str(folder))
            floats = (tensor for tensor in self._model.graph.initializer if tensor.data_type == FLOAT)
            self._weights = [
                onnx.numpy_helper.to_array(tensor) for tensor in floats if math.prod(tensor.dims) <= _SMALL
            ]
        except MemoryError:
            raise
        except Exception as error:
            raise CannotRun(f"the graph does not load: {error}") from None
        graph = self._model.graph
        self.outputs = [entry.name for entry in graph.output]
        if not self.outputs:
            raise CannotRun("the graph does not load: the file holds no graph with outputs")
        constants = {tensor.name for tensor in graph.initializer}
        self._types = {entry.name: entry.type.tensor_type for entry in graph.input if entry.name not in constants}
        self.inputs = {name: _dims(kind) for name, kind in self._types.items()}
        if odd := [name for name, kind in self._types.items() if not kind.elem_type]:
            raise CannotRun(f"the graph's input {odd[0]!r} is not a tensor")
        as_dtype = onnx.helper.tensor_dtype_to_np_dtype
        self.input_types = {name: as_dtype(kind.elem_type) for name, kind in self._types.items()}
        self._nodes = feeding(graph.node, self.outputs)
        self.ends_in_softmax = any(node.op_type == "Softmax" for node in self._nodes[-4:])
        # One bit for each tensor that depends on an input, and for each such tensor the bits of its ancestors.
        self._bits = {name: 1 << index for index, name in enumerate(self.inputs)}
        self._ancestors = dict.fromkeys(self.inputs, 0)
        for node in self._nodes:
            ancestors = 0
            for name in self._bits.keys() & reads(node):
                ancestors |= self._bits[name] | self._ancestors[name]
            for name in node.output:
                if name and (ancestors or name in self.outputs):
                    self._bits[name], self._ancestors[name] = 1 << len(self._bits), ancestors
        self._session: Session | None = None

    def _upgraded(self, model: onnx.ModelProto) -> onnx.ModelProto:
        opset = min((entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx")), default=None)
        if opset is None or opset >= _OLDEST_OPSET:
            return model
        self.notes.append(f"ONNX Runtime does not run opset {opset}, so the graph was converted to opset 8 first.")
        return version_converter.convert_version(model, 8)

    def trace(self, feeds: Mapping[str, Array], partly: bool) -> Trace:
        """Every tensor of one run. With `partly`, a graph that fails is run as far as it goes."""
        tensors = {name: np.asarray(values, order="C") for name, values in feeds.items()}
        try:
            self._session = self._session or Session(self._exposed(self._model, self._nodes))
            tensors |= self._run(self._session, feeds)
        except (MemoryError, TimeoutError):
            raise
        except Exception as error:
            failure = f"the graph does not load or run: {' '.join(str(error).split())[:1000]}"
            if not partly:
                raise CannotRun(failure) from None
            self.failure = self.failure or failure
            self._session = self._longest_start(feeds)
            tensors |= self._run(self._session, feeds)
        outputs = [name for name in self.outputs if name in tensors]
        ordered = {name: tensors[name] for name in (*self._bits, *outputs) if name in tensors}
        return Trace(ordered, outputs, self._follows, self._weights)

    def _follows(self, later: str, earlier: str) -> bool:
        return bool(self._ancestors.get(later, 0) & self._bits.get(earlier, 0))

    def _exposed(self, model: onnx.ModelProto, nodes: Sequence[onnx.NodeProto]) -> onnx.ModelProto:
        declared = {entry.name for entry in model.graph.output}
        for name in (name for node in nodes for name in node.output if name in self._bits and name not in declared):
            model.graph.output.add(name=name)
        return model

    def _run(self, session: Session, feeds: Mapping[str, Array]) -> dict[str, Array]:
        fed = {name: np.asarray(values, self.input_types[name], order="C") for name, values in feeds.items()}
        values = session.run_within(fed, self.timeout).items()
        return {name: value for name, value in values if isinstance(value, np.ndarray) and value.dtype.kind in "biuf"}

    def _longest_start(self, feeds: Mapping[str, Array]) -> Session:
        def start(count: int) -> Session | None:
            model = onnx.ModelProto()
            model.CopyFrom(self._model)
            for field in ("node", "output", "value_info"):
                model.graph.ClearField(field)
            model.graph.node.extend(self._nodes[:count])
            try:
                session = Session(self._exposed(model, self._nodes[:count]))
                self._run(session, feeds)
            except (MemoryError, TimeoutError):
                raise
            except Exception:
                return None
            return session

        counts = [count for count, node in enumerate(self._nodes, 1) if self._bits.keys() & node.output]
        running = bisect_left(counts, True, key=lambda count: start(count) is None)
        if not running or not (session := start(counts[running - 1])):
            raise CannotRun(self.failure)
        return session


def _dims(kind: Any) -> DeclaredShape | None:
    return (
        tuple(dim.dim_value if dim.dim_value > 0 else None for dim in kind.shape.dim)
        if kind.HasField("shape")
        else None
    )
