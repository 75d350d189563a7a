from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._convolution import sliding_case


def draw_case(draw: Draw) -> dict[str, Any]:
    return sliding_case(draw, "Convolution")
