"""The known mistakes in what a solver does to the diffs before its step: decay, `iter_size` and clipping."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance.layers.solver_settings import SolverSettings as Settings
from conformance_numpy.layers import solver
from conformance_numpy.layers.solver import clip
from conformance_numpy.mistakes import Mistakes, layer_of, only_if
from conformance_numpy.mistakes._solver_runs import Tensors, fitted, settings_of, torchs_adam, trained, with_settings

mistake = Mistakes("Solver", "solver")


# The decay.


@mistake("weight-decay", "it has no weight decay; Caffe adds weight_decay times the blob to its diff")
def no_decay(call: Call) -> Outputs:
    return with_settings(call, weight_decay=0.0)


@mistake("weight-decay", "its decay is twice Caffe's, which is the gradient of weight_decay / 2 times the squared norm")
def doubled_decay(call: Call) -> Outputs:
    return with_settings(call, weight_decay=2 * settings_of(call).weight_decay)


@mistake("weight-decay", "its weight_decay is {number:g}; Caffe takes the solver's", fitted("weight_decay", 1e-4))
def another_decay(call: Call, weight_decay: float) -> Outputs:
    return with_settings(call, weight_decay=weight_decay)


@mistake("forward", "it has a weight_decay of {number:g}; the solver has none", fitted("weight_decay", 1e-2))
def adds_decay(call: Call, weight_decay: float) -> Outputs:
    only_if(not settings_of(call).weight_decay)
    return with_settings(call, weight_decay=weight_decay)


DECOUPLED = "it takes the decay off the blob, as AdamW does; Caffe adds it to the diff, before the history"


@mistake("weight-decay", DECOUPLED)
def decoupled_decay(call: Call) -> Outputs:
    step = torchs_adam if settings_of(call).type == "Adam" else None  # AdamW has that delta too.
    return trained(call, step=step, shrink=lambda rate, decay: rate * decay)


@mistake("weight-decay", DECOUPLED)
def decoupled_decay_with_caffes_delta(call: Call) -> Outputs:
    only_if(settings_of(call).type == "Adam")
    return trained(call, shrink=lambda rate, decay: rate * decay)


@mistake("weight-decay", "it takes the decay off the blob without the rate; Caffe adds it to the diff")
def decay_without_rate(call: Call) -> Outputs:
    return trained(call, shrink=lambda rate, decay: decay)


@mistake("l1", "it decays by the blob's values; with regularization_type L1, Caffe decays by their signs")
def l2_for_l1(call: Call) -> Outputs:
    return with_settings(call, regularization_type="L2")


@mistake("l1", "it takes the sign of 0 to be 1; in Caffe a value of 0 does not decay")
def zero_is_positive(call: Call) -> Outputs:
    def gradients(s: Settings, blobs: Tensors, *rest: Any) -> Tensors:
        return solver.gradients(s, [np.where(w == 0, 1, w) for w in blobs], *rest)

    return trained(call, gradients=gradients)


# iter_size and clipping.


@mistake("iter-size", "it does not divide the diffs by iter_size; Caffe averages over the batches of an update")
def sums_the_batches(call: Call) -> Outputs:
    return with_settings(call, iter_size=1)


@mistake("iter-size", "it divides the diffs by iter_size twice; Caffe does so once, in the solver")
def divides_twice(call: Call) -> Outputs:
    return with_settings(call, iter_size=settings_of(call).iter_size ** 2)


@mistake("iter-size", "it divides the decay by iter_size too; Caffe adds the decay after it has divided")
def divides_the_decay(call: Call) -> Outputs:
    return with_settings(call, weight_decay=settings_of(call).weight_decay / settings_of(call).iter_size)


def clipped_by(call: Call, own_clip: Callable[[Settings, Tensors], Tensors]) -> Outputs:
    def gradients(s: Settings, blobs: Tensors, diffs: Tensors, decay_mults: Sequence[float]) -> Tensors:
        return solver.gradients(replace(s, clip_gradients=-1), blobs, own_clip(s, diffs), decay_mults)

    return trained(call, gradients=gradients)


def norm_of(diffs: Tensors) -> Any:
    return np.sqrt(sum(np.square(g).sum() for g in diffs))


@mistake("clip", "it does not clip; Caffe scales the diffs down to the norm clip_gradients")
def no_clipping(call: Call) -> Outputs:
    only_if(settings_of(call).clip_gradients > 0)
    return with_settings(call, clip_gradients=-1)


@mistake("clip", "it clips each blob's diff by its own norm; Caffe takes one norm over all blobs")
def clips_each_blob(call: Call) -> Outputs:
    return clipped_by(call, lambda s, diffs: [clip(s, [g])[0] for g in diffs])


@mistake("clip", "it clamps each value of the diffs; Caffe scales them all by one factor")
def clamps_the_values(call: Call) -> Outputs:
    return clipped_by(call, lambda s, diffs: [np.clip(g, -s.clip_gradients, s.clip_gradients) for g in diffs])


@mistake("clip", "it also scales small diffs up to clip_gradients; Caffe leaves them alone")
def always_rescales(call: Call) -> Outputs:
    return clipped_by(call, lambda s, diffs: [g * (s.clip_gradients / norm_of(diffs)) for g in diffs])


@mistake("clip-order", "it clips after dividing by iter_size; Caffe clips the sum over the batches")
def clips_the_average(call: Call) -> Outputs:
    return with_settings(call, clip_gradients=settings_of(call).clip_gradients * settings_of(call).iter_size)


@mistake("clip-order", "it clips the decay along with the diffs; Caffe adds the decay after clipping")
def clips_the_decay(call: Call) -> Outputs:
    def gradients(s: Settings, *rest: Any) -> Tensors:
        limit = replace(s, clip_gradients=s.clip_gradients / s.iter_size)
        return clip(limit, solver.gradients(replace(s, clip_gradients=-1), *rest))

    return trained(call, gradients=gradients)


@mistake("clip-zero", "it takes a clip_gradients of 0 to mean no clipping; Caffe then scales every diff to 0")
def zero_means_no_clipping(call: Call) -> Outputs:
    return with_settings(call, clip_gradients=-1)


@mistake("clip-small-norm", "it adds 1e-6 to the norm, as clip_grad_norm_ does; Caffe divides by the norm itself")
def guards_the_norm(call: Call) -> Outputs:
    return clipped_by(call, lambda s, diffs: [g * min(s.clip_gradients / (norm_of(diffs) + 1e-6), 1) for g in diffs])


@mistake("clip-frozen", "it leaves frozen blobs out of the norm; Caffe counts whatever diff they have")
def norm_without_frozen_blobs(call: Call) -> Outputs:
    def clip_the_others(s: Settings, diffs: Tensors) -> Tensors:
        return clip(s, [g if mult else np.zeros_like(g) for g, mult in zip(diffs, layer_of(call).lr_mults)])

    return clipped_by(call, clip_the_others)


# These come last, so that a mistake with a name is preferred to the number that it amounts to.
_LIMITS = (1, 0.25, 0.5, 2, 3, 5, 10, 20, 35, 40, 50, 100)


@mistake(
    "clip",
    "it clips as a clip_gradients of {number:g} does; Caffe takes the solver's",
    fitted("clip_gradients", *_LIMITS),
)
def another_limit(call: Call, limit: float) -> Outputs:
    only_if(settings_of(call).clip_gradients > 0)
    return with_settings(call, clip_gradients=limit)


@mistake("forward", "it clips at a norm of {number:g}; the solver does not clip", fitted("clip_gradients", *_LIMITS))
def adds_clipping(call: Call, limit: float) -> Outputs:
    only_if(settings_of(call).clip_gradients < 0)
    return with_settings(call, clip_gradients=limit * settings_of(call).iter_size)
