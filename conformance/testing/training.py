"""`assert_trains_like`: checks a user's training loop against Caffe's solver."""

import itertools
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from conformance.backends.registry import load_entry_point
from conformance.check.expect import GOLDEN
from conformance.errors import InputError, plural
from conformance.model.net import Net, Top
from conformance.model.read.model import Model
from conformance.model.train.fault import TrainingFault
from conformance.model.train.loop import Batch, LoopCheck
from conformance.model.train.schedule import MOST_ITERATIONS, rate_drops, schedule_fault
from conformance.model.train.solver import batch_arrays
from conformance.model.train.solver_file import read_solver
from conformance.model.train.training_net import seeded_fill, set_up
from conformance.model.verify.feeds import one_feed
from conformance.model.verify.inputs import Inputs
from conformance.results import BackendInfo, Network, Result, Run
from conformance.running.builder import environment
from conformance.testing.reporting import report

_STEPS = 6
_MOST_STEPS = 24  # It runs up to this many to get past the rate's first drop.
_FACTORS = (4, 16, 64, 256)  # For the inputs, if the gradients do not reach clip_gradients by themselves.
_CLEARLY = 1.05
_AROUND_DROP = 3  # The updates after a skip: one at the old rate, and two at the new.


def assert_trains_like(
    module: Any,
    step: Callable[..., Any],
    solver: str | Path,
    weights: str | Path | None = None,
    *,
    scheduler: Any = None,
    steps: int | None = None,
    batches: Iterable[Any] | None = None,
    shapes: Mapping[str, Sequence[int]] | None = None,
    statistics: bool = True,
    out: str | Path | None = None,
    **options: Any,
) -> str:
    """Raise `AssertionError`, naming the first step, the blob and the cause, unless a loop trains as Caffe does.

    `module` is an `nn.Module`, or a list or mapping of tensors, that holds the values of `weights`. `step` is the body
    of the loop. It is called with the net's inputs for each batch, and so `iter_size` times for each update, and it
    really trains the module. `scheduler` is the loop's scheduler, or a function from the iteration to the rate.
    `batches` replace the seeded inputs. With `statistics=False`, BatchNorm's are not compared. `out` is a
    folder for the report, and `options` are those of `load_solver`. It returns a sentence on what was compared, and
    warns of what could not be.
    """
    __tracebackhide__ = True
    if steps is not None and steps < 1:
        raise InputError(f"steps must be at least 1, not {steps}")
    framework = load_entry_point("conformance.frameworks", "torch-training")
    port, file = framework.Watched(module), read_solver(solver)
    model = file.model(weights, **options)
    given = None if batches is None else _given_batches(model, batches)
    if given:
        first = next(given)
        given, shapes = chain([first], given), {name: values.shape for name, values in first.feeds.items()}
    training = set_up(model, shapes or {}, seeded_fill(0, model.revision))
    training.check_loss()
    training.check_backward(training.flow)
    settings = file.settings([blob.decay_mult for blob in training.blobs], model.revision)
    if not any(blob.lr_mult for blob in training.blobs):
        raise InputError(f"{model.path}: no blob of the net learns, so there is no update to compare")

    drops = rate_drops(settings)
    count = steps or (max(_STEPS, drops[0] + 2) if drops and drops[0] + 2 <= _MOST_STEPS else _STEPS)
    if settings.max_iter > 0 and (not steps or settings.lr_policy == "poly"):
        count = min(count, settings.max_iter)
    source = given or _seeded_batches(training.net)
    iterations = 0 if scheduler is None else min(max(settings.max_iter, count), MOST_ITERATIONS)
    check = None
    try:
        check = LoopCheck(port, step, file, training, statistics)
        if scheduler is None or callable(scheduler):
            _run(check, source, count)
            rates = np.array([[float(scheduler(i))] for i in range(iterations)])
            wrong_schedule = schedule_fault(settings, rates) if scheduler else None
        else:
            wrong_schedule = _run_with_scheduler(check, source, count, scheduler, iterations)
        factor = _run_until_clipped(check, source)
        faults = check.faults() + ([wrong_schedule] if wrong_schedule else [])
        if factor and check.has_wrong_update:
            enlarged = (
                f"That step's first input was multiplied by {factor}, so that its gradients reach clip_gradients."
            )
            faults[0].seen = [*faults[0].seen, enlarged]
    except TrainingFault as fault:
        faults = [fault]

    name = type(module).__name__
    sizes = (Inputs().size_in_words(training.net),)
    network = Network(model.name, name, tuple(check.steps if check else ()), sizes, solver=str(file.path))
    notes = list(_notes(check, drops)) if check and not faults else []
    where = report(_as_run(network, model.revision, faults, notes), out)
    if faults or check is None:
        raise AssertionError("\n".join([f"The loop does not train as {file.path} does.", *map(str, faults), *where]))
    for note in notes:
        warnings.warn(note, stacklevel=2)
    schedule = f", and the rate over {plural(iterations, 'iteration')}" if iterations else ""
    return f"Compared {plural(check.blob_count, 'blob')} over {plural(check.count, 'update')}{schedule}."


