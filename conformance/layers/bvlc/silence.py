from collections.abc import Iterator

from conformance.layers.definition import MANY, Call, Definition


class Silence(Definition):
    """Consumes its bottoms, so that they are no outputs of the net."""

    bottom_range = (1, MANY)
    top_range = (0, 0)

    def set_up(self) -> None:
        self.top_shapes = []

    def rules_in_play(self, call: Call) -> Iterator[str]:
        if len(self.shapes) > 1:
            yield "many-bottoms"
