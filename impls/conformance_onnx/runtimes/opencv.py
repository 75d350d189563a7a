"""OpenCV's module dnn, version 4 or 5, on the CPU."""

from collections.abc import Mapping

import cv2
import numpy as np
import onnx

from conformance import Unsupported
from conformance.schema.blobs import Array
from conformance_onnx.runtimes import Runtime, one_line


class OpenCV(Runtime):
    def __init__(self, option: str | None = None) -> None:
        super().__init__(option)
        self.versions = {"opencv": cv2.__version__}

    def run(self, model: onnx.ModelProto, feeds: Mapping[str, Array]) -> list[Array]:
        try:
            net = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
            for name, values in feeds.items():
                net.setInput(cv2.Mat(np.asarray(values, order="C"), wrap_channels=False), name)
            # OpenCV sets its layers up in the first forward pass, so that is a part of loading the graph.
            outputs = net.forward([output.name for output in model.graph.output])
        except cv2.error as error:
            raise Unsupported(f"OpenCV cannot load the graph: {one_line(error)}") from None
        return [_without_padding(values, declared) for values, declared in zip(outputs, model.graph.output)]


def _without_padding(values: Array, declared: onnx.ValueInfoProto) -> Array:
    """An output in its declared shape, if it differs only by the two axes that a Mat must have in OpenCV 4."""
    kind = declared.type.tensor_type
    if not kind.HasField("shape") or len(kind.shape.dim) >= 2:
        return values
    shape = tuple(dim.dim_value for dim in kind.shape.dim)
    size = shape[0] if shape else 1
    return values.reshape(shape) if values.shape in ((size,), (size, 1), (1, size)) else values
