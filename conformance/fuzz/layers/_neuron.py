"""What the element-wise layers' cases share."""

from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def neuron_case(draw: Draw, layer_type: str, **param: Any) -> dict[str, Any]:
    """A case of any rank, with these fields in the layer's own parameter message."""
    shape = draw.shape(0, 6, max_size=5)
    layer: dict[str, Any] = {"type": layer_type}
    if param:
        layer[f"{layer_type.lower()}_param"] = param
    return {"layer": layer, "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)]}


def with_any_diffs(draw: Draw, case: dict[str, Any]) -> dict[str, Any]:
    """Adds diffs that may be infinite, for a layer whose slope is never 0 by rounding alone."""
    return case | {"top_diffs": [draw.tensor(case["bottoms"][0].shape, NON_FINITE)]}


def engine(draw: Draw) -> str | None:
    return "CUDNN" if draw.rarely() else draw.maybe("DEFAULT", "CAFFE")


def affine(draw: Draw) -> dict[str, float | None]:
    return {"scale": draw.maybe(2, -1, 0.5, 0.3, -1.7, 1, 0), "shift": draw.maybe(1, -1, 0.5, 4.5, -0.37, 0)}


def base(draw: Draw) -> float | None:
    return draw.choice(0, -2, *NON_FINITE) if draw.rarely() else draw.maybe(2, 10, 0.5, 1.1, 1, -1)
