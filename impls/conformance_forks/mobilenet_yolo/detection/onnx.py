"""How both detectors decode their boxes and choose their rows."""

from collections.abc import Sequence

import numpy as np

from conformance_forks.mobilenet_yolo.detection.definition import Detector
from conformance_forks.selection.onnx import suppress
from conformance_onnx.graph import Graph, Value


def as_images(g: Graph, layer: Detector, bottoms: Sequence[Value]) -> list[Value]:
    """The bottoms that are read, with four axes."""
    ranks = [len(shape) for shape in layer.shapes[: len(layer.heads)]]
    return [x if rank == 4 else g.Unsqueeze(x, list(range(rank, 4))) for x, rank in zip(bottoms, ranks)]


def decode(g: Graph, layer: Detector, images: Sequence[Value]) -> tuple[Value, Value, Value]:
    """For each anchor of each cell: its box, its objectness and the logits of its classes."""
    parts = []
    for image, head, depth, shape in zip(images, layer.heads, layer.depths, layer.grids):
        if shape[1] > layer.boxes * depth:
            image = g.Slice(image, [0], [layer.boxes * depth], [1])
        logits = g.Transpose(image, perm=[0, 2, 3, 1]).reshape([0, -1, layer.boxes, depth])
        rows, columns = (g.Range(0, image.size(axis), 1).cast() for axis in (2, 3))
        cells = g.Unsqueeze(rows, [1, 2]) * [0.0, 1.0] + g.Unsqueeze(columns, [1]) * [1.0, 0.0]
        grid = g.Gather(g.Shape(image), [3, 2]).cast()
        centres = (cells.reshape([-1, 1, 2]) + g.Sigmoid(g.Slice(logits, [0], [2], [3]))) / grid
        sides = g.Exp(g.Slice(logits, [2], [4], [3])) * np.array(head.anchors, np.float32)
        half = sides / (grid * float(2 * head.stride))
        decoded = g.Concat(centres - half, centres + half, g.Slice(logits, [4], [5 + layer.classes], [3]), axis=3)
        parts.append(decoded.reshape([-1, 5 + layer.classes]))
    boxes, objectness, classes = g.nodes("Split", 3, g.Concat(*parts, axis=0), [4, 1, layer.classes], axis=1)
    return boxes, g.Sigmoid(objectness), classes


def kept_of(g: Graph, layer: Detector, boxes: Value, scores: Value) -> Value:
    """The indices that survive the suppression, of boxes (n, 4) with n scores in any shape."""
    return suppress(g, g.Unsqueeze(boxes, [0]), scores.reshape([1, -1]), layer.suppression)[1]


def top_of(g: Graph, boxes: Value, labels: Value, scores: Value, image: Value) -> Value:
    """The rows of the kept boxes, whose labels and scores are columns. Without any, a row of -1 for each image."""
    rows = g.Concat(scores * 0.0, labels.cast() + 1.0, scores, boxes, axis=1)
    fillers = g.Where(g.Equal(rows.size(0), 0), image.size(0), 0)
    numbers = g.Unsqueeze(g.Range(0, fillers, 1).cast(), [1])
    nothing = numbers * [1.0, 0, 0, 0, 0, 0, 0] + [0.0, -1, -1, -1, -1, -1, -1]
    return g.Unsqueeze(g.Concat(rows, nothing, axis=0), [0, 1])
