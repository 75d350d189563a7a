import math
from collections.abc import Iterator

import numpy as np

from conformance.errors import Undefined
from conformance.layers.bvlc._classes import around
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema import optional


class ArgMax(Definition):
    """The indices of the `top_k` largest values along an axis or in each flattened item, or those values."""

    has_backward = False
    saturates = True

    def set_up(self) -> None:
        param, shape = self.layer.argmax_param, self.shapes[0]
        self.top_k: int = param.top_k
        self.axis: int | None = optional(param, "axis")
        self.gives_values: bool = param.out_max_val
        self.gives_indices = self.axis is None or not param.out_max_val
        if self.axis is None:
            batch = shape[self.canonical_axis(0, shape)]
            self.folded = (batch, math.prod(shape[1:]), 1)
            rows = 2 if self.gives_values else 1
            self.top_shapes = [(batch, rows, self.top_k) + (1,) * (len(shape) - 3)]
        else:
            self.axis = self.canonical_axis(self.axis, shape)
            self.folded = around(shape, self.axis)
            self.top_shapes = [(*shape[: self.axis], self.top_k, *shape[self.axis + 1 :])]
        self.candidates = self.folded[1]
        self.require(1 <= self.top_k <= self.candidates, "top-k-limit", f"top_k must be 1 to {self.candidates}")

    def check_values(self, call: Call) -> None:
        if self.candidates > 1 and np.isnan(call.bottoms[0].min()):
            raise Undefined("Caffe sorts the values, and NaN has no place in a sort")

    def rules_in_play(self, call: Call) -> Iterator[str]:
        values = call.bottoms[0].reshape(self.folded)
        if self.axis is not None:
            yield "axis"
        elif len(self.shapes[0]) != 2:
            yield "flattened"
        if self.gives_values:
            yield "indices-then-values" if self.gives_indices else "values-only"
        if self.top_k > 1:
            yield "top-k"
        best = values.max(1, keepdims=True)
        if self.top_k == 1:
            tied = np.count_nonzero(values == best) > best.size
        else:
            ranked = np.sort(values, 1)[:, -self.top_k - 1 :]
            tied = bool((ranked[:, 1:] == ranked[:, :-1]).any())
        if tied and self.gives_indices:
            yield "ties"
        if (best <= 0).any():
            yield "negative-values"
        if not np.isfinite(values).all():
            yield "non-finite"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        return Rounding(steps=0)  # Nothing is computed.
