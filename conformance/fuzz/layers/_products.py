"""Values for the layers that sum products. No edge value is large enough to overflow a sum."""

import math
from typing import Any

from conformance.errors import Rejected, Undefined
from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance.layers.lookup import define
from conformance.schema.blobs import Shape


def with_values(draw: Draw, layer: dict[str, Any], shapes: list[Shape], tops: int = 1) -> dict[str, Any]:
    """A case with drawn bottoms and, half of the time, drawn blobs and top diffs too."""
    edges = EDGES + NON_FINITE * 3
    case = {"layer": layer, "bottoms": [draw.tensor(shape, edges) for shape in shapes], "tops": tops}
    try:
        definition = define(layer, shapes, tops, revision=draw.revision)
    except (Rejected, Undefined):
        return case
    for key, wanted in (("blobs", definition.blob_shapes), ("top_diffs", definition.top_shapes)):
        if sum(map(math.prod, wanted)) <= 500 and draw.chance():
            case[key] = [draw.tensor(shape, edges) for shape in wanted]
    return case
