from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._neuron import neuron_case


def draw_case(draw: Draw) -> dict[str, Any]:
    return neuron_case(draw, "Threshold", threshold=draw.maybe(1, -1, 0.5, 0.237, -0.237, 1e-8, 0))
