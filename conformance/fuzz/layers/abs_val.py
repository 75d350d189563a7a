from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._neuron import neuron_case, with_any_diffs


def draw_case(draw: Draw) -> dict[str, Any]:
    return with_any_diffs(draw, neuron_case(draw, "AbsVal"))
