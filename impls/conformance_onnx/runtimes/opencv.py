"""OpenCV's module dnn, version 4 or 5, on the CPU."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np
import onnx

from conformance import Unsupported
from conformance.backends.own_process import call_in_own_process
from conformance.schema.blobs import Array
from conformance_onnx.dataflow import reads
from conformance_onnx.runtimes import Runtime, one_line


class OpenCV(Runtime):
    def __init__(self, option: str | None = None) -> None:
        super().__init__(option)
        self.versions = {"opencv": cv2.__version__}

    def run(self, model: onnx.ModelProto, feeds: Mapping[str, Array]) -> list[Array]:
        model = _in_accepted_form(model)
        inputs = {entry.name: feeds[entry.name] for entry in model.graph.input if entry.name in feeds}
        names = [output.name for output in model.graph.output]
        forward = _forward_in_subprocess if any(map(_overruns_its_output, model.graph.node)) else _forward
        outputs = forward(_serialized(model), inputs, names)
        return [_without_padding(values, declared) for values, declared in zip(outputs, model.graph.output)]


def _in_accepted_form(model: onnx.ModelProto) -> onnx.ModelProto:
    """A copy with the shapes of its outputs and without inputs that nothing reads, as OpenCV 4 requires."""
    accepted = onnx.ModelProto()
    if all(output.type.tensor_type.HasField("shape") for output in model.graph.output):
        accepted.CopyFrom(model)
    else:
        accepted.CopyFrom(onnx.shape_inference.infer_shapes(model))
    graph = accepted.graph
    used = {name for node in graph.node for name in reads(node)} | {output.name for output in graph.output}
    for index in reversed(range(len(graph.input))):
        if graph.input[index].name not in used:
            del graph.input[index]
    return accepted


def _serialized(model: onnx.ModelProto) -> bytes:
    """OpenCV 4 demands a shape of each output but does not read it, so one of unknown rank gets an empty shape."""
    kinds = [output.type.tensor_type for output in model.graph.output if cv2.__version__.startswith("4.")]
    unknown = [kind for kind in kinds if not kind.HasField("shape")]
    for kind in unknown:
        kind.shape.SetInParent()
    data = bytes(model.SerializeToString())
    for kind in unknown:
        kind.ClearField("shape")
    return data


def _forward(graph: bytes, inputs: Mapping[str, Array], output_names: Sequence[str]) -> Sequence[Array]:
    try:
        net = cv2.dnn.readNetFromONNX(np.frombuffer(graph, np.uint8))
        for name, values in inputs.items():
            net.setInput(cv2.Mat(np.asarray(values, order="C"), wrap_channels=False), name)
        # OpenCV sets its layers up in the first forward pass, so that is a part of loading the graph.
        return net.forward(output_names)
    except cv2.error as error:
        raise Unsupported(f"OpenCV cannot load the graph: {one_line(error)}") from None


def _without_padding(values: Array, declared: onnx.ValueInfoProto) -> Array:
    """An output in its declared rank, if it differs only by the two axes that a Mat must have in OpenCV 4."""
    kind = declared.type.tensor_type
    if not kind.HasField("shape") or values.ndim > 2:
        return values
    if len(kind.shape.dim) == 0 and values.size == 1:
        return values.reshape(())
    if len(kind.shape.dim) == 1 and 1 in values.shape:
        return values.reshape(-1)
    return values


def _overruns_its_output(node: onnx.NodeProto) -> bool:
    """With a 1x1 kernel and stride 1, OpenCV 4 writes a ConvTranspose's uncropped result into the cropped output."""
    if node.op_type != "ConvTranspose" or not cv2.__version__.startswith("4."):
        return False
    lists = {attribute.name: attribute.ints for attribute in node.attribute}
    return any(lists.get("pads", ())) and {*lists.get("kernel_shape", ()), *lists.get("strides", ())} <= {1}


def _forward_in_subprocess(graph: bytes, inputs: Mapping[str, Array], output_names: Sequence[str]) -> Sequence[Array]:
    """`_forward` in a process of its own, so that no later graph is blamed for the memory that this one damages."""
    return list(call_in_own_process("OpenCV", Unsupported, _forward, graph, inputs, output_names))
