"""Caffe's solvers as plain functions that update tensors in place, on any device and without reading a value back."""

import math
from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.solver import Solver
from conformance.layers.solver_settings import POLICIES, TYPES, SolverSettings
from conformance_torch.checks import check_word
from conformance_torch.dtypes import wide, widened


def learning_rate(s: SolverSettings, iteration: int) -> float:
    """Caffe's rate at an iteration. The first update is iteration 0."""
    check_word("lr_policy", s.lr_policy, POLICIES)
    match s.lr_policy:
        case "step":
            return s.base_lr * math.pow(s.gamma, int(iteration / s.stepsize))
        case "exp":
            return s.base_lr * math.pow(s.gamma, iteration)
        case "inv":
            return s.base_lr * math.pow(1 + s.gamma * iteration, -s.power)
        case "multistep":
            drops, due = 0, -1
            for value in s.stepvalue:  # In the given order, and at most one an iteration.
                due = max(value, due + 1)
                if iteration >= due:
                    drops += 1
            return s.base_lr * math.pow(s.gamma, drops)
        case "poly":
            if iteration > s.max_iter:
                raise Rejected(f"the lr_policy poly has no rate at iteration {iteration}, after max_iter {s.max_iter}")
            return s.base_lr * math.pow(1 - iteration / s.max_iter, s.power)
        case "sigmoid":
            return s.base_lr / (1 + math.exp(min(-s.gamma * (iteration - s.stepsize), 700)))
    return s.base_lr


def new_history(s: SolverSettings, blob: Tensor) -> list[Tensor]:
    """What the solver keeps for one blob, as it is before the first update."""
    return [torch.zeros_like(blob) for _ in range(s.history_count)]


@torch.no_grad()
def update(
    s: SolverSettings,
    iteration: int,
    blobs: Sequence[Tensor],
    diffs: Sequence[Tensor],
    history: Sequence[Sequence[Tensor]],
    lr_mults: Sequence[float],
    decay_mults: Sequence[float],
    rate: float | None = None,
) -> None:
    """Change the blobs and their history by one update. The diffs, each a sum over iter_size batches, stay as they are.

    Give it all of a net's blobs at once, since their diffs are clipped together. `rate` replaces the schedule's.
    """
    check_word("type", s.type, TYPES)
    rate = learning_rate(s, iteration) if rate is None else rate
    if s.clip_gradients >= 0 and diffs:
        norm = torch.linalg.vector_norm(torch.stack([_norm(diff) for diff in diffs]))
        factor = torch.where(norm > s.clip_gradients, s.clip_gradients / norm, 1)
        diffs = torch._foreach_mul(list(diffs), factor / s.iter_size)
    elif s.iter_size != 1 and diffs:
        diffs = torch._foreach_div(list(diffs), s.iter_size)

    alike = defaultdict(list)  # Blobs with the same multipliers share each kernel launch.
    for blob, diff, kept, lr_mult, decay_mult in zip(blobs, diffs, history, lr_mults, decay_mults, strict=True):
        alike[lr_mult, decay_mult].append((blob, diff, *kept))
    for (lr_mult, decay_mult), rows in alike.items():
        # On a CPU a blob at a time is faster, since it stays in the cache from one operation to the next.
        groups = [[row] for row in rows] if rows[0][0].is_cpu else [rows]
        for group in groups:
            w, g, *kept_lists = map(list, zip(*group))
            if decay := s.weight_decay * decay_mult:
                check_word("regularization_type", s.regularization_type, ("L1", "L2"))
                penalty = torch._foreach_sign(w) if s.regularization_type == "L1" else w
                g = list(torch._foreach_add(g, penalty, alpha=decay))
            _step(s, iteration, rate * lr_mult, w, g, kept_lists[0], kept_lists[-1])


def _norm(diff: Tensor) -> Tensor:
    """By `sum`, which adds in a tree. On a CPU `vector_norm` does not, and loses digits over a large blob."""
    return widened(diff).square().sum().sqrt()


def _step(
    s: SolverSettings, iteration: int, rate: float, w: list[Tensor], g: list[Tensor], h: list[Tensor], h2: list[Tensor]
) -> None:
    """Only AdaDelta and Adam have a second history, `h2`."""
    match s.type:
        case "SGD" | "Nesterov":
            torch._foreach_mul_(h, s.momentum)
            torch._foreach_add_(h, g, alpha=rate)
            if s.type == "SGD":
                torch._foreach_sub_(w, h)
            else:
                torch._foreach_sub_(w, h, alpha=s.momentum)
                torch._foreach_sub_(w, g, alpha=rate)
        case "AdaGrad":
            torch._foreach_addcmul_(h, g, g)
            torch._foreach_addcdiv_(w, g, _root_plus(h, s.delta), -rate)
        case "RMSProp":
            _average_squares(h, g, s.rms_decay)
            torch._foreach_addcdiv_(w, g, _root_plus(h, s.delta), -rate)
        case "AdaDelta":
            _average_squares(h, g, s.momentum)
            step = list(torch._foreach_add(h2, s.delta))
            torch._foreach_div_(step, torch._foreach_add(h, s.delta))
            torch._foreach_sqrt_(step)
            torch._foreach_mul_(step, g)
            _average_squares(h2, step, s.momentum)
            torch._foreach_sub_(w, step, alpha=rate)
        case "Adam":
            torch._foreach_lerp_(h, g, 1 - s.momentum)
            _average_squares(h2, g, s.momentum2)
            correction = math.sqrt(1 - s.momentum2 ** (iteration + 1)) / (1 - s.momentum ** (iteration + 1))
            torch._foreach_addcdiv_(w, h, _root_plus(h2, s.delta), -rate * correction)


def _average_squares(averages: list[Tensor], values: list[Tensor], kept: float) -> None:
    torch._foreach_mul_(averages, kept)
    torch._foreach_addcmul_(averages, values, values, 1 - kept)


def _root_plus(squares: list[Tensor], delta: float) -> list[Tensor]:
    roots = list(torch._foreach_sqrt(squares))
    torch._foreach_add_(roots, delta)
    return roots


def run(layer: Solver, *tensors: Tensor) -> list[Tensor]:
    """16-bit blobs are trained in float32, as mixed precision does: delta and the squared diffs would underflow."""
    copies = [tensor.to(wide(tensor), copy=True) for tensor in tensors]
    runs, blobs = copies[: layer.top_count], copies[layer.top_count :]
    history = [new_history(layer.settings, blob) for blob in blobs]
    tops = [torch.empty_like(diffs) for diffs in tensors[: layer.top_count]]
    for iteration, diffs in enumerate(zip(*runs)):
        update(layer.settings, iteration, blobs, diffs, history, layer.lr_mults, layer.decay_mults)
        for top, blob in zip(tops, blobs):
            top[iteration] = blob
    return tops
