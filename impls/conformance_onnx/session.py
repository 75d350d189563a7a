"""Runs graphs as they are written, on ONNX Runtime's CPU provider."""

import os
from collections.abc import Mapping

import onnx
import onnxruntime as ort

from conformance.schema.blobs import Array
from conformance.waiting import call_with_timeout

VERSIONS = {"onnx": onnx.__version__, "onnxruntime": ort.__version__}


def is_small(feeds: Mapping[str, Array]) -> bool:
    """Whether threads would cost more to start than they save."""
    return sum(values.size for values in feeds.values()) < 1 << 20


class Session:
    """A loaded graph. A `small` one runs on the calling thread alone."""

    def __init__(self, model: onnx.ModelProto, small: bool = False) -> None:
        options = ort.SessionOptions()
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        options.intra_op_num_threads = 1 if small else int(os.environ.get("OMP_NUM_THREADS", "").split(",")[0] or 0)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # The golden needs the cores next.
        self.outputs = [output.name for output in model.graph.output]
        if self.outputs:  # ONNX Runtime refuses a graph without any.
            self._session = ort.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])

    def run(self, feeds: Mapping[str, Array], options: ort.RunOptions | None = None) -> dict[str, Array]:
        """The outputs by name."""
        if not self.outputs:
            return {}
        try:
            return dict(zip(self.outputs, self._session.run(self.outputs, dict(feeds), options)))
        except Exception as error:
            if "bad_alloc" in str(error) or "Failed to allocate memory" in str(error):
                raise MemoryError(str(error)) from None
            raise

    def run_within(self, feeds: Mapping[str, Array], seconds: float) -> dict[str, Array]:
        """The same for a graph that may never end. Raises `TimeoutError`, and Ctrl-C interrupts it."""
        options = ort.RunOptions()

        def abort() -> None:
            options.terminate = True

        try:
            return call_with_timeout(lambda: self.run(feeds, options), seconds, abort)
        except TimeoutError:
            raise TimeoutError(f"the graph gave no answer within {seconds:g} s") from None


def run_model(model: onnx.ModelProto, feeds: Mapping[str, Array]) -> dict[str, Array]:
    return Session(model, is_small(feeds)).run(feeds)
