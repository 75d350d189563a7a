import math
from collections.abc import Iterator

import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding, all_finite, sum_rounding
from conformance.schema.blobs import Array
from conformance_forks.fast_rcnn.regions import RegionPooling, check_coordinates
from conformance_forks.intel import FORK


class PSROIPooling(RegionPooling):
    """R-FCN's position-sensitive pooling: the mean in each bin of a grid over each region of interest, where each bin
    reads channels of its own. R-FCN's own Caffe has this layer only on a GPU.
    """

    fork = FORK

    def set_up(self) -> None:
        param = self.layer.psroi_pooling_param
        self.scale: float = param.spatial_scale
        self.output_dim: int = param.output_dim
        self.group_size: int = param.group_size
        self.require(min(self.output_dim, self.group_size) > 0, "sizes", "output_dim and group_size must be positive")
        self.features = self.legacy_shape(self.shapes[0])
        channels, wanted = self.features[1], self.output_dim * self.group_size**2
        self.require(channels == wanted, "sizes", f"output_dim and group_size need {wanted} channels, not {channels}")
        self.top_shapes = [(self.region_count(), self.output_dim, self.group_size, self.group_size)]

    def regions(self, rois: Array) -> Array:
        """Caffe steps by five values from one region to the next, however long the rows are."""
        return rois.reshape(-1)[: 5 * len(rois)].reshape(-1, 5)

    def check_values(self, call: Call) -> None:
        rois = self.regions(call.bottoms[1])
        check_coordinates(rois, self.scale)
        if not ((rois[:, 0] > -1) & (rois[:, 0] < self.features[0])).all():
            raise Undefined("a region names an image outside the batch, which Caffe reads out of bounds")

    def rules_in_play(self, call: Call) -> Iterator[str]:
        rois = self.regions(call.bottoms[1]).astype(np.float64)
        corners = rois[:, 1:]
        ends = (np.trunc(corners + np.copysign(0.5, corners)) + np.array([0, 0, 1, 1])) * self.scale
        sides = ends[:, 2:] - ends[:, :2]
        steps = np.maximum(sides, 0.1) / self.group_size
        edges = ends[:, :2] + steps * np.arange(self.group_size + 1)[:, None, None]
        is_nearly_whole = np.abs(edges - np.round(edges)) < 1e-6 * (np.abs(edges) + np.abs(sides))
        is_inexact = (steps != steps.astype(np.float32)) | (ends != ends.astype(np.float32)).any(axis=1, keepdims=True)
        in_play = {
            "channel-order": self.group_size > 1,
            "spatial-scale": self.scale != 1,
            "round-corners": (corners % 1).any(),
            "round-halves": (corners % 1 == 0.5).any(),
            "uneven-bins": (edges % 1).any(),
            "float-bins": (is_nearly_whole & is_inexact).any(),
            "outside": (ends < 0).any() or (ends > self.features[:1:-1] * 2).any(),
            "tiny-region": (sides < 0.1).any(),
            "image-index": self.features[0] > 1,
            "loose-shapes": len(self.shapes[0]) < 4 or call.bottoms[1].size > rois.size,
            "non-finite": not all_finite(call.bottoms[0], *(call.top_diffs or ())),
        }
        return (rule for rule, holds in in_play.items() if holds)

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if output != "tops" and call.top_diffs:
            return sum_rounding(self.top_shapes[0][0], call.top_diffs[0])
        # A mean errs by the size of its terms, for which the largest value of the bin's channel stands.
        planes = np.abs(call.bottoms[0]).reshape(*self.features[:2], -1)
        peaks = planes.max(axis=(0, 2), where=np.isfinite(planes), initial=0)
        cells = math.prod(min(size, size // self.group_size + 2) for size in self.features[2:])
        return Rounding(16 + cells / 4, peaks.reshape(self.top_shapes[0][1:]))
