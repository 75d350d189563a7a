import math

import numpy as np

from conformance_forks.segnet.segnet_upsample.definition import Upsample
from conformance_onnx.graph import INT64, Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Upsample, bottom: Value, mask: Value) -> Pass:
    """MaxUnpool and a plain scatter leave open which of several values stays, so all but the last become 0."""
    count, indices = math.prod(layer.shapes[0][2:]), mask.reshape([0, 0, -1])
    cells, blank = indices.cast(INT64), indices * 0.0
    zeros = g.Pad(blank, [0, 0, 0, 0, 0, math.prod(layer.size) - count])  # OpenCV 4 cannot scatter into a constant.
    numbers = blank + np.arange(1, count + 1, dtype=np.float32).reshape(1, 1, -1)
    last = g.ScatterElements(zeros, cells, numbers, axis=2, reduction="max")
    kept = g.Where(g.Equal(g.GatherElements(last, cells, axis=2), numbers), bottom.reshape([0, 0, -1]), 0.0)
    top = g.ScatterElements(zeros, cells, kept, axis=2, reduction="add").reshape([0, 0, *layer.size])
    return [top], lambda diff: [g.GatherElements(diff.reshape([0, 0, -1]), cells, axis=2).reshape(layer.shapes[0])]
