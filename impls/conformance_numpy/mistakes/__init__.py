"""The known mistakes, in one file for each layer. Each is a small variation of the golden.

The modules that are not named after a layer hold the means, which a fork's mistakes use too: `answers` replaces a part
of the golden's answer, `moves` rearranges tensors, `slopes` varies an element-wise layer, and `fitting` proposes the
number in a mistake.

The harness finds `mistakes_of` through the entry point group `conformance.mistakes`.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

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
Edit = Callable[[Message], object]
Fit = Callable[[Call, Outputs], Iterable[float]]

golden = NumpyBackend().run


class Mistakes:
    """The mistakes of one layer type. A layer's file names its instance `mistake`, and decorates functions with it."""

    def __init__(self, layer: str, prefix: str) -> None:
        self.layer, self.prefix = layer, prefix
        self.known: list[Mistake] = []

    def __call__(self, rule: str, words: str, fit: Fit | None = None) -> Callable[[Compute], Compute]:
        """`rule` may leave out the layer's prefix. Mistakes often overflow, so NumPy's warnings are off in them."""

        def register(compute: Compute) -> Compute:
            rule_id = rule if "." in rule else f"{self.prefix}.{rule}"
            quiet, quiet_fit = _without_warnings(compute), fit and _without_warnings(fit)
            self.known.append(Mistake(self.layer, compute.__name__, rule_id, words, quiet, quiet_fit))
            return quiet

        return register


def _without_warnings(function: Callable[..., Any]) -> Callable[..., Any]:
    return np.errstate(all="ignore")(function)


def own_mistakes(kind: Kind) -> list[Mistake]:
    """Those in the layer's own file."""
    module = kind.fork.part(kind.type_name(), "mistakes") if kind.fork else layer_module(__name__, kind.__name__)
    return list(module.mistake.known) if module else []


def mistakes_of(kind: Kind) -> list[Mistake]:
    """The mistakes that are known for a layer, the commonest first. They include those of a layer it is based on."""
    known = own_mistakes(kind)
    if kind.based_on:
        for inherited in own_mistakes(kind.based_on):
            if is_basic(inherited.rule):  # Every layer has rules of its own for `forward` and `backward`.
                inherited = replace(inherited, rule=kind.rule_id(inherited.rule.partition(".")[2]))
            known.append(inherited)
    return known + general_mistakes(kind, golden)


def setting(message: str, **fields: Any) -> Edit:
    """An edit of the fields of one message: `setting("lrn_param", k=2, beta=None)` sets k and clears beta."""

    def edit(layer: Message) -> None:
        param = getattr(layer, message)
        for field, value in fields.items():
            param.ClearField(field)
            if isinstance(value, list | tuple):
                getattr(param, field).extend(value)
            elif value is not None:
                setattr(param, field, value)

    return edit


def golden_with(call: Call, edit: Edit | None = None, **changes: Any) -> Outputs:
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
    """Leave the mistake out for this call unless a condition holds."""
    if not applies:
        raise Unsupported("the mistake does not apply to this call")


def drawn_of(call: Call) -> Outputs:
    """The answer whose draw a mistake has to reproduce, if the mistake is in what is random."""
    if call.drawn is None:
        raise Unsupported("the mistake is in a random draw")
    return call.drawn


def diffs_of(call: Call) -> Sequence[Array]:
    """The top diffs, for a mistake that is only in the backward pass."""
    if call.top_diffs is None:
        raise Unsupported("the mistake is in the backward pass")
    return call.top_diffs


def diff_of(call: Call) -> Array:
    """The diff of the first top, for a mistake that shows only in the backward pass."""
    return diffs_of(call)[0]
