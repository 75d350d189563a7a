"""The updates are unrolled, so the graph grows with their number."""

from functools import reduce

import numpy as np

from conformance.layers.bvlc.solver import Solver
from conformance.layers.solver_settings import SolverSettings
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def _rates(g: Graph, s: SolverSettings, count: int) -> Value:
    t = g.constant(np.arange(count, dtype=np.float32))
    match s.lr_policy:
        case "step":
            factor = g.Pow(s.gamma, (g.constant(np.arange(count)) / s.stepsize).cast())
        case "exp":
            factor = g.Pow(s.gamma, t)
        case "inv":
            factor = (1.0 + s.gamma * t) ** -s.power
        case "multistep":
            drops, due = t * 0.0, -1
            for value in s.stepvalue:
                due = max(value, due + 1)  # Caffe takes the values in order, at most one an iteration.
                drops = drops + (t >= float(due)).cast()
            factor = g.Pow(s.gamma, drops)
        case "poly":
            factor = ((float(s.max_iter) - t) / float(s.max_iter)) ** s.power
        case "sigmoid":
            factor = 1.0 / (1.0 + g.Exp((float(s.stepsize) - t) * s.gamma))  # The operator loses small values.
        case _:
            factor = t * 0.0 + 1.0
    return factor * s.base_lr


def _step(g: Graph, s: SolverSettings, t: int, rate: Value, diff: Value, h: Value, h2: Value) -> list[Value]:
    """The step, and the two histories after it. Only AdaDelta and Adam use the second."""
    if s.type in ("SGD", "Nesterov"):
        h = s.momentum * h + rate * diff
        return [h if s.type == "SGD" else s.momentum * h + rate * diff, h, h2]
    if s.type in ("AdaGrad", "RMSProp"):
        h = h + diff * diff if s.type == "AdaGrad" else s.rms_decay * h + (1 - s.rms_decay) * (diff * diff)
        return [rate * (diff / (g.Sqrt(h) + s.delta)), h, h2]
    if s.type == "AdaDelta":
        h = s.momentum * h + (1 - s.momentum) * (diff * diff)
        step = diff * g.Sqrt((h2 + s.delta) / (h + s.delta))
        return [rate * step, h, s.momentum * h2 + (1 - s.momentum) * (step * step)]
    h = s.momentum * h + (1 - s.momentum) * diff
    h2 = s.momentum2 * h2 + (1 - s.momentum2) * (diff * diff)
    correction = (1 - s.momentum2 ** (t + 1)) ** 0.5 / (1 - s.momentum ** (t + 1))
    return [rate * correction * (h / (g.Sqrt(h2) + s.delta)), h, h2]


def build(g: Graph, layer: Solver, *inputs: Value) -> Pass:
    s, runs, blobs = layer.settings, inputs[: layer.top_count], list(inputs[layer.top_count :])
    rates = _rates(g, s, layer.update_count)
    history = [[g.constant(0.0)] * 2 for _ in blobs]
    after: list[list[Value]] = [[] for _ in blobs]
    for t in range(layer.update_count):
        rate, diffs = g.Gather(rates, t), [g.Gather(run, t) for run in runs]
        if s.clip_gradients >= 0:
            norm = g.Sqrt(reduce(g.Add, [(diff * diff).sum() for diff in diffs]))
            share = g.Where(norm > s.clip_gradients, s.clip_gradients / norm, 1.0)
            diffs = [diff * share for diff in diffs]
        for i, (blob, diff) in enumerate(zip(blobs, diffs)):
            diff = diff / float(s.iter_size)
            if decay := s.weight_decay * layer.decay_mults[i]:
                diff = diff + decay * (g.Sign(blob) if s.regularization_type == "L1" else blob)
            step, *history[i] = _step(g, s, t, rate * layer.lr_mults[i], diff, *history[i])
            blobs[i] = blob - step
            after[i].append(g.Unsqueeze(blobs[i], [0]))
    return [g.Concat(*values, axis=0) for values in after], None
