import math

import numpy as np

from conformance_forks.faster_rcnn.proposal.definition import ProposalLayer
from conformance_forks.selection.onnx import suppress
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: ProposalLayer, scores: Value, deltas: Value, im_info: Value, *unread: Value) -> Pass:
    count = 3 * len(layer.scales)
    sides = np.kron([[23, 12], [16, 16], [11, 22]], np.array(layer.scales)[:, None]).astype(np.float32)
    rows, columns = (g.Range(0, scores.size(axis), 1).cast() for axis in (2, 3))
    cells = g.Unsqueeze(rows, [1, 2]) * [0.0, 1.0] + g.Unsqueeze(columns, [1]) * [1.0, 0.0]
    moves = g.Transpose(deltas, perm=[0, 2, 3, 1]).reshape([-1, count, 4])
    shifts, growths = g.nodes("Split", 2, moves, axis=2, num_outputs=2)
    centres = cells.reshape([-1, 1, 2]) * layer.feat_stride + 8.0 + shifts * sides
    half = g.Exp(growths) * (sides / 2)

    info = g.Gather(im_info, 0)
    last = g.Gather(info, [1, 0]) - 1.0
    low, high = (g.Max(g.Min(ends.reshape([-1, 2]), last), 0.0) for ends in (centres - half, centres + half))
    is_long = high - low + 1.0 >= g.Gather(info, 2) * layer.min_size
    is_large = g.Gather(is_long, 0, axis=1) & g.Gather(is_long, 1, axis=1)
    objects = g.Transpose(g.Slice(scores, [count], [2 * count], [1]), perm=[0, 2, 3, 1]).reshape([-1])
    boxes, ranked = g.Concat(low, high, axis=1), g.Where(is_large, objects, -math.inf)
    _, kept = suppress(g, g.Unsqueeze(boxes, [0]), g.Unsqueeze(ranked, [0]), layer.suppression)
    tops = [g.Gather(g.Pad(boxes, [0, 1, 0, 0]), kept)]
    if layer.top_count == 2:
        tops.append(g.Gather(g.Unsqueeze(objects, [1]), kept))
    return tops, None
