from collections.abc import Iterator

import numpy as np

from conformance.layers.definition import MANY, Call, Definition
from conformance.schema.blobs import Shape


class Filter(Definition):
    """The rows of each bottom for which the last bottom, the selector, is not zero."""

    bottom_range = (2, MANY)
    top_range = (1, MANY)
    tops_follow_values = True

    def set_up(self) -> None:
        *self.top_shapes, selector = self.shapes
        self.label_bottoms = (len(self.top_shapes),)
        paired = self.top_count == len(self.top_shapes)
        self.require(paired, "layer.blob-counts", "it takes one top for each bottom but the last")
        self.require(set(selector[1:]) <= {1}, "selector-shape", f"the selector {selector} must be (N, 1, ...)")
        rows = {shape[self.canonical_axis(0, shape)] for shape in self.shapes}
        self.require(len(rows) == 1, "same-rows", f"the bottoms {self.shapes} must agree in their first axis")

    def top_shapes_for(self, call: Call) -> list[Shape]:
        kept = int(np.count_nonzero(call.bottoms[-1]))
        return [(kept, *shape[1:]) for shape in self.top_shapes]

    def gradient_is_defined(self, call: Call) -> bool:
        return bool(call.bottoms[-1].any())  # Caffe's backward divides by the number of rows kept.

    def rules_in_play(self, call: Call) -> Iterator[str]:
        selector = call.bottoms[-1]
        if self.top_count > 1:
            yield "many-bottoms"
        if selector.ndim > 1:
            yield "selector-axes"
        if not np.isin(selector, (0, 1)).all():
            yield "any-non-zero"
        if np.isnan(selector).any():
            yield "nan-selects"
        if not selector.any():
            yield "nothing-selected"
