import math

import numpy as np

from conformance.schema.blobs import Shape
from conformance_forks.selection.onnx import best, pick, suppress
from conformance_forks.ssd.detection_output.definition import DetectionOutput
from conformance_onnx.graph import INT64, Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: DetectionOutput, offsets: Value, scores: Value, priors: Value, *image: Value) -> Pass:
    boxes = decode(g, layer, per_prior(g, layer, offsets, 0, 4 * layer.box_classes), *read_priors(g, layer, priors))
    return [select(g, layer, boxes, per_prior(g, layer, scores, 1, layer.classes))], None


def per_prior(g: Graph, layer: DetectionOutput, bottom: Value, index: int, count: int) -> Value:
    """One of the bottoms as (images, priors, count). Caffe reads its first values, whatever its shape."""
    shape: Shape = layer.shapes[index]
    if shape[:1] == (layer.images,) and math.prod(shape[1:]) == layer.priors * count:
        return bottom.reshape([0, -1, count])
    first = g.Slice(bottom.reshape([-1]), [0], [layer.images * layer.priors * count])
    return first.reshape([layer.images, -1, count])


def read_priors(g: Graph, layer: DetectionOutput, priors: Value) -> list[Value]:
    """The boxes and the variances, each as (1, priors, 1, 4)."""
    if math.prod(layer.shapes[2]) != 8 * layer.priors:
        priors = g.Slice(priors.reshape([-1]), [0], [8 * layer.priors])
    return g.nodes("Split", 2, priors.reshape([2, -1, 1, 4]), axis=0, num_outputs=2)


def decode(g: Graph, layer: DetectionOutput, offsets: Value, priors: Value, variances: Value) -> Value:
    """The boxes, as (images, priors, classes of boxes, 4)."""
    moves = offsets.reshape([0, 0, layer.box_classes, 4])
    if layer.applies_variances:
        moves = moves * variances
    if layer.code_type == "CORNER":
        return priors + moves
    low, high = g.nodes("Split", 2, priors, axis=3, num_outputs=2)
    side = high - low
    if layer.code_type == "CORNER_SIZE":
        return priors + moves * g.Concat(side, side, axis=3)
    shift, growth = g.nodes("Split", 2, moves, axis=3, num_outputs=2)
    centre, half = shift * side + (low + high) * 0.5, g.Exp(growth) * (side * 0.5)
    return g.Concat(centre - half, centre + half, axis=3)


def select(g: Graph, layer: DetectionOutput, boxes: Value, scores: Value) -> Value:
    """The top, from scores of shape (images, priors, classes)."""
    images = g.Unsqueeze(g.Range(0, scores.size(0), 1), [1])
    nothing = g.constant(np.full((1, 7), -1, np.float32))
    if layer.marks_each_image:
        nothing = g.Pad(images.cast(), [0, 0, 0, 6], -1.0)
    if not layer.labels:
        return g.Unsqueeze(nothing, [0, 1])

    def by_group(values: Value) -> Value:
        """(images, labels, priors, k) as (images * labels, priors, k)."""
        return g.Reshape(values, g.Concat([-1], g.Shape(values, start=2), axis=0))

    count = len(layer.labels)
    scores = by_group(g.Gather(g.Transpose(scores, perm=[0, 2, 1]), layer.labels, axis=1))
    boxes = g.Transpose(boxes, perm=[0, 2, 1, 3])
    boxes = by_group(g.Expand(boxes, [1, count, 1, 1]) if layer.shared else g.Gather(boxes, layer.labels, axis=1))
    group, prior = suppress(g, boxes, scores, layer.suppression)

    image, score, box = group / count, pick(g, scores, group, prior), pick(g, boxes, group, prior)
    label = g.Gather([float(label) for label in layer.labels], g.Mod(group, count))
    columns = [g.Unsqueeze(column, [1]) for column in (image.cast(), label, score)]
    rows = g.Concat(*columns, g.Clip(box, 0.0, 1.0) if layer.clips else box, axis=1)
    if layer.keep_top_k and count > 1:  # With one class, suppression has already stopped at that many.
        staying = _among_the_best(g, g.Where(g.Equal(images, image), score, -np.inf), layer.keep_top_k)
        rows = g.Compress(rows, staying, axis=0)
    marks = g.Equal(g.Shape(rows, end=1), 0).cast(INT64) * g.Shape(nothing, end=1)
    return g.Unsqueeze(g.Concat(rows, g.Slice(nothing, [0], marks), axis=0), [0, 1])


def _among_the_best(g: Graph, table: Value, count: int) -> Value:
    """Whether each column holds one of the `count` best scores of some image. The other images have -inf there."""
    table = g.Pad(table, [0, 0, 0, 1], -np.inf)  # TopK needs a column even if nothing was found.
    values, columns = best(g, table, count)
    marks = g.ScatterElements(g.ConstantOfShape(g.Shape(table)), columns, (values > -np.inf).cast(), axis=1)
    return g.Slice(marks.sum([0]), [0], [-1]) > 0.0
