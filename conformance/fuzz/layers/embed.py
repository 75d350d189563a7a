from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._products import with_values


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(0, 4, max_values=40)
    rows = 0 if draw.rarely() else draw.grown(draw.integer(1, 6))
    outputs = 0 if draw.rarely() else draw.grown(draw.integer(1, 6))
    param = {"input_dim": rows, "num_output": outputs, "bias_term": draw.maybe(False, True)}
    case = with_values(draw, {"type": "Embed", "embed_param": param}, [shape])
    return case | {"bottoms": [draw.labels(shape, max(rows, 1))]}
