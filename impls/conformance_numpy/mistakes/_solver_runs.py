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
from conformance_numpy.mistakes import Fit, call_as, golden, layer_of
from conformance_numpy.mistakes.fitting import round_numbers

Step = tuple[Array, History]
Tensors = Sequence[Array]
_FRACTIONS = ("momentum", "momentum2", "rms_decay")


def settings_of(call: Call) -> Settings:
    settings: Settings = layer_of(call).settings
    return settings


def varied(call: Call, **attributes: object) -> Outputs:
    """As `golden_as`, but the answer keeps its call, so that the check of a training loop can combine mistakes."""
    changed = call_as(call, **attributes)
    return VariedOutputs(golden(changed).tops, call=changed)


def with_settings(call: Call, **changes: Any) -> Outputs:
    return varied(call, settings=replace(settings_of(call), **changes))


def fitted(setting: str, *usual: float, run: Callable[..., Outputs] = with_settings) -> Fit:
    """Propose a value for one of the solver's settings: the usual ones, and round ones near the best that is found.

    `run` takes the call and that setting as a keyword.
    """

    def fit(call: Call, theirs: Outputs) -> list[float]:
        is_fraction = setting in _FRACTIONS  # What matters in one is how far it is from 1.
        if [np.shape(top) for top in theirs.tops] != call.definition.top_shapes:
            return list(usual)

        def distance(size: float) -> float:
            ours = run(call, **{setting: 1 - size if is_fraction else size}).tops
            return sum(float(np.square(a - b, dtype=np.float64).sum()) for a, b in zip(ours, theirs.tops))

        size = _nearest(distance, lowest=-5 if is_fraction else -12)
        numbers = [round(1 - each, 10) if is_fraction else each for each in round_numbers(size)]
        own = getattr(settings_of(call), setting)
        return list(dict.fromkeys([*usual, *(each for each in numbers if not np.isclose(each, own, 1e-6, 0))]))

    return fit


def _nearest(distance: Callable[[float], float], lowest: int) -> float:
    """The number from 10^lowest to 1 with the least distance: first by powers of ten, and then by halving the step."""
    distances = {float(power): distance(10.0**power) for power in range(lowest, 1)}
    best = min(distances, key=distances.__getitem__)
    for halvings in range(1, 12):
        for power in (best - 0.5**halvings, min(best + 0.5**halvings, 0)):
            distances[power] = distance(10.0**power)
        best = min(distances, key=distances.__getitem__)
    return float(10.0**best)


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
