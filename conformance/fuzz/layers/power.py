from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._neuron import affine, neuron_case


def draw_case(draw: Draw) -> dict[str, Any]:
    power = draw.maybe(2, 3, 0.5, -1, -0.5, -2, 4, 0.75, 1.5, -0.75, 1, 0)
    return neuron_case(draw, "Power", power=power, **affine(draw))
