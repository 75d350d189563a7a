"""The cases of Scale and Bias, whose operand is a blob or a second bottom."""

from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._products import with_values


def operand_case(draw: Draw, layer_type: str, **param: Any) -> dict[str, Any]:
    shape = draw.shape(0 if draw.rarely() else 1, 5)
    axis = draw.axis(len(shape))
    rest = shape[axis:]
    shapes = [shape]
    if draw.chance():
        shapes.append(draw.shape(0, 3) if draw.chance(15) else rest[: draw.integer(0, len(rest))])
    param["axis"] = None if axis == 1 else axis
    param["num_axes"] = draw.choice(-2, len(rest) + 1) if draw.rarely() else draw.maybe(*range(-1, len(rest) + 1))
    return with_values(draw, {"type": layer_type, f"{layer_type.lower()}_param": param}, shapes)
