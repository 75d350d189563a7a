"""What the harness knows of regions of interest, which are rows of (image, xmin, ymin, xmax, ymax)."""

import math

import numpy as np

from conformance.cases.seeded import Stream
from conformance.errors import Undefined
from conformance.fuzz.draw import Draw
from conformance.layers.definition import Definition
from conformance.schema.blobs import Array, Shape


def check_coordinates(rois: Array, scale: float) -> None:
    """Refuse regions that do not fit Caffe's integers, with room for their widths."""
    with np.errstate(all="ignore"):
        fits = (np.abs(rois[:, 0]) < 1 << 31).all() and ((np.abs(rois[:, 1:]) + 2) * abs(scale) < 1 << 29).all()
    if not fits:
        raise Undefined("a region is not finite, or overflows Caffe's 32-bit integers")


def example_regions(count: int, features: Shape, scale: float, image: Shape) -> Array:
    """Seeded regions of all sizes, which lie within the image and on its map of features."""
    extent = np.array(features[:1:-1]) / (scale if scale > 0 else 1)
    if len(image) == 4 and image != features:
        extent = np.minimum(extent, image[:1:-1])
    sides, places = Stream("regions").uniform(count * 4).reshape(2, count, 2)
    sides = 0.1 + 0.8 * sides
    start = places * (1 - sides)
    corners = np.hstack([start, start + sides]) * np.tile(np.maximum(extent - 1, 0), 2)
    return np.column_stack([np.arange(count) % features[0], corners]).astype(np.float32)


def draw_regions(draw: Draw, features: Shape, scale: float) -> Array:
    """Regions for a fuzzer. Some are inverted or leave the map, and some have corners halfway between two cells."""
    count = draw.grown(draw.integer(1, 4), 40)
    reach = math.ceil(max(features[2:]) * draw.choice(1, 1, 2, 12) / (abs(scale) or 1))
    step = draw.choice(1, 0.5, 0.37) * max(1, reach // 100)
    places = np.arange(-draw.choice(0, 0, 6), math.ceil(reach / step) + 1) * step
    corners = draw.pick((count, 2, 2), places)
    if not draw.chance(5):
        corners = np.sort(corners, axis=1)
    return np.column_stack([draw.labels((count,), features[0]), corners.reshape(count, 4)])


class RegionPooling(Definition):
    """A layer whose first bottom holds features, and whose second has a row for each region of interest."""

    bottom_range = (2, 2)
    label_bottoms = (1,)
    features: Shape
    scale: float

    def regions(self, rois: Array) -> Array:
        """A view of the five values that are read for each region."""
        raise NotImplementedError

    def region_count(self) -> int:
        """The number of rows, each of which must hold a whole region."""
        count, *row = self.legacy_shape(self.shapes[1])
        if math.prod(row) < 5:
            raise Undefined(f"a region has {math.prod(row)} values and not 5, so Caffe reads out of bounds")
        return count

    def example_bottom(self, index: int, image: Shape) -> Array | None:
        if index == 0:
            return None
        rois = np.zeros(self.shapes[1], np.float32)
        self.regions(rois)[:] = example_regions(len(rois), self.features, self.scale, image)
        return rois
