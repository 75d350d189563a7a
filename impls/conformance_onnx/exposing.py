"""Runs a part of a graph on some runtime, so that it gives chosen tensors as its outputs."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np
import onnx
from onnx import TensorProto, helper

from conformance.errors import CannotRun
from conformance.layers.tolerance import largest
from conformance.schema.blobs import Array
from conformance.waiting import call_with_timeout
from conformance_onnx.dataflow import feeding, reads
from conformance_onnx.runtimes import load_runtime
from conformance_onnx.session import VERSIONS, Session

Run = Callable[[Mapping[str, Array]], dict[str, Array]]  # Raises `CannotRun` or `TimeoutError`.
_SHOWN_TYPES = (TensorProto.FLOAT, TensorProto.FLOAT16, TensorProto.INT8, TensorProto.UINT8)
_MOST_DRIFT = 2e-3  # Of a tensor's largest value: how far a runtime's optimisations may move it by rounding alone.


@contextmanager
def _failing_as_cannot_run() -> Iterator[None]:
    try:
        yield
    except (MemoryError, TimeoutError):
        raise
    except Exception as error:
        raise CannotRun(f"the graph does not load or run: {' '.join(str(error).split())[:1000]}") from None


class Exposer:
    """Without a `runtime` it uses ONNX Runtime, which then changes nothing in the graph."""

    def __init__(self, model: onnx.ModelProto, runtime: str | None, timeout: float) -> None:
        self._model, self._timeout = model, timeout
        self._runtime = load_runtime(runtime) if runtime and runtime != "onnxruntime" else None
        self.device = self._runtime.device if self._runtime else "cpu"
        self.versions = {"onnx": onnx.__version__, **self._runtime.versions} if self._runtime else VERSIONS
        self._declared = {entry.name: entry for entry in model.graph.output}
        if self._runtime:  # Other runtimes need each output's type, and not all can give shapes and indices.
            with _failing_as_cannot_run():
                inferred = onnx.shape_inference.infer_shapes(model).graph.value_info
            typed = {entry.name: entry for entry in inferred if entry.type.tensor_type.elem_type in _SHOWN_TYPES}
            self._declared = typed | self._declared

    def load(
        self, nodes: Sequence[onnx.NodeProto], names: Sequence[str], inputs: Mapping[str, Array] | None = None
    ) -> Run:
        """A function that runs some nodes and gives the named tensors. `inputs` are further inputs, by example."""
        model = onnx.ModelProto()
        model.CopyFrom(self._model)
        for field in ("node", "output", "value_info"):
            model.graph.ClearField(field)
        model.graph.node.extend(nodes)
        for name, values in (inputs or {}).items():
            model.graph.input.append(
                helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(values.dtype), values.shape)
            )
        for name in names:
            if name in self._declared:
                model.graph.output.append(self._declared[name])
            elif not self._runtime:
                model.graph.output.add(name=name)
        if self._runtime:
            return partial(self._run, partial(self._on_runtime, model))
        with _failing_as_cannot_run():
            return partial(self._run, partial(Session(model).run_within, seconds=self._timeout))

    def _run(self, run: Run, feeds: Mapping[str, Array]) -> dict[str, Array]:
        with _failing_as_cannot_run():
            values = run(feeds).items()
        return {name: value for name, value in values if isinstance(value, np.ndarray) and value.dtype.kind in "biuf"}

    def _on_runtime(self, model: onnx.ModelProto, feeds: Mapping[str, Array]) -> dict[str, Array]:
        assert self._runtime
        if not model.graph.output:
            return {}
        try:
            outputs = call_with_timeout(partial(self._runtime.run, model, feeds), self._timeout, lambda: None)
        except TimeoutError:
            raise TimeoutError(f"the graph gave no answer within {self._timeout:g} s") from None
        return {entry.name: np.asarray(values) for entry, values in zip(model.graph.output, outputs, strict=True)}

    def as_deployed(
        self,
        nodes: Sequence[onnx.NodeProto],
        feeds: Mapping[str, Array],
        shown: dict[str, Array],
        outputs: Sequence[str],
    ) -> dict[str, Array]:
        """The tensors of a run that showed them all, corrected to what the runtime computes when it need not.

        Showing a tensor keeps a runtime from fusing operators, and so hides a fault in that. If the outputs then
        differ, the graph is cut shorter to find the first tensor that does, and the trace goes on only to the outputs.
        """
        if not self._runtime:
            return shown

        def alone(names: Sequence[str]) -> dict[str, Array]:
            return self.load(feeding(nodes, names), names)(feeds)

        def differs(name: str) -> bool:
            return name in shown and not _is_about(alone([name])[name], shown[name])

        deployed = alone(outputs)
        wrong = [name for name in outputs if not _is_about(deployed[name], shown[name])]
        if not wrong:
            return shown
        while wrong:  # A bisection may end where a wrong branch joins a right one, and then goes on in the wrong one.
            makers = {name: node for node in feeding(nodes, wrong[:1]) for name in node.output if name in shown}
            earlier = [name for name in makers if name != wrong[0]]
            first = [*earlier, wrong[0]][bisect_left(earlier, True, key=differs)]
            wrong = list(filter(differs, reads(makers[first])))
        spoilt = {first}
        for node in nodes:
            if not spoilt.isdisjoint(reads(node)):
                spoilt.update(node.output)
        candidates = list(reads(makers[first]))
        while candidates:  # A tensor whose showing cures the fault is fused away, so its right values clear nothing.
            name = candidates.pop()
            if name in makers and name not in spoilt and _is_about(alone([name, first])[first], shown[first]):
                spoilt.add(name)
                candidates += reads(makers[name])
        return {name: values for name, values in shown.items() if name not in spoilt} | alone([first]) | deployed


def _is_about(actual: Array, expected: Array) -> bool:
    """Whether two runs of a graph differ in a tensor by no more than rounding, wherever `expected` is finite."""
    if actual.size != expected.size:
        return False
    errors = np.abs(actual.ravel().astype(np.float64) - expected.ravel())
    if expected.dtype.kind in "iu":
        allowed = 2.0
    else:
        allowed = _MOST_DRIFT * (10 if expected.itemsize == 2 else 1) * largest(expected)
    return not (np.nan_to_num(errors, nan=np.inf)[np.isfinite(expected.ravel())] > allowed).any()
