"""OpenVINO on the CPU."""

import sys
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import onnx

from conformance import Unsupported
from conformance.schema.blobs import Array
from conformance_onnx.runtimes import Runtime, one_line
from conformance_onnx.session import thread_limit

_CONVERTER = "openvino.tools.ovc"


def _import_without_telemetry() -> Any:
    """Import OpenVINO without its model converter, which it can do without.

    Importing the converter reports to OpenVINO's makers and writes a client id into the user's home. No other part
    that reads or runs a graph does either.
    """
    if "openvino" in sys.modules:
        return import_module("openvino")
    modules: dict[str, Any] = sys.modules
    modules[_CONVERTER] = None  # This makes its import raise ImportError.
    try:
        return import_module("openvino")
    finally:
        del modules[_CONVERTER]


openvino = _import_without_telemetry()


class OpenVINO(Runtime):
    def __init__(self, option: str | None = None) -> None:
        super().__init__(option)
        self.versions = {"openvino": openvino.__version__.partition("-")[0]}
        self._core = openvino.Core()
        self._settings = {
            "INFERENCE_PRECISION_HINT": "f32",  # The default is bfloat16 or float16 on a CPU that has it.
            "INFERENCE_NUM_THREADS": thread_limit(),
            "ENABLE_CPU_PINNING": False,  # Otherwise every worker would take the same cores.
        }

    def run(self, model: onnx.ModelProto, feeds: Mapping[str, Array]) -> list[Array]:
        try:
            compiled = self._core.compile_model(self._core.read_model(model.SerializeToString()), "CPU", self._settings)
        except MemoryError:
            raise
        except Exception as error:
            raise Unsupported(f"OpenVINO cannot load the graph: {one_line(error)}") from None
        # OpenVINO drops an input that nothing reads, and gives one that is also an output the names of both.
        inputs = {port: feeds[name] for port in compiled.inputs for name in port.names if name in feeds}
        outputs = compiled.create_infer_request().infer(inputs)
        return [outputs[port] for port in compiled.outputs]
