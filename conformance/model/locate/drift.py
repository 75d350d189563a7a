"""Estimates how far a correct port may drift from the golden through rounding in earlier layers.

Where a port has fused layers, there is no tensor to compare after each of them, so their rounding errors reach
the next top that can be compared. A worst-case bound on that would be too wide to catch anything. So the drift
is measured: the golden runs a second time on perturbed values, which carry noise of the size of a rounding error,
and the tolerance grows by a multiple of the difference between the two runs.

For a port in float16 or bfloat16, every bottom and blob of the second run carries the noise of that format too.
"""

from collections import ChainMap
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from conformance.layers.tolerance import FLT_EPSILON, Precision, Tolerance, largest
from conformance.model.locate.tops import NO_ANSWER, Patch, patched_tops
from conformance.model.net import Node, Top
from conformance.schema.blobs import Array

# The least and the most that is added to a top's tolerance, as shares of its largest value.
_FLOOR = 32 * FLT_EPSILON  # Runtimes approximate sigmoid and the like only to an absolute bound.
_CEILING = 2e-3
_NARROW_CEILING = 0.25

_NOISE = 1 / 16  # As a share of a layer's tolerance, which bounds the worst case and is many times the usual error.
_MARGIN = 6  # A port may drift this many times as far as the perturbed run did.
_NARROW_STEPS = 2  # The units in the last place that storing a top in 16 bits may cost, with the layer's own roundings.


@dataclass(frozen=True)
class SecondRun:
    """A layer's perturbed bottoms, and its tops from them. Both are empty if no perturbation reaches the layer."""

    bottoms: dict[Top, Array] = field(default_factory=dict)
    tops: dict[Top, Array] = field(default_factory=dict)


class Drift:
    """What each top of one run is `allowed` beyond its layer's own tolerance, and the values of the second run."""

    def __init__(self, precision: Precision) -> None:
        self._precision = precision
        self.allowed: dict[Top, Tolerance] = {}
        self.perturbed: dict[Top, Array] = {}

    def run_again(
        self, node: Node, position: int, values: dict[Top, Array], matched: Container[Top], patch: Patch | None
    ) -> SecondRun:
        """Run the layer at a position in the net on perturbed values. `matched` holds the tops that the port has."""
        layer, precision = node.definition, self._precision
        bottoms = {}
        for index, bottom in enumerate(node.bottoms):
            if index in layer.label_bottoms:
                continue
            # The rounding in a sum of products dwarfs that of a matched bottom.
            if bottom in self.perturbed and not (bottom in matched and layer.sums_products):
                bottoms[bottom] = self.perturbed[bottom]
            if precision.is_narrow:
                bottoms[bottom] = _stored_in(precision, bottoms.get(bottom, values[bottom]), position + index)
        if not bottoms or layer.is_random:
            return SecondRun()
        if precision.is_narrow:
            node = replace(node, blobs=tuple(_stored_in(precision, blob, -2 - i) for i, blob in enumerate(node.blobs)))
        noisy = ChainMap(bottoms, values)
        try:
            return SecondRun(bottoms, patched_tops(node, noisy, patch) if patch else node.run(noisy))
        except NO_ANSWER:
            return SecondRun()

    def measure(self, node: Node, top: Top, values: Mapping[Top, Array], second: SecondRun) -> None:
        """Allow a top what the difference between the two runs calls for."""
        if top not in second.tops:
            return
        value = values[top]
        if node.definition.gives_probabilities:
            scores = node.bottoms[0]
            self.allowed[top] = _probability_drift(values[scores], second.bottoms[scores], self._precision)
        elif node.definition.makes_choices:  # The second run may keep other rows, and so measures nothing.
            self.allowed[top] = with_unmeasured_drift(Tolerance(), value, self._precision)
        elif value.size and second.tops[top].shape == value.shape:
            self.allowed[top] = _measured_drift(value, second.tops[top], self._precision)

    def pass_on(self, top: Top, value: Array, own_tolerance: Tolerance, second: SecondRun) -> None:
        """Let a layer's own rounding reach the next top, as it does if the port has fused the two layers."""
        start = second.tops.get(top, value)
        self.perturbed[top] = perturb(start if start.shape == value.shape else value, value, own_tolerance)


def perturb(start: Array, value: Array, tolerance: Tolerance) -> Array:
    """Add to `start` the typical rounding error of a layer that computes `value` within `tolerance`."""
    noise = np.asarray((tolerance.rtol * np.abs(value) + tolerance.atol) * _NOISE, np.float32)
    return start + np.resize(_random_signs(), start.shape) * noise


def _stored_in(precision: Precision, values: Array, turn: int) -> Array:
    """The values with the typical error of a 16-bit format. Each `turn` has signs of its own.

    Rounding them would not do: a port may have folded its weights first, and then has other errors of the same size.
    """
    signs = np.resize(np.roll(_random_signs(), 7919 * (turn + 1)), values.shape)
    return np.asarray(values + signs * (np.abs(values) * (precision.epsilon / 4) + precision.smallest / 2), np.float32)


def least_drift(peak: float, precision: Precision) -> Tolerance:
    """What is allowed in any case for a top whose largest magnitude is `peak`."""
    if not precision.is_narrow:
        return Tolerance(0, _FLOOR * peak)
    return Tolerance(_NARROW_STEPS * precision.epsilon, precision.epsilon / 4 * peak + 4 * precision.smallest)


def with_unmeasured_drift(own_tolerance: Tolerance, value: Array, precision: Precision) -> Tolerance:
    """A layer's own tolerance, widened for a top whose drift no second run can measure."""
    least = least_drift(largest(value), precision)
    return Tolerance(own_tolerance.rtol + least.rtol, own_tolerance.atol + 8 * least.atol)


def _measured_drift(value: Array, perturbed: Array, precision: Precision) -> Tolerance:
    """What is allowed for a top that came out as `perturbed` in the second run."""
    peak = largest(value)
    least, ceiling = least_drift(peak, precision), _NARROW_CEILING if precision.is_narrow else _CEILING
    return Tolerance(least.rtol, np.minimum(_allowed_error(value, perturbed), ceiling * peak) + least.atol)


def _probability_drift(scores: Array, perturbed_scores: Array, precision: Precision) -> Tolerance:
    """What is allowed for a Softmax's top. An absolute error in a score is a relative error in a probability."""
    least = least_drift(0, precision)
    return Tolerance(least.rtol + min(float(_allowed_error(scores, perturbed_scores).max()), 0.5), least.atol)


def _allowed_error(value: Array, perturbed: Array) -> Array:
    """One bound for each channel, since a Scale or a BatchNorm amplifies each channel's errors differently."""
    difference = np.nan_to_num(np.abs(perturbed - value))
    other_axes = tuple(axis for axis in range(value.ndim) if axis != 1)
    worst = np.maximum(difference.max(other_axes, keepdims=True), difference.mean())
    small_sample_factor = 1 + 8 / value.size  # The noise in a few values can be small by chance.
    return np.asarray(worst * _MARGIN * small_sample_factor)


@cache
def _random_signs() -> Array:
    """A table that is repeated to fill a top. Its length is a prime, so no axis is in step with it."""
    return np.random.default_rng(0).choice(np.array([-1, 1], np.float32), 65521)
