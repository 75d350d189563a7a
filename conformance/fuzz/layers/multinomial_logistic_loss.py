from typing import Any

import numpy as np

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance.fuzz.layers._losses import item_labels, item_shape, loss_case


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = item_shape(draw)
    values = draw.tensor(shape, EDGES + NON_FINITE)
    prob = values if draw.chance(4) else np.asarray(np.abs(values) / 4)
    return loss_case(draw, "MultinomialLogisticLoss", [prob, item_labels(draw, shape)])
