"""Rewrites the operators that the builders use, which are those of opset 18, for an earlier opset."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper

from conformance import InputError
from conformance_onnx.graph import END, FLOAT, Graph, Value
from conformance_onnx.outline import OPSET, Operation, Outline

# Later opsets only add to opset 18, but ONNX Runtime, which verifies the graph, has no MaxRoiPool of opset 22.
LOWEST, HIGHEST = 11, min(21, onnx.defs.onnx_opset_version())
_MOST_SIZES = 64  # A constant with more values than this is no shape, so it has no bearing on a rank.


class _Rewritten(NamedTuple):
    """An operation to rewrite. `kind` and `rank` are those of its first input, and the rank may be unknown."""

    op: str
    inputs: list[Any]
    output_count: int
    attributes: dict[str, Any]
    kind: int
    rank: int | None

    def again(self, g: Graph, *inputs: Any, **attributes: Any) -> None:
        g.nodes(self.op, self.output_count, *inputs, **(self.attributes | attributes))


def check_opset(opset: int) -> None:
    if not LOWEST <= opset <= HIGHEST:
        raise InputError(f"--opset must be from {LOWEST} to {HIGHEST}, not {opset}")


def lower(g: Graph) -> None:
    """Rewrite the graph's operations for `g.opset`. Every tensor keeps its name."""
    if g.opset >= OPSET:
        return
    types, operations = _types(g), g.operations
    g.operations = []
    for operation in operations:
        if g.opset < (least := _least_opset(operation)):
            layer = operation.name.rpartition("/")[0]
            raise InputError(f"layer {layer!r} needs --opset {least} or later, for its {operation.op}")
        since, rewrite = _REWRITES.get(operation.op, (0, None))
        count = len(g.operations)
        if rewrite and g.opset < since:
            g.scope = f"{operation.name}/"
            inputs = [Value(g, name) if name else None for name in operation.inputs]
            kind, rank = types.get(operation.inputs[0], (TensorProto.UNDEFINED, None))
            rewrite(g, _Rewritten(operation.op, inputs, len(operation.outputs), dict(operation.attributes), kind, rank))
        if len(g.operations) == count:
            g.operations.append(operation)
        else:
            g.operations[-1] = g.operations[-1]._replace(name=operation.name, outputs=operation.outputs)


def _types(g: Graph) -> dict[str, tuple[int, int | None]]:
    """The element type and any known rank of each tensor. The weights are only declared, which spares a copy."""
    small = {name: x for name, x in g.initializers.items() if x.size <= _MOST_SIZES}
    stored = [(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape) for name, x in g.initializers.items()]
    model = Outline([*g.inputs, *(each for each in stored if each[0] not in small)], g.operations, ()).model(small)
    graph = onnx.shape_inference.infer_shapes(model, data_prop=True).graph
    types: dict[str, tuple[int, int | None]] = {name: (kind, len(shape)) for name, kind, shape in stored}
    for entry in (*graph.input, *graph.value_info):
        tensor = entry.type.tensor_type
        types[entry.name] = tensor.elem_type, len(tensor.shape.dim) if tensor.HasField("shape") else None
    return types


def _least_opset(operation: Operation) -> int:
    """The first opset in which an operation can be expressed at all."""
    if operation.op == "Dropout":
        return 12
    return {"add": 16, "max": 18}.get(dict(operation.attributes).get("reduction", ""), LOWEST)


def _listed(g: Graph, constant: Value) -> list[int]:
    return [int(number) for number in g.initializers[constant.name]]


def _axes_as_attribute(g: Graph, node: _Rewritten) -> None:
    if len(node.inputs) == 2:
        node.again(g, node.inputs[0], axes=_listed(g, node.inputs[1]))


def _split(g: Graph, node: _Rewritten) -> None:
    if node.attributes.pop("num_outputs", None):
        node.again(g, node.inputs[0])
    elif g.opset < 13:
        node.again(g, node.inputs[0], split=_listed(g, node.inputs[1]))


def _shape(g: Graph, node: _Rewritten) -> None:
    if node.attributes:
        g.Slice(g.Shape(*node.inputs), [node.attributes.get("start", 0)], [node.attributes.get("end", END)], [0])


def _softmax(g: Graph, node: _Rewritten) -> None:
    """The old operator spans every axis from `axis` on, so that axis has to be the last."""
    (x,), axis = node.inputs, node.attributes["axis"]
    if node.rank is None:
        shifted = x - g.ReduceMax(x, axes=[axis])
        total = g.ReduceSum(g.Exp(shifted), axes=[axis])
        if node.op == "Softmax":
            g.Div(g.Exp(shifted), total)
        else:
            g.Sub(shifted, g.Log(total))
    elif axis != (last := node.rank - 1):
        order = list(range(node.rank))
        order[axis], order[last] = last, axis
        g.Transpose(g.node(node.op, g.Transpose(x, perm=order), axis=last), perm=order)


def _resize(g: Graph, node: _Rewritten) -> None:
    """The region and the scales cannot be left out, but they can be empty."""
    node.again(g, *(x or np.zeros(0, np.float32) for x in node.inputs))


def _or_equal(g: Graph, node: _Rewritten) -> None:
    g.Or(g.node(node.op.removesuffix("OrEqual"), *node.inputs), g.Equal(*node.inputs))


def _extreme_of_integers(g: Graph, node: _Rewritten) -> None:
    if node.kind != FLOAT:
        g.Where(g.node("Less" if node.op == "Min" else "Greater", *node.inputs), *node.inputs)


def _arg_max(g: Graph, node: _Rewritten) -> None:
    """A tie goes to the first index, so for the last one the operator is shown the values backwards."""
    if node.attributes.pop("select_last_index", None):
        (x,), axis = node.inputs, node.attributes["axis"]
        backwards = g.Slice(x, [-1], [-END], [axis], [-1])
        g.Sub(x.size(axis) - 1, g.ArgMax(backwards, **node.attributes))


def _gather_rows(g: Graph, node: _Rewritten) -> None:
    """The builders use `batch_dims` only to pick rows from (groups, rows, columns), with one index each."""
    if node.attributes:
        table, rows = node.inputs
        columns = g.Slice(g.Shape(table), [2], [3], [0])
        g.GatherElements(table, g.Expand(rows, g.Concat([1, 1], columns, axis=0)), axis=1)


_REDUCTIONS = ("ReduceMax", "ReduceMin", "ReduceMean", "ReduceProd", "ReduceL1", "ReduceSumSquare")
# For each operator, the first opset that has it as the builders use it, and what adds the same for earlier ones.
# The last node that a function adds gives the outputs. If it adds none, the operation stays.
_REWRITES: Mapping[str, tuple[int, Callable[[Graph, _Rewritten], None]]] = {
    **dict.fromkeys(_REDUCTIONS, (18, _axes_as_attribute)),
    "Split": (18, _split),
    "Shape": (15, _shape),
    **dict.fromkeys(("ReduceSum", "Squeeze", "Unsqueeze"), (13, _axes_as_attribute)),
    **dict.fromkeys(("Softmax", "LogSoftmax"), (13, _softmax)),
    "Resize": (13, _resize),
    **dict.fromkeys(("GreaterOrEqual", "LessOrEqual"), (12, _or_equal)),
    **dict.fromkeys(("Min", "Max"), (12, _extreme_of_integers)),
    "ArgMax": (12, _arg_max),
    "GatherND": (12, _gather_rows),
}
