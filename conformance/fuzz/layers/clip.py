import math
from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._neuron import neuron_case, with_any_diffs


def draw_case(draw: Draw) -> dict[str, Any]:
    bounds = {"min": draw.choice(0, -1, -0.237, 2, -math.inf), "max": draw.choice(1, 2, 0.237, 6, 0, math.inf)}
    return with_any_diffs(draw, neuron_case(draw, "Clip", **({} if draw.rarely() else bounds)))
