from typing import Any

import numpy as np

from conformance.fuzz.draw import Draw

SIZES = (30, 8, 21, 60.8, 30.4, 111, 0.5, 32, 64)
RATIOS = (2, 3, 0.5, 1, 1 / 3, 1.5, 10)


def draw_case(draw: Draw) -> dict[str, Any]:
    sizes = [draw.choice(*SIZES) for _ in range(0 if draw.rarely() else draw.integer(1, 3))]
    return case_of(draw, {**draw_sizes(draw, sizes), **draw_boxes(draw), **draw_grid(draw)})


def draw_sizes(draw: Draw, sizes: list[float]) -> dict[str, Any]:
    larger = [size + (0 if draw.rarely() else draw.choice(30, 0.25, 44.5)) for size in sizes] if draw.chance() else []
    return {"min_size": [*sizes, draw.choice(0, 5)] if draw.rarely() else sizes, "max_size": larger}


def draw_boxes(draw: Draw) -> dict[str, Any]:
    """The fields that every fork's PriorBox has, apart from the sizes."""
    variances = ([0.1, 0.2], [0]) if draw.rarely() else ([], [0.1, 0.1, 0.2, 0.2], [0.3], [1, 2, 3, 4])
    return {
        "aspect_ratio": [draw.choice(*RATIOS) for _ in range(draw.integer(0, 3))],
        "flip": draw.maybe(False, True),
        "clip": draw.maybe(True, False),
        "variance": draw.choice(*variances),
    }


def draw_grid(draw: Draw) -> dict[str, Any]:
    param: dict[str, Any] = {"offset": draw.maybe(0.5, 0, 1, 0.3, -0.5)}
    for both, each, values in (("img_size", "img", (300, 97, 16)), ("step", "step", (8, 16, 7.5, 100))):
        pair = [f"{each}_h", f"{each}_w"]
        names = draw.choice(pair[:1], [both, *pair]) if draw.rarely() else draw.choice([], [both], pair)
        param |= {name: 0 if draw.rarely() else draw.choice(*values) for name in names}
    return param


def case_of(draw: Draw, param: dict[str, Any]) -> dict[str, Any]:
    cells = (draw.integer(1, 2), 1, draw.grown(draw.integer(1, 4), 40), draw.grown(draw.integer(1, 4), 40))
    features = draw.small_shape(1, 5) if draw.chance(10) else cells
    image = draw.small_shape(1, 5) if draw.rarely() else (1, 1, draw.choice(40, 7, 75), draw.choice(40, 13, 64))
    bottoms = [np.zeros(shape, np.float32) for shape in (features, image)]
    return {"layer": {"type": "PriorBox", "prior_box_param": param}, "bottoms": bottoms}
