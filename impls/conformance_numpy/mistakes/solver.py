"""The known mistakes in a solver. Most are what `torch.optim`, Keras or a loop written by hand does instead.

This file has those about the multipliers and the whole update, and takes in those of the other parts.
"""

from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import (
    Mistakes,
    _solver_diffs,
    _solver_schedule,
    _solver_steps,
    golden,
    layer_of,
    only_if,
)
from conformance_numpy.mistakes._solver_runs import settings_of, varied, with_settings

mistake = Mistakes("Solver", "solver")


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
    mults = [mult if blob.ndim > 1 else 0.0 for blob, mult in zip(call.blobs, layer_of(call).decay_mults)]
    only_if(any(mults))
    return varied(call, decay_mults=mults)


for part in (_solver_steps, _solver_schedule, _solver_diffs):
    mistake.known += part.mistake.known


# The whole update.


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
