import numpy as np

from conformance_forks.faceboxes_lqy.faceboxes_lqy_prior_box.definition import PriorBox
from conformance_forks.ssd.prior_box import onnx as ssd
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: PriorBox, features: Value, image: Value) -> Pass:
    if not layer.fixed_sizes:
        return ssd.build(g, layer, features, image)
    roots, boxes = np.sqrt(layer.fixed_ratios or [1, *layer.ratios]), []
    for size, density in zip(layer.fixed_sizes, layer.densities):
        sides = np.column_stack([size * roots, size / roots])
        if not layer.fixed_ratios:
            sides[0] = np.floor(size)
        y, x = (np.indices((density, density)).reshape(2, -1) + 0.5) * np.floor(size / density) - np.floor(size / 2)
        boxes.append((ssd.centred(sides)[:, None] + np.column_stack([x, y, x, y])).reshape(-1, 4))
    corners = ssd.place(g, layer, features, image, np.concatenate(boxes))
    corners = g.Min(g.Max(corners, [0.0, 0.0, -np.inf, -np.inf]), [np.inf, np.inf, 1.0, 1.0])
    return [ssd.top(g, layer, corners)], None
