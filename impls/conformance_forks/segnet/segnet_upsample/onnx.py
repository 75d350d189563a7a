import math

import numpy as np

from conformance_forks.segnet.segnet_upsample.definition import Upsample
from conformance_onnx.graph import INT64, Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Upsample, bottom: Value, mask: Value) -> Pass:
    """MaxUnpool and a plain scatter leave open which of several values stays, so each cell looks up its last one."""
    cells = mask.reshape([0, 0, -1]).cast(INT64)
    numbers = g.Expand(np.arange(1, math.prod(layer.shapes[0][2:]) + 1, dtype=np.float32), g.Shape(cells))
    zeros = g.Expand(np.zeros(1, np.float32), g.Concat(g.Shape(cells, end=2), [math.prod(layer.size)], axis=0))
    last = g.ScatterElements(zeros, cells, numbers, axis=2, reduction="max").cast(INT64)
    after_a_zero = g.Pad(bottom.reshape([0, 0, -1]), [0, 0, 1, 0, 0, 0])
    top = g.GatherElements(after_a_zero, last, axis=2).reshape([0, 0, *layer.size])
    return [top], lambda diff: [g.GatherElements(diff.reshape([0, 0, -1]), cells, axis=2).reshape(layer.shapes[0])]
