"""The known mistakes, in one file for each layer. Each is a small variation of the golden.

The harness finds `mistakes_of` through the entry point group `conformance.mistakes`.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from conformance import Call, Outputs
from conformance.layer_modules import layer_module
from conformance.layers.mistake import Mistake
from conformance.schema import LayerParameter, Message
from conformance_numpy import NumpyBackend
from conformance_numpy.mistakes._general import general_mistakes

Compute = Callable[..., Outputs]
Fit = Callable[[Call, Outputs], Iterable[float]]

golden = NumpyBackend().run


class Mistakes:
    """The mistakes of one layer type. A layer's file names its instance `mistake`, and decorates functions with it."""

    def __init__(self, layer: str, prefix: str) -> None:
        self.layer, self.prefix = layer, prefix
        self.known: list[Mistake] = []

    def __call__(self, rule: str, words: str, fit: Fit | None = None) -> Callable[[Compute], Compute]:
        """`rule` may leave out the layer's prefix."""

        def register(compute: Compute) -> Compute:
            rule_id = rule if "." in rule else f"{self.prefix}.{rule}"
            self.known.append(Mistake(self.layer, compute.__name__, rule_id, words, compute, fit))
            return compute

        return register


def mistakes_of(layer_type: str) -> list[Mistake]:
    """The mistakes that are known for a layer type, the commonest first."""
    module = layer_module(__name__, layer_type)
    return [*(module.mistake.known if module else []), *general_mistakes(layer_type, golden)]


def golden_with(call: Call, edit: Callable[[Message], object] | None = None, **changes: Any) -> Outputs:
    """The golden's answer after `edit` has changed a copy of the layer, and with other fields of the call."""
    layer = LayerParameter.FromString(call.layer.SerializeToString())
    if edit:
        edit(layer)
    return golden(replace(call, layer=layer, **changes))
