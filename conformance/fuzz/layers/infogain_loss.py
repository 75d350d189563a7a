from typing import Any

import numpy as np

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance.fuzz.layers._classes import loss_param, scores_and_labels
from conformance.fuzz.layers._losses import loss_case


def draw_case(draw: Draw) -> dict[str, Any]:
    axis, ignore, (scores, labels) = scores_and_labels(draw, most_classes=300)
    classes = scores.shape[(1 if axis is None else axis) % scores.ndim]
    shape = draw.choice((classes, classes), (1, 1, classes, classes), (draw.rarely_one_more(classes**2),))
    matrix = draw.tensor(shape, EDGES + NON_FINITE)
    param = loss_param(draw, ignore) | {"normalize": True if draw.rarely() else None}
    bottoms = [scores, labels, matrix if draw.chance(3) else np.abs(matrix)]
    case = loss_case(draw, "InfogainLoss", bottoms, infogain_loss_param={"axis": axis}, loss_param=param)
    if draw.chance(4):
        case["tops"], case["layer"]["loss_weight"] = 2, [draw.choice(1, 2), draw.choice(0, 1)]
    return case
