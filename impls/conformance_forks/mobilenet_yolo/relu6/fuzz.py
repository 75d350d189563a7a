from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(0, 5)
    param = {"negative_slope": draw.maybe(0.5, 0.1, 0, 1, 2.5, -1), "engine": draw.maybe("CAFFE", "CUDNN")}
    return {
        "layer": {"type": "ReLU6", draw.choice("relu6_param", "relu6_param", "relu_param"): param},
        "bottoms": [draw.tensor(shape, EDGES + NON_FINITE) * draw.choice(3, 2, 6)],
        "top_diffs": [draw.tensor(shape, NON_FINITE)],
    }
