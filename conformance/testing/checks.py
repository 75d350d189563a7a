"""The checks of a selection of cases, run one at a time as pytest asks for them."""

from collections.abc import Sequence
from dataclasses import replace

import pytest

from conformance.backends.backend import Backend
from conformance.cases.case import Case
from conformance.cases.load import Selection
from conformance.check.diagnose.diagnoser import Diagnoser
from conformance.check.judge import CaseResults, Terms
from conformance.check.prepare import PreparedCase, prepare
from conformance.errors import Unavailable
from conformance.report.terminal import what_was_found
from conformance.results import BAD, CHECKS, CaseInfo, CheckName, ExpectedFailure, Profile, Result, Run
from conformance.results.expected_failures import Excuses, other_failure, unexpected_pass
from conformance.running.builder import cases_hash, rerun_command
from conformance.running.in_process import InProcess

_KEPT_VALUES = 2048
_MARKS = {check: getattr(pytest.mark, f"conformance_{check}") for check in CHECKS}
_open_backends: dict[int, Backend] = {}  # By identity, since several suites may share one.


def close_at_the_end(backend: Backend) -> None:
    _open_backends[id(backend)] = backend


def close_backends() -> None:
    """Close each backend that a suite has used, once. The plug-in calls this when the session ends."""
    while _open_backends:
        _open_backends.popitem()[1].close()


class Suite:
    """`outline` is the run without its results. A case runs once for all its checks if they follow each other."""

    def __init__(
        self,
        host: InProcess,
        selection: Selection,
        profile: Profile,
        entries: Sequence[ExpectedFailure],
        layers: Sequence[str] = (),
        filter: str = "",
    ) -> None:
        close_at_the_end(host.backend)
        self.host, self.revision, self.profile, self.excuses = host, selection.revision, profile, Excuses(entries)
        self.outline = Run(
            (),
            (replace(host.info, profile=profile),),
            selection.revision,
            cases_hash=cases_hash(selection.cases),
            case_files=selection.own_files,
            layers=tuple(layers),
            filter=filter,
            expected_failures=tuple(entries),
            notes=tuple(selection.fork_notes),
        )
        self.checks: list[Check] = []
        # A case's values must be made to know its checks. Small ones are kept until they run.
        self._ready: dict[str, PreparedCase] = {}
        for case in selection.cases:
            prepared = prepare(case, self.revision)
            for check in prepared.checks_under(profile):
                self.checks.append(Check(self, len(self.checks), case, check))
            if prepared.size + sum(diff.size for diff in prepared.call.top_diffs or ()) <= _KEPT_VALUES:
                self._ready[case.id] = prepared
        self._terms = Terms(self.revision, profile)
        self._diagnoser = Diagnoser(host, self._terms)
        self._latest: CaseResults | None = None

    def results_of(self, case: Case) -> CaseResults:
        if self._latest is None or self._latest.case != case.id:
            prepared = self._ready.pop(case.id, None) or prepare(case, self.revision)
            self._latest = self.host.judge_one(prepared, self._terms)
            if self._latest.info and not self._latest.lost_device:
                [self._latest] = self._diagnoser.explain({case.id: case}, [self._latest])
        return self._latest


class Check:
    """One pytest item. After `run` it holds its result, before any expected failure was applied."""

    def __init__(self, suite: Suite, position: int, case: Case, check: CheckName) -> None:
        self.suite, self.position, self.case, self.check = suite, position, case, check
        self.id, self.marks = f"{case.id}-{check}", [_MARKS[check]]
        self.result: Result | None = None
        self.info: CaseInfo | None = None

    def run(self) -> None:
        __tracebackhide__ = True
        suite = self.suite
        try:
            outcome = suite.results_of(self.case)
        except Unavailable as reason:
            raise pytest.fail.Exception(f"not run: {reason}", pytrace=False) from None
        result = next(result for result in outcome.results if result.check == self.check)
        self.result, self.info = result, outcome.info
        if result.status == "unsupported":
            pytest.skip(f"unsupported: {result.message}")
        if result.status == "pass":
            # An entry for this very check is known to be wrong now. One for a whole rule, only at the end.
            entries = [entry for entry in suite.excuses.naming(result) if entry.case == result.case and entry.check]
            if entries:
                pytest.fail(f"XPASS: {unexpected_pass(entries[0])}", pytrace=False)
            return
        self.result = replace(result, rerun=rerun_command(self.case, suite.host.spec, suite.revision, suite.profile))
        excused = suite.excuses.apply(self.result)
        if excused.status not in BAD:
            pytest.xfail(excused.reason or "")
        pytest.fail(_explain(excused), pytrace=False)


def _explain(result: Result) -> str:
    lines = [f"{result.status}: {result.case} ({result.check}) on {result.backend}", result.message or ""]
    lines += what_was_found(result)
    if result.reason:
        lines.append(other_failure(result))
    return "\n".join([*lines, f"rerun: {result.rerun}"])
