from collections.abc import Iterator
from typing import Any

import numpy as np

from conformance.errors import Undefined
from conformance.layers.bvlc._products import (
    bias_rules,
    dot_rounding,
    magnitudes,
    non_finite_rules,
    set_up_blobs,
    with_bias_recipe,
)
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema.blobs import Array


class Embed(Definition):
    """The row of the weights at each index, plus a bias."""

    label_bottoms = (0,)

    def set_up(self) -> None:
        param = self.layer.embed_param
        self.input_dim, self.num_output, self.bias_term = param.input_dim, param.num_output, param.bias_term
        self.require(self.input_dim and self.num_output, "needs-sizes", "input_dim and num_output must be positive")
        self.top_shapes = [(*self.shapes[0], self.num_output)]
        set_up_blobs(self, param, (self.input_dim, self.num_output))

    @staticmethod
    def rows(indices: Array) -> Array:
        """The indices as a flat list of integers, truncated toward zero."""
        return indices.astype(np.intp).ravel()

    def check_values(self, call: Call) -> None:
        if not (call.bottoms[0].min() > -1 and float(call.bottoms[0].max()) < self.input_dim):
            raise Undefined(f"an index is outside 0 to {self.input_dim - 1}, where Caffe reads out of bounds")

    def blob_recipes(self) -> list[dict[str, Any]]:
        return with_bias_recipe({"normal": {"std": 1.0}}, self.bias_term)

    def label_limit(self) -> int:
        return int(self.input_dim)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        indices = call.bottoms[0]
        yield from bias_rules(call, self.bias_term)
        yield from non_finite_rules(call)
        if indices.ndim != 1:
            yield "appended-axis"
        if (indices % 1).any():
            yield "truncation"
        if np.unique(self.rows(indices)).size < indices.size:
            yield "repeated-indices"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if call.top_diffs is None or output == "tops":
            return Rounding()
        diff = magnitudes(call.top_diffs[0]).reshape(-1, self.num_output)
        if index == 1:  # The bias.
            return dot_rounding(len(diff), diff.sum(0, np.float64))
        rows = self.rows(call.bottoms[0])
        total = np.bincount(rows, diff.max(1), self.input_dim)
        return dot_rounding(int(np.bincount(rows).max()), total[:, None])
