"""At fixed sizes the priors follow from constants alone, so an exported model holds them as one initializer."""

from collections.abc import Sequence

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.pspnet.interp.onnx import with_four_axes
from conformance_forks.ssd.prior_box.definition import PriorBox
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: PriorBox, features: Value, image: Value) -> Pass:
    return [top(g, layer, place(g, layer, features, image, centred(sides(layer))))], None


def sides(layer: PriorBox) -> Array:
    """The width and height of the boxes that each min_size gives a cell, as (sizes, boxes, 2)."""
    sizes, roots = np.array(layer.min_sizes, float)[:, None], np.sqrt([1, *layer.ratios])
    found = np.stack([sizes * roots, sizes / roots], axis=2)
    if layer.max_sizes:
        found = np.insert(found, 1, np.sqrt(sizes * np.array(layer.max_sizes)[:, None]), axis=1)
    return found


def centred(sizes: Array) -> Array:
    """The corners of boxes of some widths and heights about the origin."""
    return np.concatenate([-sizes, sizes], axis=-1) / 2


def place(g: Graph, layer: PriorBox, features: Value, image: Value, boxes: Array, down: Array | None = None) -> Value:
    """Corners in pixels about the centre of a cell, laid on every cell: (rows, columns, boxes, 4).

    `down` moves each box by a share of the step between rows.
    """

    def plane(bottom: Value, index: int, sizes: Sequence[float], is_given: bool = False) -> Value:
        if g.dynamic and not is_given:
            return with_four_axes(bottom, len(layer.shapes[index])).sizes(2, 4).cast()
        return g.constant([float(size) for size in sizes])

    cells, pixels = plane(features, 0, layer.cells), plane(image, 1, layer.image, bool(layer.given_image))
    step = g.constant(list(layer.given_step)) if layer.given_step else pixels / cells
    rows, columns = (g.Range(0.0, g.Gather(cells, axis), 1.0) + layer.offset for axis in (0, 1))
    rows = rows.reshape([-1, 1, 1, 1])
    if down is not None:
        rows = rows + down.astype(np.float32)[:, None]
    indices = columns.reshape([-1, 1, 1]) * [1.0, 0.0, 1.0, 0.0] + rows * [0.0, 1.0, 0.0, 1.0]
    corners = indices * g.Gather(step, [1, 0, 1, 0]) + boxes.reshape(-1, 4).astype(np.float32)
    return corners / g.Gather(pixels, [1, 0, 1, 0])


def top(g: Graph, layer: PriorBox, corners: Value) -> Value:
    """The boxes, clipped if the layer says so, followed by their variances."""
    halves = [g.Clip(corners, 0.0, 1.0) if layer.clip else corners, g.Expand(layer.variances, g.Shape(corners))]
    return g.Concat(*halves, axis=0).reshape([1, 2, -1])
