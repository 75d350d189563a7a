from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._neuron import neuron_case, with_any_diffs


def draw_case(draw: Draw) -> dict[str, Any]:
    phase, own_phase = draw.choice("TEST", "TRAIN"), draw.maybe("TEST", "TRAIN")
    certain = draw.choice(-0.5, 1.5) if draw.chance(10) else draw.choice(0, 1)
    ratio = certain if draw.chance(3) else draw.maybe(0.5, 0.3, 0.9)
    case = neuron_case(draw, "Dropout", dropout_ratio=ratio)
    case["layer"]["phase"] = own_phase
    return with_any_diffs(draw, case) | {"phase": phase}
