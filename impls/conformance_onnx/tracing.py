"""Runs anybody's graph as it is written, and keeps every tensor between its inputs and its outputs."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from conformance.errors import CannotRun
from conformance.model.locate.quantized import Quantized
from conformance.model.locate.trace import Trace
from conformance.model.verify.graph import DeclaredShape
from conformance.schema.blobs import Array
from conformance_onnx.dataflow import Ancestry, feeding, reads
from conformance_onnx.exposing import Exposer, Run
from conformance_onnx.loading import load_model, stored_tensors
from conformance_onnx.scales import Scales, is_quantized

_FLOATS = (TensorProto.FLOAT, TensorProto.FLOAT16)
_SMALL = 1 << 16  # Values in a bias and the like, whose faults can be too faint to show in a tensor.


class TracedGraph:
    """A graph for `verify`. One that does not run is traced as far as the longest start of it that does."""

    def __init__(self, data: bytes, timeout: float, folder: Path | None = None, runtime: str | None = None) -> None:
        self._model, self._precision, self.notes = load_model(data, folder)
        graph = self._model.graph
        self.outputs = [entry.name for entry in graph.output]
        self._stored = dict(stored_tensors(graph))
        self._types = {entry.name: entry.type.tensor_type for entry in graph.input if entry.name not in self._stored}
        self.inputs = {name: _dims(kind) for name, kind in self._types.items()}
        if odd := [name for name, kind in self._types.items() if not kind.elem_type]:
            raise CannotRun(f"the graph's input {odd[0]!r} is not a tensor")
        self.input_types = {name: helper.tensor_dtype_to_np_dtype(kind.elem_type) for name, kind in self._types.items()}
        self._nodes = feeding(graph.node, self.outputs)
        self._makers = {name: node for node in self._nodes for name in node.output if name}
        self.ends_in_softmax = any(node.op_type.endswith("Softmax") for node in self._nodes[-4:])
        self._ancestry = Ancestry(self._nodes, self.inputs, self.outputs)
        self._weights = self._small_weights()
        self._places = self._describe_places()
        self._scales = Scales(self._nodes, self._constant, self._ancestry.names) if is_quantized(self._nodes) else None
        self._exposer = Exposer(self._model, runtime, timeout)
        self.device, self.versions = self._exposer.device, self._exposer.versions
        self._run: Run | None = None
        self._run_with: dict[frozenset[str], Run] = {}  # By the given tensors, kept until the next ordinary run.
        self._failure: str | None = None
        self._stopped_on: list[str] = []

    def trace(self, feeds: Mapping[str, Array], partly: bool) -> Trace:
        """Every tensor of one run. With `partly`, a graph that fails is run as far as it goes."""
        fed, self._run_with = self._typed(feeds), {}
        try:
            self._run = self._run or self._exposer.load(self._nodes, self._shown(self._nodes))
            tensors = self._run(fed)
        except CannotRun as error:
            if not partly:
                raise
            self._failure = self._failure or str(error)
            self._run = self._longest_start(fed)
            tensors = self._run(fed)
        if not self._failure:
            tensors = self._exposer.as_deployed(self._nodes, fed, tensors, self.outputs)
        return self._as_trace(feeds, tensors)

    def trace_with(self, feeds: Mapping[str, Array], tensors: Mapping[str, Array]) -> Trace:
        """A run in which some tensors are given, and not computed."""
        given = frozenset(tensors)
        if given not in self._run_with:
            nodes = [node for node in self._nodes if given.isdisjoint(node.output)]
            self._run_with = {given: self._exposer.load(nodes, self._shown(nodes), tensors)}
        run = self._run_with[given]
        return self._as_trace(feeds, {**run({**self._typed(feeds), **tensors}), **tensors})

    def _typed(self, feeds: Mapping[str, Array]) -> dict[str, Array]:
        return {name: np.asarray(values, self.input_types[name], order="C") for name, values in feeds.items()}

    def _shown(self, nodes: Sequence[onnx.NodeProto]) -> list[str]:
        return [name for node in nodes for name in node.output if name in self._ancestry.names]

    def _as_trace(self, feeds: Mapping[str, Array], computed: Mapping[str, Array]) -> Trace:
        tensors = {name: np.asarray(values, order="C") for name, values in feeds.items()} | dict(computed)
        outputs = [name for name in self.outputs if name in tensors]
        ordered = {name: tensors[name] for name in (*self._ancestry.names, *outputs) if name in tensors}
        quantized: dict[str, Quantized] = {}
        if self._scales:
            ordered, quantized = self._scales.read(ordered, outputs)
        return Trace(
            ordered,
            outputs,
            self._ancestry.follows,
            self._weights,
            self._constants_of,
            self._places,
            self._precision,
            quantized,
            self._failure,
            self._stopped_on,
        )

    def _small_weights(self) -> list[Array]:
        """The stored floats that some node reads, as far as they are as small as a bias."""
        used = {name for node in self._nodes for name in reads(node)}
        weights = []
        for name, tensor in self._stored.items():
            if name in used and tensor.data_type in _FLOATS and math.prod(tensor.dims) <= _SMALL:
                try:
                    weights.append(numpy_helper.to_array(tensor).astype(np.float32, copy=False))
                except ValueError as error:
                    raise CannotRun(f"the graph does not load: {error}") from None
        return weights

    def _describe_places(self) -> dict[str, str]:
        """For each tensor, the node that makes it in words. A node that only quantises is looked through."""
        places: dict[str, str] = {}
        for name in self._ancestry.names:
            if node := self._makers.get(name):
                is_rounding = node.op_type in ("QuantizeLinear", "DequantizeLinear") and node.input[0] in places
                places[name] = places[node.input[0]] if is_rounding else _place(node, name)
        return places

    def _constant(self, name: str) -> Array | None:
        return numpy_helper.to_array(self._stored[name]) if name in self._stored else None

    def _constants_of(self, name: str) -> list[Array]:
        found = map(self._constant, self._makers[name].input if name in self._makers else ())
        return [values.astype(np.float32) for values in found if values is not None and values.dtype.kind == "f"]

    def _longest_start(self, feeds: Mapping[str, Array]) -> Run:
        """The most nodes from the start of the graph that run on these inputs, found by bisection."""

        def start(count: int) -> Run | None:
            try:
                run = self._exposer.load(self._nodes[:count], self._shown(self._nodes[:count]))
                run(feeds)
            except CannotRun:
                return None
            return run

        counts = [count for count, node in enumerate(self._nodes, 1) if self._shown([node])]
        running = bisect_left(counts, True, key=lambda count: start(count) is None)
        run = start(counts[running - 1]) if running else None
        if not run:
            raise CannotRun(self._failure)
        if running < len(counts):
            self._stopped_on = [
                name for node in self._nodes[counts[running - 1] : counts[running]] for name in reads(node)
            ]
        return run


def _place(node: onnx.NodeProto, tensor: str) -> str:
    return f"the {node.op_type} node {node.name!r}" if node.name else f"the {node.op_type} node that makes {tensor!r}"


def _dims(kind: Any) -> DeclaredShape | None:
    if not kind.HasField("shape"):
        return None
    return tuple(dim.dim_value if dim.dim_value > 0 else None for dim in kind.shape.dim)
