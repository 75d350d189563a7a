"""Compares a port's updates with those that the golden solver makes of the same blobs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from conformance.backends.registry import golden_module
from conformance.layers.solver_settings import SolverSettings
from conformance.layers.tolerance import FLT_EPSILON, FLT_MIN
from conformance.model.train.training_net import Blob
from conformance.schema.blobs import Array

_OF_MOVE = 2e-4  # Float32 puts an error of up to 6e-5 into Adam's 1 - momentum2^t.


@dataclass(frozen=True)
class Update:
    """One update of a port. Each list has an array for each blob."""

    before: Sequence[Array]
    after: Sequence[Array]
    diffs: Sequence[Array]  # Caffe's, or the port's own if those are right, summed over the batches.
    doubts: Sequence[Array]  # How far a faithful port's may be from those.


@dataclass(frozen=True)
class UpdateError:
    """How far one blob is from Caffe's after an update."""

    blob: Blob
    share: float  # Of the tolerance. Above 1 the update is wrong.
    differing: int
    index: tuple[int, ...]  # Of the value that is furthest off.
    caffe_change: float
    port_change: float
    allowed: float


class UpdateCheck:
    """Takes the updates in turn. Each starts from the port's own blobs, so that only the history is the golden's.

    An adaptive solver makes a whole step of a diff that is only rounding. So two more solvers run on the diffs plus
    and minus their doubts, and what is allowed grows with how far those come apart.
    """

    def __init__(self, blobs: Sequence[Blob]) -> None:
        self._blobs = blobs
        self._histories: dict[int, Any] = {0: None, 1: None, -1: None}
        self._moves: list[Any] = [0.0] * len(blobs)  # Each value's largest, whose rounding the history still holds.

    def errors(self, settings: SolverSettings, iteration: int, update: Update) -> list[UpdateError]:
        """The error of each blob that has any values."""
        runs = [self._run(settings, iteration, update, sign) for sign in self._histories]
        found = []
        for i, (blob, before, after, right, *others) in enumerate(zip(self._blobs, update.before, update.after, *runs)):
            self._moves[i] = np.maximum(self._moves[i], np.abs(right - before))
            spread = np.maximum(*(np.abs(other - right) for other in others))
            allowed = 4 * FLT_EPSILON * np.abs(before) + _OF_MOVE * self._moves[i] + 2 * spread + FLT_MIN
            with np.errstate(all="ignore"):
                shares = np.nan_to_num(np.abs(after - right) / allowed, nan=np.inf)
            if shares.size:
                at = tuple(int(axis) for axis in np.unravel_index(shares.argmax(), shares.shape))
                changes = float(right[at] - before[at]), float(after[at] - before[at])
                share, differing = float(shares[at]), int((shares > 1).sum())
                found.append(UpdateError(blob, share, differing, at, *changes, float(allowed[at])))
        return found

    def _run(self, settings: SolverSettings, iteration: int, update: Update, sign: int) -> list[Array]:
        diffs = [diff + sign * doubt for diff, doubt in zip(update.diffs, update.doubts)]
        lr_mults, decay_mults = [blob.lr_mult for blob in self._blobs], [blob.decay_mult for blob in self._blobs]
        with np.errstate(all="ignore"):
            after, self._histories[sign] = golden_module("solver").update(
                settings, iteration, update.before, diffs, self._histories[sign], lr_mults, decay_mults
            )
        return list(after)
