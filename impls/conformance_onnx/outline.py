"""A graph as plain data, which is far quicker to build and to compare than ONNX's messages."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper

OPSET = 18

Dims = Sequence[int | str]
Declaration = tuple[str, int, Dims | None]  # Of an input or an output: its name, its element type and any shape.


class Operation(NamedTuple):
    """One node of an ONNX graph."""

    op: str
    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    attributes: tuple[tuple[str, Any], ...]


class Outline(NamedTuple):
    """A graph without the values of its initializers. Made of tuples, it can be the key of a cache."""

    inputs: Sequence[Declaration]
    operations: Sequence[Operation]
    outputs: Sequence[Declaration]

    def model(self, initializers: Mapping[str, np.ndarray], opset: int = OPSET) -> onnx.ModelProto:
        model = onnx.ModelProto(producer_name="caffe-conformance")
        model.opset_import.add(domain="", version=opset)
        model.ir_version = helper.find_min_ir_version_for(list(model.opset_import))
        graph = model.graph
        graph.name = "caffe"
        for operation in self.operations:
            node = graph.node.add(
                op_type=operation.op, name=operation.name, input=operation.inputs, output=operation.outputs
            )
            node.attribute.extend([helper.make_attribute(*attribute) for attribute in operation.attributes])
        for name, array in initializers.items():
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            graph.initializer.add(name=name, dims=array.shape, data_type=kind, raw_data=array.tobytes())
        graph.input.extend([helper.make_tensor_value_info(*entry) for entry in self.inputs])
        graph.output.extend([helper.make_tensor_value_info(*entry) for entry in self.outputs])
        return model
