import numpy as np

from conformance_forks.ssd.prior_box.onnx import centred, place, sides, top
from conformance_forks.textboxes.textboxes_prior_box.definition import PriorBox
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: PriorBox, features: Value, image: Value) -> Pass:
    boxes = centred(sides(layer)[0]).repeat(2, axis=0)
    return [top(g, layer, place(g, layer, features, image, boxes, down=np.resize([0, 0.5], len(boxes))))], None
