"""What the fuzzers of both detectors draw."""

import math
from typing import Any

import numpy as np

from conformance.cases.seeded import Stream
from conformance.fuzz.draw import Draw
from conformance.schema.blobs import Array, Shape


def draw_param(draw: Draw, boxes: int, classes: int, anchors: int, unit: float) -> dict[str, Any]:
    """The fields that both have, with anchors of about `unit`."""
    return {
        "num_classes": None if draw.rarely() else classes,
        "num_box": boxes,
        "confidence_threshold": draw.choice(0.3, 0.5, None, 0.1, 0, 0.99),
        "nms_threshold": draw.choice(None, 0.2, 0.7, 0.5, 0, 1.5),
        "biases": [unit * draw.choice(1, 2, 0.7, 3.42) for _ in range(2 * anchors)],
    }


def draw_logits(draw: Draw, shape: Shape) -> Array:
    """Logits that all differ a little, since the order of equal scores is left to the C++ library's sort."""
    noise = Stream(f"{shape} {draw.integer(0, 255)}").normal(math.prod(shape)).reshape(shape)
    return (draw.tensor(shape, ()) * draw.choice(0.5, 1) + noise / 8).astype(np.float32)
