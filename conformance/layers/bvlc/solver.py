import math
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import MANY, Call, Definition, Outputs
from conformance.layers.solver_settings import is_refused_by_master, read_settings
from conformance.layers.tolerance import FLT_EPSILON, Rounding, largest
from conformance.schema import LayerParameter, Message
from conformance.schema.blobs import Array

_TYPE_RULES = {
    "Nesterov": "nesterov",
    "AdaGrad": "ada-grad",
    "RMSProp": "rms-prop",
    "AdaDelta": "ada-delta",
    "Adam": "adam",
}
_SMALL_NORM = 0.25  # Below this, the 1e-6 that PyTorch adds to the norm of the diffs is more than rounding.


class Solver(Definition):
    """One of Caffe's solvers, over a run of updates. It is no layer, but is given to a backend as one.

    The parameters are in `solver_param`, and each blob's multipliers in `param`. For each blob there is a bottom with
    its diffs and a top with its values after each update. Both have the updates along a first axis.
    """

    is_layer = False
    has_backward = False
    bottom_range = top_range = (1, MANY)

    def set_up(self) -> None:
        self.phase = "TRAIN"
        first_axes = {shape[:1] for shape in self.shapes}
        if len(first_axes) > 1 or () in first_axes or self.top_count != len(self.shapes):
            raise Undefined("each blob needs one top, and diffs whose first axis counts the same number of updates")
        self.update_count = self.shapes[0][0]
        self.top_shapes, self.blob_shapes = list(self.shapes), [shape[1:] for shape in self.shapes]
        missing = [1.0] * (len(self.shapes) - len(self.layer.param))
        self.lr_mults = [spec.lr_mult for spec in self.layer.param] + missing
        self.decay_mults = [spec.decay_mult for spec in self.layer.param] + missing
        self.settings = s = read_settings(self.layer.solver_param, self.decay_mults, self.revision)
        if s.lr_policy == "poly" and self.update_count > s.max_iter:
            raise Undefined(f"the lr_policy poly ends at max_iter, before {self.update_count} updates are made")
        if s.lr_policy == "inv" and 1 + s.gamma * (self.update_count - 1) <= 0:
            raise Undefined("the lr_policy inv has no rate once 1 + gamma * iteration is no longer positive")
        self.is_adaptive = s.type not in ("SGD", "Nesterov")

    def check_values(self, call: Call) -> None:
        if not all(np.isfinite(tensor).all() and largest(tensor) < 1e18 for tensor in (*call.bottoms, *call.blobs)):
            raise Undefined("what a solver makes of NaN, infinities and squares that overflow depends on the BLAS")
        if self.is_adaptive and self.settings.delta <= 0 and not all(diffs.all() for diffs in call.bottoms):
            raise Undefined("without a positive delta, a diff of 0 gives NaN, whose fate depends on the BLAS")

    def blob_recipes(self) -> list[dict[str, Any]]:
        return [{"normal": {"std": 0.5}}] * len(self.shapes)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        s = self.settings
        has_momentum = s.momentum and not self.is_adaptive
        decays = s.weight_decay and any(self.decay_mults)
        norms = self._norms(call)
        clipped = norms[norms > s.clip_gradients] if s.clip_gradients >= 0 else norms[:0]
        if s.type != "SGD":
            yield _TYPE_RULES[s.type]
        if s.lr_policy != "fixed":
            yield from ("schedule", s.lr_policy)
        frozen = [diffs for diffs, lr_mult in zip(call.bottoms, self.lr_mults) if not lr_mult]
        in_play = {
            "old-type": self.layer.solver_param.HasField("solver_type"),
            "momentum": has_momentum,
            "rate-inside-momentum": has_momentum and s.lr_policy != "fixed",
            "adam-delta": s.type == "Adam",
            "multistep-order": s.lr_policy == "multistep" and any(np.diff([-1, *s.stepvalue]) <= 0),
            "master-ranges": is_refused_by_master(s),
            "weight-decay": decays,
            "l1": decays and s.regularization_type == "L1",
            "unread-regularization": s.regularization_type not in ("L1", "L2"),
            "lr-mult": set(self.lr_mults) != {1},
            "decay-mult": s.weight_decay and set(self.decay_mults) != {1},
            "iter-size": s.iter_size > 1,
            "clip": s.clip_gradients >= 0,
            "clip-order": s.clip_gradients >= 0 and (decays or s.iter_size > 1),
            "clip-zero": s.clip_gradients == 0,
            "clip-small-norm": s.clip_gradients > 0 and (clipped < _SMALL_NORM).any(),
            "clip-frozen": clipped.size and any(diffs.any() for diffs in frozen),
        }
        yield from (rule for rule, holds in in_play.items() if holds)

    def _norms(self, call: Call) -> Array:
        """For each update, the norm of all the diffs."""
        rows = [diffs.reshape(self.update_count, -1) for diffs in call.bottoms]
        return np.sqrt(sum(np.square(row, dtype=np.float64).sum(axis=1) for row in rows))

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        """Each update rounds the blob once more, and adds the error of its step. Neither is ever made good."""
        s, after = self.settings, np.asarray(answer.tops[index], np.float64)
        before = np.concatenate([call.blobs[index][None], after[:-1]])
        steps = np.abs(after - before)
        moves = np.maximum.accumulate(steps)  # The history keeps an earlier, larger step's error.
        if self.is_adaptive:  # The step is divided by what is left of a diff and its decay, and so is their error.
            terms, total = self._terms(call, index, before)
            moves = moves + (moves + abs(s.base_lr * self.lr_mults[index])) * _cancellation(terms, total)
            if s.type == "Adam":  # Its divisor may forget the diffs that have cancelled in its first moment.
                moves = moves + steps * _cancellation(
                    _decayed_sums(terms, s.momentum), _decayed_sums(total, s.momentum)
                )
        size = np.cumsum(np.abs(before) / 8 + moves * self._step_roundings(call) / 16, axis=0)
        if s.regularization_type == "L1" and s.weight_decay:
            # A value that lands within rounding of 0 may get either sign, and from then on has no answer.
            is_lost = np.maximum.accumulate(np.abs(after) < 16 * FLT_EPSILON * size)
            size[1:] = np.where(is_lost[:-1], size[1:] / FLT_EPSILON, size[1:])
        return Rounding(size=size)

    def _step_roundings(self, call: Call) -> float:
        """A port may hold the constants as decimals, and Caffe's float32 error in them grows in 1 - c and in c^t."""
        s = self.settings
        constants = {"Adam": (s.momentum, s.momentum2), "RMSProp": (s.rms_decay,)}.get(s.type, (s.momentum,))
        from_constants = sum(0.5 / (1 - constant) for constant in constants if constant < 1) + self.update_count / 2
        from_norm = math.sqrt(sum(blob.size for blob in call.blobs)) if s.clip_gradients >= 0 else 0
        return 32 + from_constants + from_norm

    def _terms(self, call: Call, index: int, before: Array) -> tuple[Array, Array]:
        """For each update, the size of a blob's diff and its decay, and their sum."""
        s, diffs = self.settings, call.bottoms[index]
        share = np.fmin(s.clip_gradients / self._norms(call), 1) if s.clip_gradients >= 0 else np.ones(len(diffs))
        diffs = diffs * share.reshape(-1, *[1] * (diffs.ndim - 1)) / s.iter_size
        decay = s.weight_decay * self.decay_mults[index]
        penalty = before if s.regularization_type == "L2" else np.sign(before)
        # A value that has come back to 0 still holds the rounding of its largest size.
        terms = np.abs(diffs) + abs(decay) * np.maximum.accumulate(np.abs(penalty))
        return terms, diffs + decay * penalty


def _cancellation(terms: Array, total: Array) -> Array:
    """How much of some terms has cancelled, over what is left of them."""
    return np.asarray(np.nan_to_num((terms - np.abs(total)) / (np.abs(total) + FLT_EPSILON * terms)))


def _decayed_sums(values: Array, kept: float) -> Array:
    return np.array(list(accumulate(values, lambda total, value: kept * total + value)))


def solver_call(
    param: Message,
    blobs: Sequence[Array],
    runs: Sequence[Array],
    lr_mults: Sequence[float],
    decay_mults: Sequence[float],
    revision: str = "1.0",
) -> Call:
    """The call that trains some blobs by a SolverParameter. `runs` hold each blob's diffs along a first axis."""
    layer = LayerParameter(type="Solver")
    layer.solver_param.MergeFromString(param.SerializeToString())
    for lr_mult, decay_mult in zip(lr_mults, decay_mults, strict=True):
        layer.param.add(lr_mult=lr_mult, decay_mult=decay_mult)
    return Call(layer, list(runs), list(blobs), len(blobs), phase="TRAIN", revision=revision)
