from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._operand import operand_case


def draw_case(draw: Draw) -> dict[str, Any]:
    return operand_case(draw, "Bias")
