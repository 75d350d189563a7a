import math
from collections.abc import Iterator
from typing import Any

import numpy as np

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


class InnerProduct(Definition):
    """A matrix product over the axes from `axis` on, plus a bias."""

    sums_products = True

    def set_up(self) -> None:
        param, shape = self.layer.inner_product_param, self.shapes[0]
        self.axis = self.canonical_axis(param.axis, shape)
        self.num_output, self.bias_term, self.transpose = param.num_output, param.bias_term, param.transpose
        self.require(self.num_output, "needs-outputs", "num_output must be positive")
        self.rows, self.inputs = math.prod(shape[: self.axis]), math.prod(shape[self.axis :])
        self.top_shapes = [(*shape[: self.axis], self.num_output)]
        weights = (self.inputs, self.num_output) if self.transpose else (self.num_output, self.inputs)
        set_up_blobs(self, param, weights)

    def blob_recipes(self) -> list[dict[str, Any]]:
        return with_bias_recipe({"normal": {"std": self.inputs**-0.5}}, self.bias_term)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from bias_rules(call, self.bias_term)
        yield from non_finite_rules(call)
        if self.transpose:
            yield "transpose"
        elif min(self.inputs, self.num_output) > 1:
            yield "weight-layout"
        if self.layer.inner_product_param.axis != 1:
            yield "axis"
        if len(self.shapes[0]) > self.axis + 1:
            yield "flatten"
        if self.rows > 1:
            yield "batch-gradients"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        def rows(values: Array) -> Array:
            return magnitudes(values).reshape(self.rows, -1)

        def weights() -> Array:
            return magnitudes(call.blobs[0] if self.transpose else call.blobs[0].T)

        if call.top_diffs is None or output == "tops":
            total = rows(call.bottoms[0]) @ weights() + sum(map(magnitudes, call.blobs[1:]))
            return dot_rounding(self.inputs, total.reshape(self.top_shapes[0]))
        diff = rows(call.top_diffs[0])
        if output == "bottom_diffs":
            return dot_rounding(self.num_output, (diff @ weights().T).reshape(self.shapes[0]))
        if index == 1:  # The bias.
            return dot_rounding(self.rows, diff.sum(0, np.float64))
        bottom = rows(call.bottoms[0])
        return dot_rounding(self.rows, bottom.T @ diff if self.transpose else diff.T @ bottom)
