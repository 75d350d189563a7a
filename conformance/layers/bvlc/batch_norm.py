from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from conformance.errors import Undefined
from conformance.layers.bvlc._classes import around
from conformance.layers.bvlc._moments import Moments
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.fillers import constant
from conformance.layers.tolerance import FLT_EPSILON, Rounding, all_finite
from conformance.schema.blobs import Array


class BatchNorm(Definition):
    """Each channel less its mean, over its deviation. The blobs are sums of means, of variances and of weights."""

    blobs_have_gradients = False
    runs_in_place = True
    backward_runs_in_place = True
    backward_reads = ()
    stopped_diff = "gradient"
    is_fusible = True

    def set_up(self) -> None:
        param, specs, shape = self.layer.batch_norm_param, self.layer.param, self.shapes[0]
        self.require(len(shape) >= 2, "two-axes", f"the bottom needs at least two axes, not {shape}")
        # Loading a net sets the rates to 0 if there are exactly three.
        frozen = len(specs) >= 3 or all(spec.lr_mult == 0 for spec in specs)
        self.require(frozen, "lr-mult", "the statistics cannot be learned; set lr_mult to 0")
        self.use_global_stats = param.use_global_stats if param.HasField("use_global_stats") else self.phase == "TEST"
        self.updates_blobs = not self.use_global_stats
        self.fraction, self.eps = param.moving_average_fraction, param.eps
        self.average_momentum = 1 - self.fraction
        self.folded = outer, self.channels, inner = around(shape, 1)
        self.count = outer * inner
        self.correction = self.count / max(self.count - 1, 1)  # From the biased variance to the unbiased.
        self.blob_shapes = [(self.channels,), (self.channels,), (1,)]
        self.fillers = [constant(0)] * 3

    def check_values(self, call: Call) -> None:
        zeroed = call.blobs[2][0] == 0 if self.use_global_stats else self.fraction == 0
        if zeroed and not np.isfinite(call.blobs[:2]).all():
            raise Undefined("0 times a stored NaN or infinity depends on the BLAS")
        if self.updates_blobs and self.eps == 0:
            Moments(call.bottoms[0], self.folded).refuse_noise()

    def averages(self, blobs: Sequence[Array]) -> list[Array]:
        return [blob / (blobs[2][0] or np.inf) for blob in blobs[:2]]

    def blob_recipes(self) -> list[dict[str, Any]]:
        return [{"normal": {"std": 0.4}}, {"uniform": {"min": 3, "max": 6}}, {"fill": 4}]

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param, weight = self.layer.batch_norm_param, call.blobs[2][0]
        if self.use_global_stats != (self.phase == "TEST"):
            yield "use-global-stats"
        if param.HasField("eps"):
            yield "eps"
        if len(self.shapes[0]) != 4:
            yield "any-rank"
        if self.layer.param:
            yield "three-params"
        if self.use_global_stats:
            variance = call.blobs[1] / weight if weight else np.zeros(1)
            if weight != 1:
                yield "weight" if weight else "zero-weight"
            if not all_finite(call.bottoms[0], *call.blobs[:2]) or (variance < 0).any():
                yield "non-finite"
        else:
            moments = Moments(call.bottoms[0], self.folded)
            variance = moments.variance
            yield from ("batch-statistics", "batch-gradient", "moving-sums", *moments.rules())
            if param.HasField("moving_average_fraction"):
                yield "fraction"
            if variance.any():
                yield "unbiased-variance"
        if param.HasField("eps") or (np.abs(variance) < 100).any():  # Above, a misplaced 1e-5 is lost in rounding.
            yield "eps-inside-root"
        if self.eps < 0 or not (variance + self.eps).all():
            yield "unchecked-eps"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if self.use_global_stats:
            return self._stored_rounding(call, output)
        moments = Moments(call.bottoms[0], self.folded)
        if output != "blobs":
            diff = call.top_diffs[0] if call.top_diffs and output == "bottom_diffs" else None
            return moments.rounding(np.sqrt(moments.variance + self.eps), diff)
        kept = np.abs(self.fraction * call.blobs[index])
        if index == 0:  # The sum of means.
            return moments.of_sums(kept + moments.magnitude.ravel())
        if index == 2:  # The sum of weights.
            return Rounding(size=kept)
        # An error in the mean reaches the variance squared, or times the deviation in Welford's method.
        spread = np.sqrt(moments.variance) + 16 * FLT_EPSILON * moments.magnitude
        return moments.of_sums(kept + (moments.magnitude * spread).ravel())

    def _stored_rounding(self, call: Call, output: str) -> Rounding:
        """Both x - mean and the usual x * scale + shift cancel where x is near the mean."""
        means, variances, (weight,) = call.blobs
        if output != "tops" or not weight:
            return Rounding()
        size = np.abs(means / weight) / np.sqrt(variances / weight + self.eps)
        return Rounding(size=size.reshape(-1, *[1] * (len(self.shapes[0]) - 2)))
