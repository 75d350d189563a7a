from collections.abc import Iterator
from typing import Any

from conformance.layers.definition import Call, Definition
from conformance.layers.fillers import constant


class Parameter(Definition):
    """A learned blob as a top."""

    bottom_range = (0, 0)
    shares_top_diff = True
    adds_to_blob_diffs = False

    def set_up(self) -> None:
        shape = tuple(self.layer.parameter_param.shape.dim)
        self.require(0 not in shape, "empty", f"the shape {shape} holds no values")
        self.top_shapes, self.blob_shapes = [shape], [shape]
        self.fillers = [constant(0)]

    def blob_recipes(self) -> list[dict[str, Any]]:
        return [{"normal": {"std": 1.0}}]

    def rules_in_play(self, call: Call) -> Iterator[str]:
        if not self.top_shapes[0]:
            yield "scalar"
