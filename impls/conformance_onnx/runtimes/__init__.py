"""What runs an ONNX graph. Each runtime is a class in the entry point group `conformance.runtimes`."""

import re
from collections.abc import Mapping, Sequence

import onnx

from conformance import Unavailable
from conformance.schema.blobs import Array


class Runtime:
    """An engine that runs ONNX graphs in float32. Define `run`; the rest is optional.

    `__init__` is given what follows the colon in `NAME:OPTION`, or None. It may raise `Unavailable`.
    """

    device: str = "cpu"
    versions: Mapping[str, str] = {}

    def __init__(self, option: str | None = None) -> None:
        if option is not None:
            raise Unavailable(f"the runtime {type(self).__name__} takes no option, but was given {option!r}")

    def run(self, model: onnx.ModelProto, feeds: Mapping[str, Array]) -> Sequence[Array]:
        """The graph's outputs, in its order. Raise `Unsupported` for a graph that the engine cannot load."""
        raise NotImplementedError(f"{type(self).__name__} does not define run(model, feeds)")


def load_runtime(spelling: str) -> Runtime:
    """The runtime for a `NAME` or a `path/file.py:Name`, either of which may end in `:OPTION`."""
    # Imported here, because the default runtime needs no entry points and would only start slower.
    from conformance.backends.registry import find_runtime

    runtime_class, option = find_runtime(spelling)
    if not (isinstance(runtime_class, type) and issubclass(runtime_class, Runtime)):
        raise Unavailable(f"the runtime {spelling} is not a subclass of conformance_onnx.Runtime")
    return runtime_class(option)


def one_line(error: Exception) -> str:
    """An engine's message on one line, without the marks that OpenCV puts in front of its lines."""
    return re.sub(r"(\s+>)*\s+", " ", str(error)).strip()