def _as_run(network: Network, revision: str, faults: Sequence[TrainingFault], notes: Sequence[str]) -> Run:
    results = [fault.result(network.backend) for fault in faults]
    if network.steps and all(fault.topic != "updates" for fault in faults) and not network.first_wrong_step:
        share = max(step.error or 0 for step in network.steps)
        results.append(Result("updates", network.backend, "backward", "pass", "Solver", origin=GOLDEN, share=share))
    return Run(
        tuple(results),
        (BackendInfo(network.backend, precision=""),),
        revision,
        environment(),
        notes=(*map(str, faults), *notes),
        networks=(network,),
    )


def _run_with_scheduler(
    check: LoopCheck, batches: Iterator[Batch], count: int, scheduler: Any, iterations: int
) -> TrainingFault | None:
    """Run `count` updates, then compare the rates of a copy of the loop's scheduler over `iterations`.

    If those are right and the rate has not dropped yet, the loop's own scheduler is moved to just before its first
    drop, and the updates around that are run too.
    """
    framework, settings = load_entry_point("conformance.frameworks", "torch-training"), check.file.settings()
    copy = framework.copy_of(scheduler)
    if not _run(check, batches, count):
        return None
    stride = (scheduler.last_epoch - copy.last_epoch) // count  # How often the loop steps it for each update.
    rates = framework.advance(copy, iterations * stride or 1)
    fault = schedule_fault(settings, np.array(rates[::stride] if stride else rates * iterations))
    if fault and stride != 1:
        fault.seen = [*fault.seen, f"The loop steps the scheduler {plural(stride, 'time')} for each update."]
    drops = rate_drops(settings)
    if drops and drops[0] >= count and not fault:
        _skip_to_drop(check, drops)
        framework.advance(scheduler, check.skipped * stride)
        _run(check, batches, _AROUND_DROP)
    return fault


def _run(check: LoopCheck, batches: Iterator[Batch], count: int) -> bool:
    iter_size = check.file.settings().iter_size
    return all(check.run_update(list(islice(batches, iter_size))) for _ in range(count))


def _has_not_clipped(check: LoopCheck) -> bool:
    """Whether the solver clips, and no update so far would have shown a loop that does not."""
    return check.largest_norm <= _CLEARLY * check.file.param.clip_gradients


def _run_until_clipped(check: LoopCheck, batches: Iterator[Batch]) -> int | None:
    """Run updates on ever larger inputs until Caffe clips one. Returns the last factor, if any was needed."""
    settings, used = check.file.settings(), None
    for factor in _FACTORS:
        has_ended = settings.lr_policy == "poly" and check.count + check.skipped >= settings.max_iter
        if check.has_wrong_update or has_ended or not _has_not_clipped(check):
            break
        enlarged = [_enlarged(batch, factor) for batch in islice(batches, settings.iter_size)]
        try:
            if None in enlarged or not check.run_update(list(filter(None, enlarged))):
                break
        except InputError:  # Caffe has no answer to such values.
            break
        used = factor
    return used


