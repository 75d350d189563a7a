"""What the recurrent layers share."""

from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance.schema.blobs import Array, Shape


def cont(draw: Draw, shape: Shape) -> Array:
    """The flags that continue (1) or restart (0) a sequence, and sometimes other numbers."""
    return draw.pick(shape, draw.choice([1, 1, 0], [1], [0, 1], [1, 0, 0.5, 2, -1]))


def tensor(draw: Draw, shape: Shape) -> Array:
    """Values of that shape, or rarely of another."""
    return draw.tensor(draw.shape(0, 3) if draw.chance(80) else shape, EDGES + NON_FINITE)


def recurrent_case(draw: Draw, layer_type: str, states: int) -> dict[str, Any]:
    steps, streams, hidden = draw.small_shape(3, 3, max_size=5)
    steps, streams, hidden = draw.grown(steps, most=40), draw.grown(streams), draw.grown(hidden, most=80)
    bottoms = [tensor(draw, (steps, streams, *draw.shape(1, 3, max_values=8))), cont(draw, (steps, streams))]
    if draw.chance(3):
        bottoms.append(tensor(draw, (streams, *draw.shape(1, 2, max_size=3))))
    expose = draw.maybe(True, True, False)
    exposed = states if expose else 0
    bottoms += [tensor(draw, (1, streams, hidden)) for _ in range(exposed)]
    param: dict[str, Any] = {"num_output": 0 if draw.rarely() else hidden, "expose_hidden": expose}
    if draw.chance(10):
        kind = draw.choice("xavier", "msra", "gaussian", "positive_unitball", "bilinear")
        param[draw.choice("weight_filler", "bias_filler")] = {"type": kind}
    layer = {"type": layer_type, "recurrent_param": param}
    return {"layer": layer, "bottoms": bottoms, "tops": draw.rarely_one_more(1 + exposed)}
