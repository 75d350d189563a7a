"""ONNX Runtime, with any one of its providers."""

from collections.abc import Mapping

import numpy as np
import onnx
import onnxruntime as ort

from conformance import Unavailable, Unsupported
from conformance.schema.blobs import Array
from conformance_onnx.graph import Graph
from conformance_onnx.runtimes import Runtime, one_line
from conformance_onnx.session import CPU_PROVIDER, Session, is_small

_PROVIDERS_ON_THE_CPU = ("CPU", "ACL", "ArmNN", "Dnnl", "Xnnpack")
# How ONNX Runtime says that it lacks an operator, a type, an opset or a version of the file format.
_LACKS = ("NOT_IMPLEMENTED", "No Op registered", "is not a registered function/op", "official support", "IR version")


class OnnxRuntime(Runtime):
    """The option is the provider. No node is left to another provider, so a graph that needs one is unsupported."""

    def __init__(self, option: str | None = None) -> None:
        self.provider = CPU_PROVIDER if option is None else option
        self.versions = {"onnxruntime": ort.__version__}
        short_name = self.provider.removesuffix("ExecutionProvider")
        self.device = "cpu" if short_name in _PROVIDERS_ON_THE_CPU else short_name.lower()
        if self.provider != CPU_PROVIDER:
            self._check_provider()

    def _check_provider(self) -> None:
        """A build may list a provider whose device or libraries are missing, so it is tried on one convolution."""
        available = ort.get_available_providers()
        if self.provider not in available:
            raise Unavailable(f"this ONNX Runtime has no provider {self.provider!r}; it has {', '.join(available)}")
        g, ones = Graph(), np.ones((1, 1, 2, 2), np.float32)
        g.output("top", g.Conv(g.input("bottom", ones.shape), ones), (1, 1, 1, 1))
        model = g.model()
        del model.graph.node[-1]  # The Identity in front of the output, which not every provider has.
        model.graph.node[0].output[0] = "top"
        try:
            Session(model, small=True, provider=self.provider).run({"bottom": ones})
        except Exception as error:
            raise Unavailable(f"{self.provider} cannot run a convolution here: {one_line(error)}") from None

    def run(self, model: onnx.ModelProto, feeds: Mapping[str, Array]) -> list[Array]:
        try:
            session = Session(model, is_small(feeds), self.provider)
        except MemoryError:
            raise
        except Exception as error:
            # The CPU provider has all of ONNX but a few types. Any other graph that it refuses is a malformed one.
            if self.provider == CPU_PROVIDER and not any(words in str(error) for words in _LACKS):
                raise
            raise Unsupported(f"ONNX Runtime cannot load the graph: {one_line(error)}") from None
        outputs = session.run(feeds)
        return [outputs[name] for name in session.outputs]
