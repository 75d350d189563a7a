"""Runs selected cases on backends, and gathers the results into a `Run`."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from conformance.backends.backend import Backend
from conformance.backends.registry import DEFAULTS, Spec, check_name
from conformance.cases.load import select
from conformance.check.diagnose.diagnoser import Diagnoser
from conformance.check.judge import Terms
from conformance.errors import InputError, Unavailable, plural, suggestion
from conformance.results import PROFILES, BackendInfo, Profile, Run
from conformance.results.conclusion import conclude
from conformance.results.expected_failures import read_expected_failures
from conformance.running.builder import RunBuilder, cases_hash
from conformance.running.in_process import InProcess
from conformance.running.pool import Pool, cores
from conformance.running.runtime import with_runtime

Progress = Callable[[str, int, int], None]  # The backend, the cases done, the cases in all.
_CASES_PER_WORKER = 8  # Fewer do not repay loading the backend again.


def listed(values: Any) -> list[Any]:
    """One value, or any collection of them, as a list."""
    return [values] if isinstance(values, str | Path | Backend | type) else list(values)


def read_profile(name: str) -> Profile:
    for profile in PROFILES:
        if name == profile:
            return profile
    raise InputError(f"unknown profile {name!r}{suggestion(name, PROFILES)}")


def run(
    backends: Sequence[Spec] | Spec = (),
    cases: Sequence[str | Path] | str | Path = (),
    *,
    layers: Sequence[str] | str = (),
    filter: str = "",
    revision: str | None = None,
    forks: Sequence[str | Path] | str | Path = (),
    profile: str = "strict",
    runtime: str | None = None,
    expected_failures: Sequence[str | Path] | str | Path = (),
    shard: tuple[int, int] | None = None,
    isolate: bool = False,
    jobs: int | None = None,
    timeout: float = 60.0,
    progress: Progress | None = None,
) -> Run:
    """Run case files, or the bundled cases, on backends, or on the default ones that can run here.

    `profile` is what they are held to: inference, training or strict. With `isolate`, a backend that is given by
    name runs in `jobs` worker processes, with `timeout` seconds for a case. Ctrl-C gives a run that is marked
    incomplete. Bad input raises `InputError`. `runtime` is what runs the graphs of the backends that have any.
    `forks` are names of forks or paths of files with layers.
    """
    began = time.monotonic()
    named = list({spec if isinstance(spec, str) else id(spec): spec for spec in listed(backends)}.values())
    for spec in named:
        if isinstance(spec, str):
            check_name(spec)
    named = with_runtime(named, runtime, isolate, timeout)
    entries = read_expected_failures(listed(expected_failures))
    selection = select(listed(cases), listed(layers), filter, revision, listed(forks))
    chosen = selection.cases[shard[0] - 1 :: shard[1]] if shard else selection.cases
    if not chosen:
        raise InputError(f"the shard is empty: the selection has only {len(selection.cases)} cases")
    workers = min(jobs, len(chosen)) if jobs else min(cores(), math.ceil(len(chosen) / _CASES_PER_WORKER))

    builder, complete = RunBuilder(chosen, selection.revision, read_profile(profile), timeout), True
    try:
        for spec in named or DEFAULTS:
            _run_backend(builder, spec, workers if isolate else 0, progress, required=bool(named))
    except KeyboardInterrupt:
        complete = False

    notes = selection.fork_notes
    if cases and selection.other_revision:
        other = "master" if selection.revision == "1.0" else "1.0"
        left_out = plural(selection.other_revision, "case was", "cases were")
        notes.append(f"{left_out} left out; run with --revision {other}")
    whole = replace(
        builder.run(),
        cases_hash=cases_hash(selection.cases),
        case_files=selection.own_files,
        complete=complete,
        layers=tuple(listed(layers)),
        filter=filter,
        shard=shard,
        expected_failures=entries,
        notes=tuple(notes),
        seconds=round(time.monotonic() - began, 2),
    )
    if complete and not whole.results and not shard and not any(backend.unavailable for backend in whole.backends):
        raise InputError(f"no check of the selected cases is in the profile {profile}; choose a wider one")
    return conclude(whole)


def _run_backend(builder: RunBuilder, spec: Spec, workers: int, progress: Progress | None, required: bool) -> None:
    """Add one backend's results for all the builder's cases. Without `workers` it runs in this process."""
    host: Pool | InProcess
    try:
        if workers and isinstance(spec, str):
            host = Pool(spec, workers, builder.timeout)
        else:
            host = InProcess(spec, builder.timeout)
    except Unavailable as reason:
        name = builder.add_backend(BackendInfo(getattr(spec, "name", str(spec))), spec)
        builder.mark_unavailable(name, str(reason), required)
        return
    with closing(host):
        name, terms = builder.add_backend(host.info, spec), Terms(builder.revision, builder.profile)
        outcomes = []
        try:
            for outcome in host.judge(builder.cases.values(), terms):
                outcomes.append(outcome)
                if progress:
                    progress(name, len(outcomes), len(builder.cases))
            outcomes = Diagnoser(host, terms).explain(builder.cases, outcomes)
        except Unavailable as reason:
            builder.mark_unavailable(name, str(reason), required=True)
        finally:  # What was finished is kept after Ctrl-C too.
            for outcome in outcomes:
                builder.add(name, outcome)
