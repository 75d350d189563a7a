"""`assert_trains_like`: checks a user's training loop against Caffe's solver."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from conformance.backends.registry import load_entry_point
from conformance.check.expect import GOLDEN
from conformance.errors import InputError, plural
from conformance.model.train.course import caveats, find_faults, update_count
from conformance.model.train.fault import TrainingFault
from conformance.model.train.loop import LoopCheck
from conformance.model.train.schedule import MOST_ITERATIONS, rate_drops
from conformance.model.train.solver_file import read_solver
from conformance.model.train.training_net import seeded_fill, set_up
from conformance.model.verify.inputs import Inputs
from conformance.results import BackendInfo, Network, Result, Run
from conformance.running.builder import environment
from conformance.testing.batches import given_batches, seeded_batches
from conformance.testing.reporting import report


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
    given = None if batches is None else given_batches(model, batches)
    if given:
        first = next(given)
        given, shapes = chain([first], given), {name: values.shape for name, values in first.feeds.items()}
    training = set_up(model, shapes or {}, seeded_fill(0, model.revision))
    training.check_loss()
    training.check_backward(training.flow)
    settings = file.settings([blob.decay_mult for blob in training.blobs], model.revision)
    if not any(blob.lr_mult for blob in training.blobs):
        raise InputError(f"{model.path}: no blob of the net learns, so there is no update to compare")

    count = update_count(settings, steps)
    iterations = 0 if scheduler is None else min(max(settings.max_iter, count), MOST_ITERATIONS)
    check = None
    try:
        check = LoopCheck(port, step, file, training, statistics)
        faults = find_faults(check, given or seeded_batches(training.net), count, scheduler, iterations)
    except TrainingFault as fault:
        faults = [fault]

    name = type(module).__name__
    sizes = (Inputs().size_in_words(training.net),)
    network = Network(model.name, name, tuple(check.steps if check else ()), sizes, solver=str(file.path))
    notes = list(caveats(check, rate_drops(settings))) if check and not faults else []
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
