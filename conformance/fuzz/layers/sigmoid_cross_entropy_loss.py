from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance.fuzz.layers._classes import loss_param
from conformance.fuzz.layers._losses import loss_case, matching_tensors


def draw_case(draw: Draw) -> dict[str, Any]:
    logits, shape = matching_tensors(draw)
    ignore = draw.maybe(0, 1, -1, 255)
    targets = draw.tensor(shape, EDGES + NON_FINITE) if draw.chance(4) else draw.labels(shape, 2, ignore)
    return loss_case(draw, "SigmoidCrossEntropyLoss", [logits, targets], loss_param=loss_param(draw, ignore))
