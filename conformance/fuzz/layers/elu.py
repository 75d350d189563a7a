from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._neuron import neuron_case


def draw_case(draw: Draw) -> dict[str, Any]:
    return neuron_case(draw, "ELU", alpha=draw.maybe(0.5, 2, 1.6733, 0.1, -1, 0))
