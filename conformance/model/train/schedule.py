"""Compares a port's learning rates with Caffe's over all iterations, without running the net."""

from dataclasses import replace

import numpy as np

from conformance.backends.registry import golden_module
from conformance.layers.solver_settings import SolverSettings
from conformance.layers.tolerance import FLT_EPSILON
from conformance.model.train.fault import TrainingFault
from conformance.schema.blobs import Array

MOST_ITERATIONS = 5_000_000


def caffe_rates(settings: SolverSettings, iterations: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(golden_module("solver").learning_rate(settings, iterations))


def rate_drops(settings: SolverSettings) -> list[int]:
    """The iterations at which a rate that goes in steps changes. There are none for any other."""
    if settings.lr_policy not in ("step", "multistep"):
        return []
    rates = caffe_rates(settings, np.arange(min(settings.max_iter, MOST_ITERATIONS)))
    return [int(index) + 1 for index in np.flatnonzero(np.diff(rates))]


def schedule_fault(settings: SolverSettings, theirs: Array) -> TrainingFault | None:
    """What is wrong with some rates, (iterations, groups), if anything.

    Each group may have any multiple of Caffe's rate, since the updates show whether that is its `lr_mult`.
    """
    iterations = np.arange(len(theirs))
    right = caffe_rates(settings, iterations)
    for group, rates in enumerate(theirs.T):
        wrong = _wrong(settings, iterations, rates)
        if not (wrong.any() and rates.any()):
            continue
        first, anchor = int(wrong.argmax()), int(np.abs(right).argmax())
        place = f"The rate of parameter group {group}" if theirs.shape[1] > 1 else "The rate"
        seen = (
            f"{place} first leaves Caffe's schedule at iteration {first}. From iteration {anchor} to there it goes "
            f"from {rates[anchor]:.7g} to {rates[first]:.7g}, "
            f"and Caffe's from {right[anchor]:.7g} to {right[first]:.7g}."
        )
        ahead, behind, constant = iterations + 1, (iterations - 1).clip(0), np.zeros_like(iterations)
        causes = {
            "the schedule is one iteration ahead; Caffe's first update has the rate of iteration 0": ahead,
            "the schedule is one iteration behind; Caffe works out the rate before each update": behind,
            "the rate never changes; Caffe follows lr_policy": constant,
        }
        shown = [words for words, other in causes.items() if not _wrong(settings, other, rates).any()]
        return TrainingFault("schedule", [seen], shown[:1])
    if right.any() and not theirs.any():
        return TrainingFault("schedule", ["The scheduler's rates are all 0."])
    return None


def _wrong(settings: SolverSettings, iterations: Array, rates: Array) -> Array:
    """Where the rates are not in proportion to Caffe's at those iterations.

    A port may hold gamma and power as decimals, and Caffe's float32 error in them grows with the iteration.
    """
    right = caffe_rates(settings, iterations)
    nudged = replace(settings, gamma=settings.gamma * (1 + FLT_EPSILON), power=settings.power * (1 + FLT_EPSILON))
    anchor = np.abs(right).argmax()
    drift = np.abs(caffe_rates(nudged, iterations) - right)
    allowed = drift + (4e-6 + drift[anchor] / abs(right[anchor] or 1)) * np.abs(right) + 1e-7 * abs(right[anchor])
    with np.errstate(all="ignore"):
        return np.asarray(~(np.abs(rates * (right[anchor] / rates[anchor]) - right) <= allowed))
