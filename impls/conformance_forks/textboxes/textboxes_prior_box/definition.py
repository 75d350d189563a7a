from collections.abc import Iterator

from conformance.layers.definition import Unrunnable
from conformance_forks.ssd.prior_box import definition as ssd
from conformance_forks.textboxes import FORK

_LATER_FIELDS = ("img_size", "img_h", "img_w", "step", "step_h", "step_w", "offset")


class PriorBox(ssd.PriorBox):
    """SSD's priors for one size, each followed by a copy half a cell further down, and clipped by default."""

    fork = FORK
    based_on = ssd.PriorBox

    def read_sizes(self) -> None:
        param = self.layer.prior_box_param
        for name in _LATER_FIELDS:
            if param.HasField(name):
                raise Unrunnable(f"the PriorBox of TextBoxes has no field {name}")
        self.min_sizes = [param.min_size]
        self.max_sizes = [param.max_size] if param.HasField("max_size") else []
        self.check_sizes(self.min_sizes, self.max_sizes)

    def priors_per_cell(self) -> int:
        return 2 * super().priors_per_cell()

    def size_rules(self) -> Iterator[str]:
        if any(size % 1 for size in self.min_sizes + self.max_sizes):
            yield "textboxes_prior_box.fractions"
