from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def _sizes(draw: Draw, name: str, field: str, low: int, high: int) -> dict[str, Any]:
    """One size, a list, or the `_h` and `_w` fields, and now and then a field that is not read."""
    height, width = draw.integer(low, high), draw.integer(low, high)
    pair = {f"{name}_h": height, f"{name}_w": width}
    if draw.chance(15):
        return draw.choice(
            {field: [low], **pair}, {field: [height], f"{name}_w": width}, {field: [height, width, high]}
        )
    return draw.choice({field: [height]}, {field: [height, width]}, pair)


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = (*draw.shape(2, 2, 3), draw.grown(draw.integer(3, 8)), draw.grown(draw.integer(3, 8)))
    param = {
        **_sizes(draw, "kernel", "kernel_size", 1, 5 if draw.large else 3),
        **_sizes(draw, "stride", "stride", 1, 3),
        **_sizes(draw, "pad", "pad", 0, 2),
        "dilation": draw.choice(None, None, None, [2], [1, 2], [3, 1], [0]),
        "bias_term": draw.maybe(False, True),
        "num_output": draw.maybe(shape[1], 7),
        "group": draw.maybe(shape[1], 5),
        "axis": 2 if draw.rarely() else None,
    }
    if draw.chance(15):
        shape = draw.shape(1, 5)
    return {
        "layer": {"type": "ConvolutionDepthwise", "convolution_param": param},
        "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)],
    }
