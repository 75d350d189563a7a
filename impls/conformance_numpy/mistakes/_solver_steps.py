"""The known mistakes in the step that a solver takes: in the momentum, and in each adaptive method."""

from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance.layers.solver_settings import SolverSettings as Settings
from conformance.schema.blobs import Array
from conformance_numpy.layers import solver
from conformance_numpy.layers.solver import learning_rate
from conformance_numpy.mistakes import Mistakes, only_if
from conformance_numpy.mistakes._solver_runs import Step, fitted, settings_of, torchs_adam, trained, with_settings
from conformance_numpy.mistakes.fitting import usual

mistake = Mistakes("Solver", "solver")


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


@mistake(
    "momentum", "its momentum is {number:g}; Caffe takes the solver's", fit=fitted("momentum", 0.9, 0.99, 0.95, 0.5)
)
def another_momentum(call: Call, momentum: float) -> Outputs:
    return with_settings(call, momentum=momentum)


@mistake("forward", "it has a momentum of {number:g}; the solver has none", fit=fitted("momentum", 0.9))
def adds_momentum(call: Call, momentum: float) -> Outputs:
    only_if(settings_of(call).type in ("SGD", "Nesterov") and not settings_of(call).momentum)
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

DELTAS = fitted("delta", 1e-10, 1e-7, 1e-6, 1e-8, 1e-5)


@mistake("ada-grad", "it adds delta under the root; Caffe's AdaGrad adds it to the root")
def ada_grad_delta_inside(call: Call) -> Outputs:
    def step(s: Settings, t: int, rate: float, g: Array, v: Array) -> Step:
        v = v + g**2
        return rate * g / np.sqrt(v + s.delta), (v,)

    return trained(call, step=step)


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


@mistake("rms-prop", "its rms_decay is {number:g}; Caffe takes the solver's", fit=fitted("rms_decay", 0.9, 0.99, 0.95))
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


@mistake(
    "ada-delta", "its rho is {number:g}; Caffe's is the solver's momentum", fit=fitted("momentum", 0.9, 0.95, 0.99)
)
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


@mistake("adam-delta", "it adds delta under the root; Caffe's Adam adds it to the root")
def adam_delta_inside(call: Call) -> Outputs:
    def step(s: Settings, t: int, *rest: Any) -> Step:
        change, (m, v) = solver.adam(s, t, *rest)
        return change * (np.sqrt(v) + s.delta) / np.sqrt(v + s.delta), (m, v)

    return trained(call, step=step)


@mistake("adam-delta", "its delta is {number:g}; Caffe's is the solver's, 1e-8 by default", fit=DELTAS)
def adam_other_delta(call: Call, delta: float) -> Outputs:
    return with_settings(call, delta=delta)


def torchs_adam_with(call: Call, delta: float) -> Outputs:
    return trained(call, step=lambda s, *rest: torchs_adam(replace(s, delta=delta), *rest))


@mistake(
    "adam-delta",
    "it is torch.optim.Adam with an eps of {number:g}; Caffe adds the solver's delta, and to the uncorrected root",
    fit=fitted("delta", 1e-3, run=torchs_adam_with),
)
def torchs_adam_other_delta(call: Call, delta: float) -> Outputs:
    return torchs_adam_with(call, delta)


@mistake("adam", "it has no bias correction; Caffe multiplies the rate by sqrt(1 - momentum2^t) / (1 - momentum^t)")
def no_bias_correction(call: Call) -> Outputs:
    return trained(call, step=lambda s, t, *rest: solver.adam(s, 10**9, *rest))


@mistake("adam", "its bias correction is one update ahead; Caffe's first update has the exponent 1")
def bias_correction_ahead(call: Call) -> Outputs:
    return trained(call, step=lambda s, t, *rest: solver.adam(s, t + 1, *rest))


@mistake(
    "adam", "its beta1 is {number:g}; Caffe's is the solver's momentum, 0 by default", fit=fitted("momentum", 0.9, 0.5)
)
def another_beta1(call: Call, beta1: float) -> Outputs:
    return with_settings(call, momentum=beta1)


@mistake("adam", "its beta2 is {number:g}; Caffe's is the solver's momentum2", fit=fitted("momentum2", 0.999, 0.99))
def another_beta2(call: Call, beta2: float) -> Outputs:
    return with_settings(call, momentum2=beta2)
