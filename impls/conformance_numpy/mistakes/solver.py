"""The known mistakes in a solver. Most are what `torch.optim`, Keras or a loop written by hand does instead."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance.layers.mistake import VariedOutputs
from conformance.layers.solver_settings import SolverSettings as Settings
from conformance.schema.blobs import Array
from conformance_numpy.layers import solver
from conformance_numpy.layers.solver import History, clip, decay, learning_rate
from conformance_numpy.mistakes import Mistakes, call_as, golden, layer_of, only_if
from conformance_numpy.mistakes._losses_and_neurons import usual

mistake = Mistakes("Solver", "solver")

Step = tuple[Array, History]
Tensors = Sequence[Array]


def settings_of(call: Call) -> Settings:
    settings: Settings = layer_of(call).settings
    return settings


def varied(call: Call, **attributes: object) -> Outputs:
    """As `golden_as`, but the answer keeps its call, so that the check of a training loop can combine mistakes."""
    changed = call_as(call, **attributes)
    return VariedOutputs(golden(changed).tops, call=changed)


def with_settings(call: Call, **changes: Any) -> Outputs:
    return varied(call, settings=replace(settings_of(call), **changes))


def trained(
    call: Call,
    rate: Callable[[Settings, int], Any] = learning_rate,
    gradients: Callable[[Settings, Tensors, Tensors, Sequence[float]], Tensors] = solver.gradients,
    step: Callable[..., Step] | None = None,
    shrink: Callable[[float, Array], Array] | None = None,
) -> Outputs:
    """The run with one part replaced. With `shrink(rate, decay)`, that is taken off a blob and no diff decays."""
    layer, s = layer_of(call), settings_of(call)
    blobs, after = list(call.blobs), []
    history: list[History] = [(np.zeros_like(w),) * s.history_count for w in blobs]
    for t, diffs in enumerate(zip(*call.bottoms)):
        prepared = gradients(replace(s, weight_decay=0) if shrink else s, blobs, diffs, layer.decay_mults)
        for i, (w, g) in enumerate(zip(blobs, prepared)):
            local_rate = float(rate(s, t)) * layer.lr_mults[i]
            change, history[i] = (step or solver.STEPS[s.type])(s, t, local_rate, g, *history[i])
            blobs[i] = w - change - (shrink(local_rate, decay(s, w, layer.decay_mults[i])) if shrink else 0)
        after.append(list(blobs))
    return Outputs([np.stack(values) for values in zip(*after)])


# The multipliers.


@mistake("lr-mult", "it ignores lr_mult; Caffe multiplies each blob's rate by it, and 0 freezes the blob")
def ignores_lr_mult(call: Call) -> Outputs:
    return varied(call, lr_mults=[1.0] * len(call.blobs))


@mistake("lr-mult", "it freezes a blob whose lr_mult is 0 and ignores any other; Caffe multiplies the rate by it")
def lr_mult_only_freezes(call: Call) -> Outputs:
    return varied(call, lr_mults=[float(bool(mult)) for mult in layer_of(call).lr_mults])


@mistake("lr-mult", "it trains a blob whose lr_mult is 0; in Caffe that blob never changes")
def trains_frozen_blobs(call: Call) -> Outputs:
    return varied(call, lr_mults=[mult or 1.0 for mult in layer_of(call).lr_mults])


@mistake("lr-mult", "it multiplies the diff by lr_mult; Caffe multiplies the rate, and so the decay and the whole step")
def lr_mult_on_the_diff(call: Call) -> Outputs:
    runs = [diffs * np.float32(mult) for diffs, mult in zip(call.bottoms, layer_of(call).lr_mults)]
    return ignores_lr_mult(replace(call, bottoms=runs))


@mistake("decay-mult", "it ignores decay_mult, and so decays biases too; Caffe multiplies each blob's decay by it")
def ignores_decay_mult(call: Call) -> Outputs:
    return varied(call, decay_mults=[1.0] * len(call.blobs))


@mistake(
    "weight-decay", "it exempts biases and other vectors from decay; Caffe decays every blob unless its decay_mult is 0"
)
def exempts_biases(call: Call) -> Outputs:
    mults = [mult * (blob.ndim > 1) for blob, mult in zip(call.blobs, layer_of(call).decay_mults)]
    only_if(any(mults))
    return varied(call, decay_mults=mults)


# The momentum.


@mistake(
    "rate-inside-momentum",
    "it applies the rate outside the momentum, as torch.optim.SGD does; Caffe's history holds rate * diff",
)
def rate_outside_the_momentum(call: Call) -> Outputs:
    def step(s: Settings, t: int, rate: float, g: Array, h: Array) -> Step:
        change, history = solver.STEPS[s.type](s, t, 1.0, g, h)
        return rate * change, history

    return trained(call, step=step)


@mistake("momentum", "it has no momentum; Caffe adds momentum times the last step")
def no_momentum(call: Call) -> Outputs:
    return with_settings(call, momentum=0.0)


@mistake("momentum", "it multiplies the diff by 1 - momentum; Caffe's history is a sum, not an average")
def averages_the_diffs(call: Call) -> Outputs:
    return trained(call, rate=lambda s, t: learning_rate(s, t) * (1 - s.momentum))


@mistake("momentum", "it dampens every diff but the first by 1 - momentum; Caffe has no dampening")
def dampens(call: Call) -> Outputs:
    return trained(call, rate=lambda s, t: learning_rate(s, t) * (1 - s.momentum if t else 1))


@mistake("momentum", "its momentum is {number:g}; Caffe takes the solver's", fit=usual(0.9, 0.99, 0.95, 0.5))
def another_momentum(call: Call, momentum: float) -> Outputs:
    return with_settings(call, momentum=momentum)


@mistake("momentum", "it takes Nesterov's step; Caffe's SGD steps by the history alone")
def nesterov_for_sgd(call: Call) -> Outputs:
    only_if(settings_of(call).type == "SGD")
    return with_settings(call, type="Nesterov")


@mistake("nesterov", "it takes the plain momentum step; Caffe's Nesterov steps by momentum * history + rate * diff")
def plain_momentum(call: Call) -> Outputs:
    return trained(call, step=solver.sgd)


@mistake("old-type", "it runs SGD, as if solver_type were absent; Caffe reads that field in place of type")
def ignores_solver_type(call: Call) -> Outputs:
    return with_settings(call, type="SGD")


# The adaptive solvers.

DELTAS = usual(1e-10, 1e-7, 1e-6, 1e-8, 1e-5)


@mistake("ada-grad", "it adds delta under the root; Caffe's AdaGrad adds it to the root")
def ada_grad_delta_inside(call: Call) -> Outputs:
    return trained(call, step=lambda s, t, rate, g, v: (rate * g / np.sqrt(v + g**2 + s.delta), (v + g**2,)))


@mistake("ada-grad", "its sum of squares starts at {number:g}; Caffe's starts at 0", fit=usual(0.1, 1))
def ada_grad_starts_elsewhere(call: Call, start: float) -> Outputs:
    return trained(call, step=lambda s, t, rate, g, v: solver.ada_grad(s, t, rate, g, v if t else v + start))


@mistake("ada-grad", "its delta is {number:g}; Caffe's is the solver's, 1e-8 by default", fit=DELTAS)
def ada_grad_other_delta(call: Call, delta: float) -> Outputs:
    return with_settings(call, delta=delta)


@mistake("rms-prop", "it adds delta under the root, as Keras does; Caffe's RMSProp adds it to the root")
def rms_prop_delta_inside(call: Call) -> Outputs:
    def step(s: Settings, t: int, rate: float, g: Array, v: Array) -> Step:
        _, (v,) = solver.rms_prop(s, t, rate, g, v)
        return rate * g / np.sqrt(v + s.delta), (v,)

    return trained(call, step=step)


@mistake("rms-prop", "its mean square starts at 1; Caffe's starts at 0")
def rms_prop_starts_at_one(call: Call) -> Outputs:
    return trained(call, step=lambda s, t, rate, g, v: solver.rms_prop(s, t, rate, g, v if t else v + 1))


@mistake("rms-prop", "its rms_decay is {number:g}; Caffe takes the solver's", fit=usual(0.9, 0.99, 0.95))
def another_rms_decay(call: Call, rms_decay: float) -> Outputs:
    return with_settings(call, rms_decay=rms_decay)


@mistake("rms-prop", "its delta is {number:g}; Caffe's is the solver's, 1e-8 by default", fit=DELTAS)
def rms_prop_other_delta(call: Call, delta: float) -> Outputs:
    return with_settings(call, delta=delta)


@mistake("ada-delta", "it has no rate, as in the paper; Caffe multiplies AdaDelta's step by the rate")
def ada_delta_without_rate(call: Call) -> Outputs:
    return trained(call, rate=lambda s, t: 1.0)


@mistake("ada-delta", "its history of steps includes the rate; Caffe applies the rate after it has stored the step")
def ada_delta_stores_the_rate(call: Call) -> Outputs:
    def step(s: Settings, t: int, rate: float, g: Array, v: Array, u: Array) -> Step:
        change, (v, _) = solver.ada_delta(s, t, rate, g, v, u)
        return change, (v, s.momentum * u + (1 - s.momentum) * change**2)

    return trained(call, step=step)


@mistake("ada-delta", "its rho is {number:g}; Caffe's is the solver's momentum", fit=usual(0.9, 0.95, 0.99))
def another_rho(call: Call, rho: float) -> Outputs:
    return with_settings(call, momentum=rho)


@mistake("ada-delta", "its delta is {number:g}; Caffe's is the solver's, 1e-8 by default", fit=DELTAS)
def ada_delta_other_delta(call: Call, delta: float) -> Outputs:
    return with_settings(call, delta=delta)


@mistake(
    "adam-delta",
    "it adds delta after the bias correction, as torch.optim.Adam does; Caffe adds it to the uncorrected root",
)
def adam_delta_after_correction(call: Call) -> Outputs:
    return trained(call, step=torchs_adam)


def torchs_adam(s: Settings, t: int, *rest: Any) -> Step:
    return solver.adam(replace(s, delta=s.delta * (1 - s.momentum2 ** (t + 1)) ** 0.5), t, *rest)


@mistake("adam-delta", "it adds delta under the root; Caffe's Adam adds it to the root")
def adam_delta_inside(call: Call) -> Outputs:
    def step(s: Settings, t: int, *rest: Any) -> Step:
        change, (m, v) = solver.adam(s, t, *rest)
        return change * (np.sqrt(v) + s.delta) / np.sqrt(v + s.delta), (m, v)

    return trained(call, step=step)


@mistake("adam-delta", "its delta is {number:g}; Caffe's is the solver's, 1e-8 by default", fit=DELTAS)
def adam_other_delta(call: Call, delta: float) -> Outputs:
    return with_settings(call, delta=delta)


@mistake("adam", "it has no bias correction; Caffe multiplies the rate by sqrt(1 - momentum2^t) / (1 - momentum^t)")
def no_bias_correction(call: Call) -> Outputs:
    return trained(call, step=lambda s, t, *rest: solver.adam(s, 10**9, *rest))


@mistake("adam", "its bias correction is one update ahead; Caffe's first update has the exponent 1")
def bias_correction_ahead(call: Call) -> Outputs:
    return trained(call, step=lambda s, t, *rest: solver.adam(s, t + 1, *rest))


@mistake("adam", "its beta1 is {number:g}; Caffe's is the solver's momentum, 0 by default", fit=usual(0.9, 0.5))
def another_beta1(call: Call, beta1: float) -> Outputs:
    return with_settings(call, momentum=beta1)


@mistake("adam", "its beta2 is {number:g}; Caffe's is the solver's momentum2", fit=usual(0.999, 0.99))
def another_beta2(call: Call, beta2: float) -> Outputs:
    return with_settings(call, momentum2=beta2)


# The schedule.


@mistake("schedule", "its schedule is one iteration ahead; Caffe's first update has the rate of iteration 0")
def schedule_ahead(call: Call) -> Outputs:
    return trained(call, rate=lambda s, t: learning_rate(s, t + 1))


@mistake("schedule", "its schedule is one iteration behind; Caffe works out the rate before each update")
def schedule_behind(call: Call) -> Outputs:
    return trained(call, rate=lambda s, t: learning_rate(s, max(t - 1, 0)))


@mistake("schedule", "its rate stays at base_lr; Caffe follows lr_policy from one update to the next")
def no_schedule(call: Call) -> Outputs:
    return with_settings(call, lr_policy="fixed")


@mistake("iter-size", "its schedule counts batches; Caffe's counts updates, each of iter_size batches")
def schedule_counts_batches(call: Call) -> Outputs:
    return trained(call, rate=lambda s, t: learning_rate(s, t * s.iter_size))


@mistake("step", "its rate falls a little at every update; Caffe rounds iteration / stepsize down")
def no_staircase(call: Call) -> Outputs:
    return trained(call, rate=lambda s, t: s.base_lr * np.float64(s.gamma) ** (t / s.stepsize))


@mistake("exp", "its rate is base_lr * exp(-gamma * iteration); Caffe's is base_lr * gamma^iteration")
def natural_decay(call: Call) -> Outputs:
    return trained(call, rate=lambda s, t: s.base_lr * np.exp(-s.gamma * t))


@mistake("inv", "it leaves out power; Caffe's rate is base_lr * (1 + gamma * iteration)^-power")
def inv_without_power(call: Call) -> Outputs:
    return with_settings(call, power=1.0)


@mistake("poly", "it leaves out power; Caffe's rate is base_lr * (1 - iteration / max_iter)^power")
def poly_without_power(call: Call) -> Outputs:
    return with_settings(call, power=1.0)


@mistake("poly", "its rate reaches 0 at the last update; Caffe's would one update later, at max_iter")
def poly_ends_early(call: Call) -> Outputs:
    return with_settings(call, max_iter=settings_of(call).max_iter - 1)


@mistake("sigmoid", "its sigmoid is mirrored; Caffe's rate rises if gamma is positive")
def mirrored_sigmoid(call: Call) -> Outputs:
    return with_settings(call, gamma=-settings_of(call).gamma)


@mistake("multistep-order", "it counts every stepvalue that is reached; Caffe takes them in order, one an iteration")
def counts_all_stepvalues(call: Call) -> Outputs:
    return trained(call, rate=lambda s, t: s.base_lr * s.gamma ** sum(t >= value for value in s.stepvalue))


# The decay.


@mistake("weight-decay", "it has no weight decay; Caffe adds weight_decay times the blob to its diff")
def no_decay(call: Call) -> Outputs:
    return with_settings(call, weight_decay=0.0)


@mistake("weight-decay", "its decay is twice Caffe's, which is the gradient of weight_decay / 2 times the squared norm")
def doubled_decay(call: Call) -> Outputs:
    return with_settings(call, weight_decay=2 * settings_of(call).weight_decay)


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
    return trained(call, gradients=lambda s, w, *rest: solver.gradients(s, [x + (x == 0) for x in w], *rest))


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
    return clipped_by(call, lambda s, diffs: clip(s, [g * bool(m) for g, m in zip(diffs, layer_of(call).lr_mults)]))


def rate_factor(call: Call, theirs: Outputs) -> list[float]:
    """The factor between the first steps, by least squares. Zero is a mistake of another kind."""
    right, wrong = (
        np.concatenate([np.ravel(top[0] - blob) for top, blob in zip(answer.tops, call.blobs)], dtype=np.float64)
        for answer in (golden(call), theirs)
    )
    factor = float(right @ wrong / (right @ right))
    return [factor] if factor and abs(factor - 1) > 1e-3 else []


@mistake("forward", "its rate is {number:g} times Caffe's", fit=rate_factor)
def another_rate(call: Call, factor: float) -> Outputs:
    return with_settings(call, base_lr=settings_of(call).base_lr * factor)


@mistake("forward", "it leaves the blobs as they are; Caffe subtracts each step from them")
def no_update(call: Call) -> Outputs:
    return with_settings(call, base_lr=0.0)


@mistake("forward", "it keeps the diffs of earlier updates, as without zero_grad; Caffe clears them before each")
def never_clears_the_diffs(call: Call) -> Outputs:
    return varied(replace(call, bottoms=[np.cumsum(diffs, axis=0) for diffs in call.bottoms]))
