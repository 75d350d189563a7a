from collections.abc import Iterator

from conformance.errors import Undefined
from conformance_forks.faceboxes import FORK
from conformance_forks.ssd.prior_box import definition as ssd


class PriorBox(ssd.PriorBox):
    """SSD's priors with squares one pixel smaller, of which the sizes 32 and 64 have several in each cell."""

    fork = FORK
    based_on = ssd.PriorBox

    def priors_per_cell(self) -> int:
        plain = super().priors_per_cell()
        written = plain + 15 * self.min_sizes.count(32) + 3 * self.min_sizes.count(64)
        room = 21 + len(self.max_sizes) if len(self.min_sizes) == 3 else plain
        if written != room:
            raise Undefined(f"FaceBoxes makes room for {room} priors in each cell, and writes {written}")
        return room

    def size_rules(self) -> Iterator[str]:
        yield from super().size_rules()
        if 32 in self.min_sizes or 64 in self.min_sizes:
            yield "faceboxes_prior_box.dense"
