from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._classes import scores_and_labels


def draw_case(draw: Draw) -> dict[str, Any]:
    axis, ignore, bottoms = scores_and_labels(draw)
    param = {"top_k": draw.choice(None, 2, 2, 3, 1, 4, 0), "axis": axis, "ignore_label": ignore}
    tops = 3 if draw.rarely() else draw.integer(1, 2)
    return {"layer": {"type": "Accuracy", "accuracy_param": param}, "bottoms": bottoms, "tops": tops}
