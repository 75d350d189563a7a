import numpy as np

from conformance_forks.faceboxes.faceboxes_prior_box.definition import PriorBox
from conformance_forks.ssd.prior_box.onnx import centred, place, sides, top
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: PriorBox, features: Value, image: Value) -> Pass:
    boxes = []
    for size, its_sides in zip(layer.min_sizes, sides(layer)):
        count = {32: 4, 64: 2}.get(int(size), 1)
        y, x = (np.indices((count, count)).reshape(2, -1) - count // 2) * size / 4
        boxes += [np.column_stack([x, y, x, y]) + centred(its_sides[0] - 1), centred(its_sides[1:])]
    return [top(g, layer, place(g, layer, features, image, np.concatenate(boxes)))], None
