from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers import convolution


def draw_case(draw: Draw) -> dict[str, Any]:
    case = convolution.draw_case(draw)
    return case | {"layer": case["layer"] | {"type": "DepthwiseConvolution"}}
