from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._recurrent import recurrent_case


def draw_case(draw: Draw) -> dict[str, Any]:
    return recurrent_case(draw, "LSTM", states=2)