def _enlarged(batch: Batch, factor: int) -> Batch | None:
    """The batch with its first input multiplied, unless that is no array of floats."""
    (name, values), (first, *others) = next(iter(batch.feeds.items())), batch.arguments
    if "float" not in str(getattr(first, "dtype", "")):
        return None
    return Batch({**batch.feeds, name: values * np.float32(factor)}, [first * factor, *others])


def _skip_to_drop(check: LoopCheck, drops: Sequence[int]) -> None:
    """Go on just before the rate's first drop, which shows whether the rate is inside the momentum.

    The rate has not changed so far. So to the golden this is one run of a solver whose drops all come earlier.
    """
    check.skipped = max(drops[0] - 1 - check.count, 0)
    param = deepcopy(check.file.param)
    param.lr_policy, param.stepvalue[:] = "multistep", [drop - check.skipped for drop in drops[:_AROUND_DROP]]
    check.file = replace(check.file, param=param)


def _notes(check: LoopCheck, drops: Sequence[int]) -> Iterator[str]:
    if drops and drops[0] >= check.count + check.skipped:
        yield (
            f"No update was compared after the rate's first drop, at iteration {drops[0]}, where the momentum of a "
            "torch.optim.SGD would depart from Caffe's. If the loop steps a scheduler, give it as scheduler=."
        )
    if _has_not_clipped(check):
        yield (
            f"Clipping was not compared, since the norm of the gradients reached only {check.largest_norm:.3g} and "
            f"clip_gradients is {check.file.param.clip_gradients:g}. Give batches= on which it is exceeded."
        )
    if names := check.statistics.approximate:
        yield (
            f"The statistics of {', '.join(names)} are moving averages. They equal Caffe's only in the long run, since "
            "Caffe divides by the sum of the batches' weights so far. The updates do not depend on them."
        )


def _given_batches(model: Model, batches: Iterable[Any]) -> Iterator[Batch]:
    """The user's batches, over and over. The step gets their values as they are."""
    shapes = None
    for number, batch in enumerate(cycle([batches] if isinstance(batches, Mapping) else batches)):
        feeds = batch_arrays(model, batch, f"batch {number}")
        own = [values.shape for values in feeds.values()]
        if own != (shapes := shapes or own):
            raise InputError(f"batch {number} has the shapes {own}, and the first one {shapes}; they must be the same")
        yield Batch(feeds, [batch[name] for name in feeds] if isinstance(batch, Mapping) else batch)
    raise InputError("batches is empty")


def _seeded_batches(net: Net) -> Iterator[Batch]:
    """New values in each batch. Class labels and indices are integers for the step."""
    for number in itertools.count():
        feeds = one_feed(net, Inputs(), f"batch-{number}")
        for node in net.nodes:  # Each batch starts a recurrent layer's sequences.
            is_fed = len(node.bottoms) > 1 and node.bottoms[1] in net.inputs
            if is_fed and node.definition.continues_last_call([np.ones(top.shape[:2]) for top in node.bottoms]):
                feeds[node.bottoms[1].name][0] = 0
        yield Batch(
            feeds, [feeds[top.name].astype(np.int64 if _is_index(net, top) else np.float32) for top in net.inputs]
        )


def _is_index(net: Net, top: Top) -> bool:
    """Whether all layers read an input as labels, other than as one target for each value of their first bottom."""
    return bool(net.readers[top]) and all(
        node.bottoms.index(top) in node.definition.label_bottoms
        and (top is node.bottoms[0] or np.prod(top.shape) != np.prod(node.bottoms[0].shape))
        for node in net.readers[top]
    )
