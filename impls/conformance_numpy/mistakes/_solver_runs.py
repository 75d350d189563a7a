"""The ways to vary a solver's run of updates: with other settings, or with one of its parts replaced."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance.layers.mistake import VariedOutputs
from conformance.layers.solver_settings import SolverSettings as Settings
from conformance.schema.blobs import Array
from conformance_numpy.layers import solver
from conformance_numpy.layers.solver import History, decay, learning_rate
from conformance_numpy.mistakes import call_as, golden, layer_of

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
            blobs[i] = w - change
            if shrink:
                blobs[i] = blobs[i] - shrink(local_rate, decay(s, w, layer.decay_mults[i]))
        after.append(list(blobs))
    return Outputs([np.stack(values) for values in zip(*after)])


def torchs_adam(s: Settings, t: int, *rest: Any) -> Step:
    """The step of `torch.optim.Adam`, which adds delta after the bias correction."""
    return solver.adam(replace(s, delta=s.delta * (1 - s.momentum2 ** (t + 1)) ** 0.5), t, *rest)
