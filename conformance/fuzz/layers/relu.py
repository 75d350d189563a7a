from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._neuron import engine, neuron_case, with_any_diffs


def draw_case(draw: Draw) -> dict[str, Any]:
    slope = draw.maybe(0.5, 0.1, 0, 1, 2.5, -1, 0.001)
    return with_any_diffs(draw, neuron_case(draw, "ReLU", negative_slope=slope, engine=engine(draw)))
