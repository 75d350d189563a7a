"""The known mistakes, in one file for each layer. Each is a small variation of the golden.

The harness finds `mistakes_of` through the entry point group `conformance.mistakes`.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from conformance import Call, Outputs, Unsupported
from conformance.cases.rules import is_basic
from conformance.layer_modules import layer_module
from conformance.layers.definition import Kind
from conformance.layers.mistake import Mistake
from conformance.schema import Message, copy_layer
from conformance.schema.blobs import Array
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


def own_mistakes(kind: Kind) -> list[Mistake]:
    """Those in the layer's own file."""
    module = kind.fork.part(kind.type_name(), "mistakes") if kind.fork else layer_module(__name__, kind.__name__)
    return list(module.mistake.known) if module else []


def mistakes_of(kind: Kind) -> list[Mistake]:
    """The mistakes that are known for a layer, the commonest first. They include those of a layer it is based on."""
    inherited = own_mistakes(kind.based_on) if kind.based_on else []
    inherited = [
        replace(each, rule=kind.rule_id(each.rule.partition(".")[2])) if is_basic(each.rule) else each
        for each in inherited
    ]
    return [*own_mistakes(kind), *inherited, *general_mistakes(kind, golden)]


def golden_with(call: Call, edit: Callable[[Message], object] | None = None, **changes: Any) -> Outputs:
    """The golden's answer after `edit` has changed a copy of the layer, and with other fields of the call."""
    layer = copy_layer(call.layer)
    if edit:
        edit(layer)
    return golden(replace(call, layer=layer, **changes))


def golden_as(call: Call, **attributes: object) -> Outputs:
    """The golden's answer if the definition had resolved some parameters otherwise. The tops keep their shapes."""
    return golden(call_as(call, **attributes))


def call_as(call: Call, **attributes: object) -> Call:
    """The call that `golden_as` answers."""
    layer = copy(call.definition)
    for name, value in attributes.items():
        if not hasattr(layer, name):
            raise AttributeError(f"{type(layer).__name__} has no {name}")
        setattr(layer, name, value)
    changed = replace(call)
    changed.adopt(layer)
    return changed


def layer_of(call: Call) -> Any:
    """The call's definition, with the attributes of its own layer type."""
    return call.definition


def only_if(applies: object) -> None:
    if not applies:
        raise Unsupported("the mistake does not apply to this call")


def drawn_of(call: Call) -> Outputs:
    """The answer whose draw a mistake has to account for, if the mistake is in what is random."""
    if call.drawn is None:
        raise Unsupported("the mistake is in a random draw")
    return call.drawn


def diffs_of(call: Call) -> Sequence[Array]:
    """The top diffs, for a mistake that is only in the backward pass."""
    if call.top_diffs is None:
        raise Unsupported("the mistake is in the backward pass")
    return call.top_diffs
