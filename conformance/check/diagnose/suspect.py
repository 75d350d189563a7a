"""A known mistake as it is tried on a port: on one layer's cases, within a whole model, or in a solver."""

from dataclasses import dataclass, field

import numpy as np

from conformance.backends.registry import known_mistakes
from conformance.layers.definition import Call, Outputs
from conformance.layers.mistake import Mistake


@dataclass(frozen=True)
class Suspect:
    """A mistake, with a value for its number if it has one."""

    mistake: Mistake
    number: float | None = None
    is_on_one_path: bool = field(default=False, compare=False)  # The backend does not make it wherever it could.

    @property
    def words(self) -> str:
        words = self.mistake.words if self.number is None else self.mistake.words.format(number=self.number)
        return f"in some cases only, {words}" if self.is_on_one_path else words

    def compute(self, call: Call) -> Outputs:
        """What a port with this mistake would answer."""
        return self.mistake.compute(call) if self.number is None else self.mistake.compute(call, self.number)


def mistakes_in_play(call: Call) -> list[Mistake]:
    """The layer's known mistakes that break its plain formula or a rule that is in play on this call."""
    layer = call.definition
    with np.errstate(all="ignore"):
        in_play = {layer.rule_id(name) for name in (*layer.rules_in_play(call), "forward")}
    return [mistake for mistake in known_mistakes(type(layer)) if mistake.rule in in_play]
