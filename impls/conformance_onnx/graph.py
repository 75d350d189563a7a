"""Builds an ONNX graph from ordinary Python expressions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper

OPSET = 18
IR_VERSION = 8
FLOAT, DOUBLE, INT64, BOOL = TensorProto.FLOAT, TensorProto.DOUBLE, TensorProto.INT64, TensorProto.BOOL

Dims = Sequence[int | str]


def _operator(op: str, swap: bool = False) -> Callable[[Value, Any], Value]:
    return lambda self, other: self.graph.node(op, *((other, self) if swap else (self, other)))


class Value:
    """A tensor in a graph. Its arithmetic, ordering and logical operators add nodes."""

    __array_ufunc__ = None  # So that `numpy_value * value` comes here.

    def __init__(self, graph: Graph, name: str) -> None:
        self.graph, self.name = graph, name

    __add__, __radd__ = _operator("Add"), _operator("Add", True)
    __sub__, __rsub__ = _operator("Sub"), _operator("Sub", True)
    __mul__, __rmul__ = _operator("Mul"), _operator("Mul", True)
    __truediv__, __rtruediv__ = _operator("Div"), _operator("Div", True)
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

    def sum(self, axes: Sequence[int] | None = None, keepdims: bool = False) -> Value:
        """The sum over `axes`: all of them for None, none for an empty list."""
        if axes is not None and not axes:
            return self
        return self.graph.node("ReduceSum", self, axes and list(axes), keepdims=int(keepdims))


class Graph:
    """`g.Conv(x, w, strides=[2, 2])` adds a node of any standard operator and returns its output.

    An input that is not a `Value` becomes a constant: a Python float is float32, a Python int or a list
    of them is int64, an array keeps its type, and None skips an optional input.

    With `inference`, the graph is part of a model: its values are finite, no gradient is wanted and the
    first axis of a bottom may change, so a builder prefers the ordinary operator wherever that is exact.
    """

    def __init__(self, inference: bool = False, declare_shapes: bool = True) -> None:
        self.inference, self.declare_shapes = inference, declare_shapes
        self.scope = ""  # Starts the names of new nodes.
        self.model = onnx.ModelProto(ir_version=IR_VERSION, producer_name="caffe-conformance")
        self.model.opset_import.add(domain="", version=OPSET)
        self.proto = self.model.graph
        self.proto.name = "caffe"
        self._constants: dict[tuple[Any, ...], Value] = {}

    def __getattr__(self, op: str) -> Callable[..., Value]:
        if not op[0].isupper():
            raise AttributeError(op)
        return partial(self.node, op)

    def node(self, op: str, *inputs: Any, **attributes: Any) -> Value:
        return self.nodes(op, 1, *inputs, **attributes)[0]

    def nodes(self, op: str, outputs: int, *inputs: Any, **attributes: Any) -> list[Value]:
        """Add a node with several outputs."""
        names = ["" if x is None else (x if isinstance(x, Value) else self.constant(x)).name for x in inputs]
        while names and not names[-1]:
            names.pop()
        name = f"{self.scope}{op}_{len(self.proto.node)}"
        made = [f"{name}:{i}" for i in range(outputs)]
        node = self.proto.node.add(op_type=op, name=name, input=names, output=made)
        for key, value in attributes.items():
            node.attribute.append(helper.make_attribute(key, value))
        return [Value(self, output) for output in made]

    def constant(self, value: Any) -> Value:
        array = np.asarray(value, np.float32 if isinstance(value, float) else None)
        if isinstance(value, list | tuple):
            array = array.astype(np.float32 if array.dtype.kind == "f" and array.size else np.int64, copy=False)
        key = (array.dtype, array.shape, array.tobytes())
        if key not in self._constants:
            self._constants[key] = self.initializer(f"constant:{len(self._constants)}", array)
        return self._constants[key]

    def initializer(self, name: str, array: np.ndarray) -> Value:
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        self.proto.initializer.add(name=name, dims=array.shape, data_type=kind, raw_data=array.tobytes())
        return Value(self, name)

    def input(self, name: str, shape: Dims) -> Value:
        _declare(self.proto.input, name, shape if self.declare_shapes else None)
        return Value(self, name)

    def finish(self, outputs: Mapping[str, tuple[Value, Dims]]) -> onnx.ModelProto:
        """The model with these named outputs and their shapes."""
        for name, (value, shape) in outputs.items():
            self.proto.node.add(op_type="Identity", input=[value.name], output=[name])
            _declare(self.proto.output, name, shape if self.declare_shapes else None)
        return self.model


def _declare(entries: Any, name: str, shape: Dims | None) -> None:
    tensor = entries.add(name=name).type.tensor_type
    tensor.elem_type = FLOAT
    if shape is not None:
        tensor.shape.SetInParent()
    for size in shape or ():
        tensor.shape.dim.add(**{"dim_param" if isinstance(size, str) else "dim_value": size})
