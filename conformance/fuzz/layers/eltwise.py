from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(0, 5, max_values=48)
    count = 1 if draw.rarely() else draw.grown(draw.integer(2, 4), most=20)
    operation = draw.choice(None, "PROD", "MAX")
    weighted = draw.rarely() if operation == "PROD" else draw.chance()
    coeff_count = draw.rarely_one_more(count)
    coeffs = [draw.choice(1, -1, 0.3, 2, 0) for _ in range(coeff_count)] if weighted else []
    param = {"operation": operation, "coeff": coeffs, "stable_prod_grad": draw.maybe(False)}
    shapes = [shape] * (count - 1) + [(*shape, 1) if draw.rarely() else shape]
    return {
        "layer": {"type": "Eltwise", "eltwise_param": param},
        "bottoms": [draw.tensor(each, EDGES + NON_FINITE) for each in shapes],
    }
