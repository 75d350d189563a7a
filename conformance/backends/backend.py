"""The class that every backend derives from."""

from collections.abc import Collection, Mapping

from conformance.errors import RunsNoGraphs
from conformance.layers.definition import Call, Outputs


class Backend:
    """An implementation of Caffe's layers. Define `run`; the rest is optional.

    `__init__` may raise `Unavailable` to say why the backend cannot run on this machine.
    """

    name: str = "Backend"
    precision: str = "float32"  # float16, bfloat16, float32 or float64
    device: str = "cpu"
    versions: Mapping[str, str] = {}
    extras: Collection[str] = ()  # Which of "Solver" and "Filler" it has. It gets no calls of the others.
    runtime_name: str | None = None  # What runs its ONNX graphs, if one was chosen. The results show it after an @.

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def run(self, call: Call) -> Outputs:
        """Compute the call. Raise `Unsupported` for what is not ported, anything else to reject it."""
        raise NotImplementedError(f"{type(self).__name__} does not define run(call)")

    def on_runtime(self, runtime: str) -> "Backend":
        """A copy of the backend that runs its ONNX graphs on the runtime of this name. `OnnxPort` defines it."""
        raise RunsNoGraphs(f"the runtime {runtime} has nothing to run: {self.name} runs no ONNX graphs")

    def close(self) -> None:
        """Release whatever the backend holds. Called once, after its last call."""
