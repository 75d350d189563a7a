"""Chooses which updates of a loop are compared, so that they include a drop of the rate and a clipped gradient."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from conformance.backends.registry import load_entry_point
from conformance.errors import plural
from conformance.layers.solver_settings import SolverSettings
from conformance.model.train.fault import TrainingFault
from conformance.model.train.loop import Batch, LoopCheck
from conformance.model.train.schedule import rate_drops, schedule_fault

_STEPS = 6
_MOST_STEPS = 24  # It runs up to this many to get past the rate's first drop.
_UNCLIPPED_NORM = 200.0  # Above the limits that people leave in a loop by mistake.
_CLEARLY = 1.05  # Gradients must exceed clip_gradients by this factor for a loop that does not clip to show.
_AROUND_DROP = 3  # The updates after a skip: one at the old rate, and two at the new.


def update_count(settings: SolverSettings, wanted: int | None) -> int:
    """How many updates to compare from the start, if the user has asked for `wanted`."""
    drops, count = rate_drops(settings), wanted or _STEPS
    if not wanted and drops and drops[0] + 2 <= _MOST_STEPS:
        count = max(count, drops[0] + 2)
    if settings.max_iter > 0 and (not wanted or settings.lr_policy == "poly"):
        count = min(count, settings.max_iter)
    return count


def find_faults(
    check: LoopCheck, batches: Iterator[Batch], count: int, scheduler: Any, iterations: int
) -> list[TrainingFault]:
    """Run `count` updates and whichever more are needed, and compare the rates of `scheduler` over `iterations`."""
    wrong_schedule = None
    if scheduler is None:
        _run(check, batches, count)
    elif callable(scheduler):
        _run(check, batches, count)
        rates = np.array([[float(scheduler(i))] for i in range(iterations)])
        wrong_schedule = schedule_fault(check.file.settings(), rates)
    else:
        wrong_schedule = _run_with_scheduler(check, batches, count, scheduler, iterations)
    faults = check.faults()
    return [*faults, wrong_schedule] if wrong_schedule else faults


def _run_with_scheduler(
    check: LoopCheck, batches: Iterator[Batch], count: int, scheduler: Any, iterations: int
) -> TrainingFault | None:
    """Run `count` updates, then compare the rates of a copy of the loop's scheduler over `iterations`.

    If those are right and the rate has not dropped yet, the loop's own scheduler is moved to just before its first
    drop, and the updates around that are run too.
    """
    framework, settings = load_entry_point("conformance.frameworks", "torch-training"), check.file.settings()
    copy = framework.copy_of(scheduler)
    drops = rate_drops(settings)
    drops_later = bool(drops) and drops[0] >= count
    if not _run(check, batches, count, is_the_end=not drops_later):
        return None
    stride = (scheduler.last_epoch - copy.last_epoch) // count  # How often the loop steps it for each update.
    rates = framework.advance(copy, iterations * stride or 1)
    fault = schedule_fault(settings, np.array(rates[::stride] if stride else rates * iterations))
    if fault and stride != 1:
        fault.seen = [*fault.seen, f"The loop steps the scheduler {plural(stride, 'time')} for each update."]
    if drops_later and not fault:
        _skip_to_drop(check, drops)
        framework.advance(scheduler, check.skipped * stride)
        _run(check, batches, _AROUND_DROP)
    return fault


def _run(check: LoopCheck, batches: Iterator[Batch], count: int, is_the_end: bool = True) -> bool:
    """Run some updates. The last has gradients that are large enough to show whether the loop clips, and how.

    For a solver that does not clip, that update is so large that none may follow it.
    """
    settings = check.file.settings()
    if settings.clip_gradients >= 0:
        norm = 4 * settings.iter_size * settings.clip_gradients  # So that the batches' mean is clipped too.
    else:
        norm = _UNCLIPPED_NORM * settings.iter_size if is_the_end else 0.0
    for number in range(1, count + 1):
        if not check.run_update(list(islice(batches, settings.iter_size)), norm if number == count else 0.0):
            return False
    return True


def _skip_to_drop(check: LoopCheck, drops: Sequence[int]) -> None:
    """Go on just before the rate's first drop, which shows whether the rate is inside the momentum.

    The rate has not changed so far. So to the golden this is one run of a solver whose drops all come earlier.
    """
    check.skipped = max(drops[0] - 1 - check.count, 0)
    param = deepcopy(check.file.param)
    param.lr_policy, param.stepvalue[:] = "multistep", [drop - check.skipped for drop in drops[:_AROUND_DROP]]
    check.file = replace(check.file, param=param)


def caveats(check: LoopCheck, drops: Sequence[int]) -> Iterator[str]:
    """Sentences on what a check that has passed did not compare, or compared only roughly."""
    if drops and drops[0] >= check.count + check.skipped:
        yield (
            f"No update was compared after the rate's first drop, at iteration {drops[0]}, where the momentum of a "
            "torch.optim.SGD would depart from Caffe's. If the loop steps a scheduler, give it as scheduler=."
        )
    if check.largest_norm <= _CLEARLY * check.file.param.clip_gradients:
        yield (
            f"Clipping was not compared, since the norm of the gradients reached only {check.largest_norm:.3g} and "
            f"clip_gradients is {check.file.param.clip_gradients:g}. Give batches= on which it is exceeded."
        )
    if names := check.statistics.approximate:
        yield (
            f"The statistics of {', '.join(names)} are moving averages. They equal Caffe's only in the long run, since "
            "Caffe divides by the sum of the batches' weights so far. The updates do not depend on them."
        )
