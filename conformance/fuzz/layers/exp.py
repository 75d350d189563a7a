from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._neuron import affine, base, neuron_case


def draw_case(draw: Draw) -> dict[str, Any]:
    return neuron_case(draw, "Exp", base=base(draw), **affine(draw))
