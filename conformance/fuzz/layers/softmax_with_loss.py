from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._classes import loss_param, scores_and_labels


def draw_case(draw: Draw) -> dict[str, Any]:
    axis, ignore, bottoms = scores_and_labels(draw)
    layer = {
        "type": "SoftmaxWithLoss",
        "softmax_param": {"axis": axis},
        "loss_param": loss_param(draw, ignore),
        "loss_weight": draw.maybe(0.5, 3, -1, 0),
    }
    return {"layer": layer, "bottoms": bottoms, "tops": draw.rarely_one_more(1)}
