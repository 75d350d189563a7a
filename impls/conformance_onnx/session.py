"""Runs graphs as they are written, on ONNX Runtime."""

import os
from collections.abc import Mapping

import onnx
import onnxruntime as ort

from conformance.schema.blobs import Array
from conformance.waiting import call_with_timeout

VERSIONS = {"onnx": onnx.__version__, "onnxruntime": ort.__version__}
CPU_PROVIDER = "CPUExecutionProvider"
_FLOAT32_OPTIONS = {"CUDAExecutionProvider": {"use_tf32": "0"}}  # What keeps a provider from rounding to fewer bits.


def is_small(feeds: Mapping[str, Array]) -> bool:
    """Whether threads would cost more to start than they save."""
    return sum(values.size for values in feeds.values()) < 1 << 20


def thread_limit() -> int:
    """The threads that this process may use, or 0 if nothing limits them."""
    return int(os.environ.get("OMP_NUM_THREADS", "").split(",")[0] or 0)


class Session:
    """A loaded graph. A `small` one runs on the calling thread alone. Only `provider` may compute any of it."""

    def __init__(self, model: onnx.ModelProto, small: bool = False, provider: str = CPU_PROVIDER) -> None:
        options = ort.SessionOptions()
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        options.intra_op_num_threads = 1 if small else thread_limit()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # The golden needs the cores next.
        if provider != CPU_PROVIDER:
            options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
        self.outputs = [output.name for output in model.graph.output]
        if self.outputs:  # ONNX Runtime refuses a graph without any.
            providers = [(provider, _FLOAT32_OPTIONS.get(provider, {}))]
            self._session = ort.InferenceSession(model.SerializeToString(), options, providers, enable_fallback=False)
            if provider not in self._session.get_providers():  # ONNX Runtime only warns of that.
                raise RuntimeError(f"{provider} did not start")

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
