from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._products import with_values


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(0 if draw.rarely() else 1, 5)
    param = {
        "num_output": 0 if draw.rarely() else draw.grown(draw.integer(1, 5)),
        "axis": draw.axis(len(shape)) if len(shape) < 2 or draw.chance() else None,
        "transpose": draw.maybe(True, False),
        "bias_term": draw.maybe(False, True),
    }
    return with_values(draw, {"type": "InnerProduct", "inner_product_param": param}, [shape])
