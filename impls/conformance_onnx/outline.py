"""A graph as plain data, which is far quicker to build and to compare than ONNX's messages."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper

OPSET = 18
IR_VERSION = 8

Dims = Sequence[int | str]
Entry = tuple[str, int, Dims | None]  # An input or an output: its name, its element type and any declared shape.


class Step(NamedTuple):
    op: str
    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    attributes: tuple[tuple[str, Any], ...]


class Outline(NamedTuple):
    inputs: Sequence[Entry]
    steps: Sequence[Step]
    outputs: Sequence[Entry]

    def model(self, initializers: Mapping[str, np.ndarray]) -> onnx.ModelProto:
        model = onnx.ModelProto(ir_version=IR_VERSION, producer_name="caffe-conformance")
        model.opset_import.add(domain="", version=OPSET)
        graph = model.graph
        graph.name = "caffe"
        for step in self.steps:
            node = graph.node.add(op_type=step.op, name=step.name, input=step.inputs, output=step.outputs)
            node.attribute.extend([helper.make_attribute(*attribute) for attribute in step.attributes])
        for name, array in initializers.items():
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            graph.initializer.add(name=name, dims=array.shape, data_type=kind, raw_data=array.tobytes())
        graph.input.extend([helper.make_tensor_value_info(*entry) for entry in self.inputs])
        graph.output.extend([helper.make_tensor_value_info(*entry) for entry in self.outputs])
        return model
