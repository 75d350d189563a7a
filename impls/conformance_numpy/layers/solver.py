"""A solver turns the diffs g of the blobs w into an update. At iteration t, counted from 0, it does this in order:

    clip        g = g * clip_gradients / norm     if the norm of all blobs' diffs together exceeds clip_gradients >= 0
    normalize   g = g / iter_size
    regularize  g = g + weight_decay * decay_mult * w,    or sign(w) for L1
    update      w = w - step(g, r),                       where r = learning_rate(t) * lr_mult

So the clipped norm is that of the sum over iter_size batches, and the decay passes through the history. Each type's
step is a function below. Its history starts at zero.

As a case, the bottoms are each blob's diffs and the tops are its values after each update, both along a first axis.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conformance.layers.bvlc.solver import Solver
from conformance.layers.solver_settings import SolverSettings
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass

History = tuple[Array, ...]  # Of one blob.


def learning_rate(s: SolverSettings, iteration: Any) -> Any:
    """The rate in float64, at one iteration or at an array of them."""
    t, gamma = np.asarray(iteration, np.float64), np.float64(s.gamma)
    match s.lr_policy:
        case "step":
            return s.base_lr * gamma ** np.trunc(t / s.stepsize)
        case "exp":
            return s.base_lr * gamma**t
        case "inv":
            return s.base_lr * (1 + gamma * t) ** -s.power
        case "multistep":
            return s.base_lr * gamma ** np.searchsorted(drops(s.stepvalue), t, side="right")
        case "poly":
            return s.base_lr * (1 - t / s.max_iter) ** s.power
        case "sigmoid":
            return s.base_lr / (1 + np.exp(-gamma * (t - s.stepsize)))
    return s.base_lr * np.ones_like(t)


def drops(stepvalue: Sequence[int]) -> list[int]:
    """The iterations at which multistep's rate drops. Caffe takes the values in order, at most one an iteration."""
    iterations: list[int] = []
    for value in stepvalue:
        iterations.append(max(value, iterations[-1] + 1 if iterations else 0))
    return iterations


def sgd(s: SolverSettings, t: int, rate: float, g: Array, h: Array) -> tuple[Array, History]:
    h = s.momentum * h + rate * g
    return h, (h,)


def nesterov(s: SolverSettings, t: int, rate: float, g: Array, h: Array) -> tuple[Array, History]:
    new = s.momentum * h + rate * g
    return (1 + s.momentum) * new - s.momentum * h, (new,)


def ada_grad(s: SolverSettings, t: int, rate: float, g: Array, v: Array) -> tuple[Array, History]:
    v = v + g**2
    return rate * (g / (np.sqrt(v) + s.delta)), (v,)


def rms_prop(s: SolverSettings, t: int, rate: float, g: Array, v: Array) -> tuple[Array, History]:
    v = s.rms_decay * v + (1 - s.rms_decay) * g**2
    return rate * (g / (np.sqrt(v) + s.delta)), (v,)


def ada_delta(s: SolverSettings, t: int, rate: float, g: Array, v: Array, u: Array) -> tuple[Array, History]:
    v = s.momentum * v + (1 - s.momentum) * g**2
    step = g * np.sqrt((u + s.delta) / (v + s.delta))
    u = s.momentum * u + (1 - s.momentum) * step**2
    return rate * step, (v, u)


def adam(s: SolverSettings, t: int, rate: float, g: Array, m: Array, v: Array) -> tuple[Array, History]:
    m = s.momentum * m + (1 - s.momentum) * g
    v = s.momentum2 * v + (1 - s.momentum2) * g**2
    correction = float(np.sqrt(1 - np.float64(s.momentum2) ** (t + 1)) / (1 - np.float64(s.momentum) ** (t + 1)))
    return rate * correction * (m / (np.sqrt(v) + s.delta)), (m, v)


STEPS: dict[str, Callable[..., tuple[Array, History]]] = {
    "SGD": sgd,
    "Nesterov": nesterov,
    "AdaGrad": ada_grad,
    "RMSProp": rms_prop,
    "AdaDelta": ada_delta,
    "Adam": adam,
}


def clip(s: SolverSettings, diffs: Sequence[Array]) -> list[Array]:
    if s.clip_gradients < 0:
        return list(diffs)
    norm = float(np.sqrt(sum(np.square(g, dtype=np.float64).sum() for g in diffs)))
    return [g * (s.clip_gradients / norm) if norm > s.clip_gradients else g for g in diffs]


def decay(s: SolverSettings, w: Array, decay_mult: float) -> Array:
    return s.weight_decay * decay_mult * (np.sign(w) if s.regularization_type == "L1" else w)


def gradients(
    s: SolverSettings, blobs: Sequence[Array], diffs: Sequence[Array], decay_mults: Sequence[float]
) -> list[Array]:
    """The diffs clipped, normalized and regularized."""
    return [g / s.iter_size + decay(s, w, mult) for w, g, mult in zip(blobs, clip(s, diffs), decay_mults, strict=True)]


def update(
    s: SolverSettings,
    iteration: int,
    blobs: Sequence[Array],
    diffs: Sequence[Array],
    history: Sequence[History] | None,
    lr_mults: Sequence[float],
    decay_mults: Sequence[float],
) -> tuple[list[Array], list[History]]:
    """The blobs and their history after one update. The history is None before the first."""
    rate = float(learning_rate(s, iteration))
    history = history or [(np.zeros_like(w),) * s.history_count for w in blobs]
    new_blobs, new_history = [], []
    for w, g, kept, lr_mult in zip(blobs, gradients(s, blobs, diffs, decay_mults), history, lr_mults, strict=True):
        step, kept = STEPS[s.type](s, iteration, rate * lr_mult, g, *kept)
        new_blobs.append(np.asarray(w - step))
        new_history.append(kept)
    return new_blobs, new_history


def run(layer: Solver, *tensors: Array) -> Pass:
    runs, blobs = tensors[: layer.top_count], list(tensors[layer.top_count :])
    history, after = None, []
    for t, diffs in enumerate(zip(*runs)):
        blobs, history = update(layer.settings, t, blobs, diffs, history, layer.lr_mults, layer.decay_mults)
        after.append(blobs)
    return [np.stack(values) for values in zip(*after)], None
