from collections.abc import Iterator

from conformance.layers.bvlc._recurrent import Recurrent, is_binary
from conformance.layers.definition import Call


class LSTM(Recurrent):
    """An LSTMUnit at each time step, whose gates are linear in x, the static input and the previous h."""

    state_count = 2
    gate_count = 4
    slope = 0.5

    def is_derivative(self, call: Call) -> bool:
        return is_binary(call.bottoms[1])

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from super().rules_in_play(call)
        if not is_binary(call.bottoms[1]):
            yield "forget-gradient"
