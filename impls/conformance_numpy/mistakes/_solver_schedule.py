"""The known mistakes in the schedule of a solver's rate."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.layers.solver import learning_rate
from conformance_numpy.mistakes import Mistakes
from conformance_numpy.mistakes._solver_runs import settings_of, trained, with_settings

mistake = Mistakes("Solver", "solver")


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
