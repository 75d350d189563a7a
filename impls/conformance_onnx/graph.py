"""Builds an ONNX graph from ordinary Python expressions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper

from conformance_onnx.outline import OPSET, Declaration, Dims, Operation, Outline

FLOAT, DOUBLE, INT64, BOOL = TensorProto.FLOAT, TensorProto.DOUBLE, TensorProto.INT64, TensorProto.BOOL
END = 2**63 - 1  # A Slice up to here takes the rest of an axis of any size.


def _operator(op: str, swap: bool = False) -> Callable[[Value, Any], Value]:
    """The method for a Python operator that adds the node `op`. With `swap` the value is the right operand."""

    def method(self: Value, other: Any) -> Value:
        if swap:
            return self.graph.node(op, other, self)
        return self.graph.node(op, self, other)

    return method


class Value:
    """A tensor in a graph. Its arithmetic, ordering and logical operators add nodes."""

    __array_ufunc__ = None  # So that `numpy_value * value` comes here.

    def __init__(self, graph: Graph, name: str) -> None:
        self.graph, self.name = graph, name

    __add__, __radd__ = _operator("Add"), _operator("Add", swap=True)
    __sub__, __rsub__ = _operator("Sub"), _operator("Sub", swap=True)
    __mul__, __rmul__ = _operator("Mul"), _operator("Mul", swap=True)
    __truediv__, __rtruediv__ = _operator("Div"), _operator("Div", swap=True)
    __matmul__, __pow__ = _operator("MatMul"), _operator("Pow")
    __lt__, __le__ = _operator("Less"), _operator("LessOrEqual")
    __gt__, __ge__ = _operator("Greater"), _operator("GreaterOrEqual")
    __and__, __or__ = _operator("And"), _operator("Or")

    def __neg__(self) -> Value:
        return self.graph.node("Neg", self)

    def __invert__(self) -> Value:
        return self.graph.node("Not", self)

    def cast(self, to: int = FLOAT) -> Value:
        return self.graph.node("Cast", self, to=to)

    def reshape(self, shape: Sequence[int]) -> Value:
        """As in ONNX, 0 keeps the size of an axis and -1 is inferred."""
        return self.graph.node("Reshape", self, list(shape))

    def size(self, axis: int) -> Value:
        """The size of one axis when the graph runs, as a scalar."""
        return self.graph.Gather(self.graph.Shape(self), axis)

    def sizes(self, start: int, stop: int) -> Value:
        """The sizes of some neighbouring axes. OpenCV 4 ignores Shape's own `start` and `end`."""
        return self.graph.Slice(self.graph.Shape(self), [start], [stop], [0])

    def sum(self, axes: Sequence[int] | None = None, keepdims: bool = False) -> Value:
        """The sum over `axes`: all of them for None, none for an empty list."""
        if axes is not None and not axes:
            return self
        return self.graph.node("ReduceSum", self, None if axes is None else list(axes), keepdims=int(keepdims))


class Graph:
    """`g.Conv(x, w, strides=[2, 2])` adds a node of any standard operator and returns its output.

    An input that is not a `Value` becomes a constant: a Python float is float32, a Python int or a list
    of them is int64, an array keeps its type, and None skips an optional input.

    With `inference`, the graph is part of a model: its values are finite, no gradient is wanted and the
    first axis of a bottom may change, so a builder prefers the ordinary operator wherever that is exact.
    With `dynamic` the other axes may change too, so a builder reads their sizes from the bottom when the graph runs.
    Builders use the operators of opset 18 whatever `opset` is; `opsets.lower` rewrites those.
    """

    def __init__(self, inference: bool = False, dynamic: bool = False, opset: int = OPSET) -> None:
        self.inference, self.dynamic, self.opset = inference, dynamic, opset
        self.scope = ""  # Starts the names of new nodes.
        self.inputs: list[Declaration] = []
        self.operations: list[Operation] = []
        self.outputs: list[Declaration] = []
        self.initializers: dict[str, np.ndarray] = {}
        self._constants: dict[tuple[Any, ...], Value] = {}

    def __getattr__(self, op: str) -> Callable[..., Value]:
        if not op[0].isupper():
            raise AttributeError(op)
        return partial(self.node, op)

    def node(self, op: str, *inputs: Any, **attributes: Any) -> Value:
        return self.nodes(op, 1, *inputs, **attributes)[0]

    def nodes(self, op: str, outputs: int, *inputs: Any, **attributes: Any) -> list[Value]:
        """Add a node with several outputs."""
        input_names = [self._input_name(x) for x in inputs]
        while input_names and not input_names[-1]:
            input_names.pop()
        name = f"{self.scope}{op}_{len(self.operations)}"
        output_names = tuple([f"{name}:{i}" for i in range(outputs)])
        settings = tuple([(key, tuple(x) if isinstance(x, list) else x) for key, x in attributes.items()])
        self.operations.append(Operation(op, name, tuple(input_names), output_names, settings))
        return [Value(self, output) for output in output_names]

    def _input_name(self, value: Any) -> str:
        if value is None:
            return ""  # ONNX's name for an optional input that is left out.
        if isinstance(value, Value):
            return value.name
        return self.constant(value).name

    def constant(self, value: Any) -> Value:
        """An initializer that holds the value. Equal constants share one."""
        array = np.asarray(value, np.float32 if isinstance(value, float) else None)
        if isinstance(value, list | tuple):
            array = array.astype(np.float32 if array.dtype.kind == "f" and array.size else np.int64, copy=False)
        key = (array.dtype, array.shape, array.tobytes())
        if key not in self._constants:
            self._constants[key] = self.initializer(f"constant:{len(self._constants)}", array)
        return self._constants[key]

    def initializer(self, name: str, array: np.ndarray) -> Value:
        self.initializers[name] = array
        return Value(self, name)

    def input(self, name: str, shape: Dims) -> Value:
        self.inputs.append((name, FLOAT, shape))
        return Value(self, name)

    def output(self, name: str, value: Value, shape: Dims | None = None) -> None:
        self.operations.append(Operation("Identity", "", (value.name,), (name,), ()))
        self.outputs.append((name, FLOAT, shape))

    def model(self) -> onnx.ModelProto:
        return Outline(self.inputs, self.operations, self.outputs).model(self.initializers, self.opset)

    def general_outline(self) -> Outline:
        """The graph without its shapes, and with its initializers as further inputs. It can be hashed.

        Graphs that differ only in sizes and numbers have the same one.
        """
        inputs = [(name, kind, None) for name, kind, _ in self.inputs]
        inputs += [(name, helper.np_dtype_to_tensor_dtype(x.dtype), None) for name, x in self.initializers.items()]
        return Outline(
            tuple(inputs), tuple(self.operations), tuple((name, kind, None) for name, kind, _ in self.outputs)
        )
