"""A known way to break one of Caffe's rules, which the diagnosis tries on a port's failures."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from conformance.layers.definition import Call, Outputs


@dataclass(frozen=True)
class Mistake:
    """A small variation of the golden. If it gives a port's own wrong values, it is the cause of that failure.

    `compute(call)` is given only calls that Caffe accepts and on which `rule` is in play. It returns what a port
    with this mistake would, and may leave out the gradients. It raises `Unsupported` where it does not apply.

    A mistake with a number in it, such as an eps, has `fit`. That takes the call and the port's outputs, and proposes
    a few values, each of which is tried as `compute(call, number)` and can appear in `words` as `{number:g}`.
    """

    layer: str
    name: str
    rule: str
    words: str  # What the port does, and then what Caffe does: "it rounds the top's size down; Caffe rounds it up".
    compute: Callable[..., Outputs]
    fit: Callable[[Call, Outputs], Iterable[float]] | None = None
    is_bare_factor: bool = False  # Many other faults give a factor on some cases, so this must hold on all.


@dataclass(frozen=True)
class VariedOutputs(Outputs):
    """The answer of a mistake that is only the golden on another `call`. A further mistake can be made on that."""

    call: Call = field(kw_only=True)
