from collections.abc import Iterator

import numpy as np

from conformance.layers.definition import Call
from conformance.schema.blobs import Array
from conformance_forks.fast_rcnn import FORK
from conformance_forks.fast_rcnn.regions import RegionPooling, check_coordinates


class ROIPooling(RegionPooling):
    """The maximum of each channel in each bin of a grid that is laid over each region of interest. The fork has a
    backward pass only on a GPU, so no gradient is checked.
    """

    fork = FORK
    has_backward = False

    def set_up(self) -> None:
        param = self.layer.roi_pooling_param
        self.pooled: tuple[int, int] = (param.pooled_h, param.pooled_w)
        self.scale: float = param.spatial_scale
        self.require(min(self.pooled) > 0, "pooled-size", "pooled_h and pooled_w must both be positive")
        self.features = self.legacy_shape(self.shapes[0])
        self.top_shapes = [(self.region_count(), self.features[1], *self.pooled)]

    def regions(self, rois: Array) -> Array:
        """The five values that are read of each row."""
        return rois.reshape(len(rois), -1)[:, :5]

    def check_values(self, call: Call) -> None:
        rois, items = self.regions(call.bottoms[1]), self.features[0]
        check_coordinates(rois, self.scale)
        is_in_batch = (rois[:, 0] > -1) & (rois[:, 0] < items)
        self.require(is_in_batch.all(), "image-range", f"a region names an image outside the batch of {items}")

    def rules_in_play(self, call: Call) -> Iterator[str]:
        rois = self.regions(call.bottoms[1])
        corners = (rois[:, 1:] * np.float32(self.scale)).astype(np.float64)
        cells = np.trunc(corners + np.copysign(0.5, corners))
        sides = cells[:, 2:] - cells[:, :2] + 1
        in_play = {
            "spatial-scale": self.scale != 1,
            "round-corners": (cells != corners).any(),
            "round-halves": (corners % 1 == 0.5).any(),
            "uneven-bins": (sides % self.pooled[::-1]).any(),
            "float-bins": any(map(_has_inexact_edge, np.maximum(sides.T, 1), self.pooled[::-1])),
            "outside": (cells < 0).any() or (cells >= self.features[:1:-1] * 2).any(),
            "inverted": (sides < 1).any(),
            "image-index": self.features[0] > 1,
            "loose-shapes": len(self.shapes[0]) < 4 or call.bottoms[1].size > rois.size,
            "non-finite": not np.isfinite(call.bottoms[0]).all(),
        }
        return (rule for rule, holds in in_play.items() if holds)


def _has_inexact_edge(sides: Array, bins: int) -> bool:
    """Whether float32 misses an edge between bins that is a whole number."""
    steps = np.arange(bins + 1, dtype=np.float32)[:, None]
    exact, single = steps * sides / bins, steps * (sides.astype(np.float32) / np.float32(bins))
    return bool(((exact % 1 == 0) & (single != exact)).any())
