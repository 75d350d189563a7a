"""Runs selected cases on backends, and gathers the results into a `Run`."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from conformance.backends.backend import Backend
from conformance.backends.registry import DEFAULTS, Spec, check_name, load_backend
from conformance.cases.case import Case
from conformance.cases.load import select
from conformance.check.judge import CaseResults, judge
from conformance.check.prepare import prepare
from conformance.errors import InputError, Unavailable, plural
from conformance.results import Run
from conformance.results.conclusion import conclude
from conformance.results.expected_failures import read_expected_failures
from conformance.running.builder import RunBuilder, cases_hash
from conformance.running.pool import Pool, cores
from conformance.running.worker import backend_info

Progress = Callable[[str, int, int], None]  # The backend, the cases done, the cases in all.
_CASES_PER_WORKER = 8  # Fewer do not repay loading the backend again.


class InProcess:
    """A backend in this process, with the interface of a `Pool`."""

    def __init__(self, spec: Spec) -> None:
        self.spec, self.backend = spec, load_backend(spec)
        self.owned = self.backend is not spec
        self.info = backend_info(spec, self.backend)

    def judge(self, cases: Iterable[Case], revision: str) -> Iterator[CaseResults]:
        return (judge(prepare(case, revision), self.backend, self.info.name) for case in cases)

    def close(self) -> None:
        if self.owned:
            self.backend.close()


def listed(values: Any) -> list[Any]:
    """One value, or any collection of them, as a list."""
    return [values] if isinstance(values, str | Path | Backend | type) else list(values)


def run(
    backends: Sequence[Spec] | Spec = (),
    cases: Sequence[str | Path] | str | Path = (),
    *,
    layers: Sequence[str] | str = (),
    filter: str = "",
    revision: str | None = None,
    expected_failures: Sequence[str | Path] | str | Path = (),
    shard: tuple[int, int] | None = None,
    isolate: bool = False,
    jobs: int | None = None,
    timeout: float = 60.0,
    progress: Progress | None = None,
) -> Run:
    """Run case files, or the bundled cases, on backends, or on the default ones that can run here.

    With `isolate`, a backend that is given by name runs in `jobs` worker processes, with `timeout`
    seconds for a case. Ctrl-C gives a run that is marked incomplete. Bad input raises `InputError`.
    """
    began = time.monotonic()
    named = list({spec if isinstance(spec, str) else id(spec): spec for spec in listed(backends)}.values())
    for spec in named:
        if isinstance(spec, str):
            check_name(spec)
    entries = read_expected_failures(listed(expected_failures))
    specs = named or list(DEFAULTS)
    # The whole suite fills every core, so its first backend can load while the cases are read.
    is_whole = isolate and isinstance(specs[0], str) and not (cases or layers or filter or shard)
    early = Pool(specs[0], jobs or cores(), timeout, wait=False) if is_whole else None
    try:
        selection = select(listed(cases), listed(layers), filter, revision)
    except BaseException:
        if early:
            early.close()
        raise
    chosen = selection.cases[shard[0] - 1 :: shard[1]] if shard else selection.cases
    if not chosen:
        raise InputError(f"the shard is empty: the selection has only {len(selection.cases)} cases")
    workers = jobs or min(cores(), -(-len(chosen) // _CASES_PER_WORKER))

    gathered, complete = RunBuilder(chosen, selection.revision), True
    try:
        for spec in specs:
            host: Pool | InProcess | None = early
            early, name = None, ""
            try:
                if isinstance(host, Pool):
                    host.wait_until_loaded()
                elif isolate and isinstance(spec, str):
                    host = Pool(spec, min(workers, len(chosen)), timeout)
                else:
                    host = InProcess(spec)
                name = gathered.add_backend(host.info, spec)
                for done, verdict in enumerate(host.judge(chosen, selection.revision), 1):
                    gathered.add(name, verdict)
                    if progress:
                        progress(name, done, len(chosen))
            except Unavailable as reason:
                gathered.add_unavailable(spec, str(reason), required=bool(named or name), started=bool(name))
            finally:
                if host:
                    host.close()
    except KeyboardInterrupt:
        complete = False

    left_out = selection.other_revision if cases else 0
    other = "master" if selection.revision == "1.0" else "1.0"
    whole = replace(
        gathered.run(),
        cases_hash=cases_hash(selection.cases),
        complete=complete,
        layers=tuple(listed(layers)),
        filter=filter,
        shard=shard,
        expected_failures=entries,
        notes=(f"{plural(left_out, 'case was', 'cases were')} left out; run with --revision {other}",) * bool(left_out),
        seconds=round(time.monotonic() - began, 2),
    )
    return conclude(whole)
