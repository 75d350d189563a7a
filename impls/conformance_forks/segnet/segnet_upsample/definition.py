import math
from collections.abc import Iterator

import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition
from conformance_forks.segnet import FORK


class Upsample(Definition):
    """Undoes a MAX pooling. Each value goes to the cell of its plane that the mask names, and the other cells are 0.

    The mask is the second bottom. In a net it is the second top of a Pooling.
    """

    fork = FORK
    bottom_range = (2, 2)
    label_bottoms = (1,)

    def set_up(self) -> None:
        param, (shape, mask_shape) = self.layer.upsample_param, self.shapes
        message = f"the bottom and the mask must have one shape of four axes, not {shape} and {mask_shape}"
        self.require(len(shape) == 4 and shape == mask_shape, "mask-shape", message)
        self.has_size = param.HasField("upsample_h") and param.HasField("upsample_w")
        self.scale, self.pad_out = (2, 2), (False, False)
        if self.has_size:
            self.size = param.upsample_h, param.upsample_w
            fits = all(1 < side < 1 << 31 for side in self.size)
            self.require(fits, "invalid-sizes", "upsample_h and upsample_w must be at least 2")
        else:
            self._read_scale()
            height, width = (side * scale - pad for side, scale, pad in zip(shape[2:], self.scale, self.pad_out))
            self.size = height, width
            if max(self.size) >= 1 << 31:
                raise Undefined("the top's size overflows Caffe's 32-bit integers")
        self.top_shapes = [shape[:2] + self.size]

    def _read_scale(self) -> None:
        param = self.layer.upsample_param
        square, height, width = map(param.HasField, ("scale", "scale_h", "scale_w"))
        whole = height == width and not (square and height)
        self.require(whole, "scale-fields", "give scale, or both scale_h and scale_w")
        self.scale = (param.scale_h, param.scale_w) if height else (param.scale, param.scale)
        self.require(all(1 < scale < 1 << 31 for scale in self.scale), "invalid-sizes", "a scale must be at least 2")
        self.pad_out = param.pad_out_h, param.pad_out_w
        fits = all(scale == 2 for scale, pad in zip(self.scale, self.pad_out) if pad)
        self.require(fits, "scale-fields", "pad_out_h and pad_out_w need a scale of 2")

    def label_limit(self) -> int:
        return math.prod(self.size)

    def check_values(self, call: Call) -> None:
        mask = call.bottoms[1]
        if not ((mask > -1) & (mask < 1 << 31)).all():
            raise Undefined(
                "the mask holds a negative index or no number, and Caffe writes outside the plane. Pooling gives -1 "
                "for a window that is empty, or all NaN or -inf"
            )
        last = int(mask.max())
        message = f"the mask holds {last}, beyond a plane of {self.size}; the top must have the size that was pooled"
        self.require(last < self.label_limit(), "index-range", message)

    def gradient_is_defined(self, call: Call) -> bool:
        """On the CPU, backward checks the mask against the scales, which are never set if the size is given."""
        return not self.has_size

    def _repeats_an_index(self, call: Call) -> bool:
        cells = np.sort(np.trunc(call.bottoms[1]).reshape(*self.shapes[0][:2], -1))
        return bool((cells[..., 1:] == cells[..., :-1]).any())

    def is_derivative(self, call: Call) -> bool:
        return not self._repeats_an_index(call)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param, (bottom, mask) = self.layer.upsample_param, call.bottoms
        repeats = self._repeats_an_index(call)
        in_play = {
            "size": self.has_size,
            "scale": self.scale != (2, 2),
            "pad-out": any(self.pad_out),
            "lone-size": param.HasField("upsample_h") != param.HasField("upsample_w"),
            "repeated-index": repeats,
            "repeated-gradient": repeats and not self.has_size,
            "fractional-index": (mask % 1).any(),
            "non-finite": not np.isfinite(bottom).all(),
        }
        return (rule for rule, holds in in_play.items() if holds)
