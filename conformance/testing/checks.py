"""The checks of a selection of cases, run one at a time as pytest asks for them."""

from collections.abc import Sequence
from dataclasses import replace

import pytest

from conformance.cases.case import Case
from conformance.cases.load import Selection
from conformance.cases.rules import find_rule, is_basic
from conformance.check.judge import CaseResults, judge
from conformance.check.prepare import PreparedCase, prepare
from conformance.garbage import collect_rarely
from conformance.results import BAD, CHECKS, CaseInfo, ExpectedFailure, Result, Run
from conformance.results.expected_failures import Matcher, unexpected_pass
from conformance.running.builder import cases_hash, rerun_command
from conformance.running.runner import InProcess

_KEPT_VALUES = 2048
_MARKS = {check: getattr(pytest.mark, f"conformance_{check}") for check in CHECKS}


class Suite:
    """`outline` is the run without its results. A case runs once for all its checks if they follow each other."""

    def __init__(
        self,
        host: InProcess,
        selection: Selection,
        entries: Sequence[ExpectedFailure],
        layers: Sequence[str] = (),
        filter: str = "",
    ) -> None:
        collect_rarely()
        self.host, self.revision, self.matcher = host, selection.revision, Matcher(entries)
        self.outline = Run(
            (),
            (host.info,),
            selection.revision,
            cases_hash=cases_hash(selection.cases),
            layers=tuple(layers),
            filter=filter,
            expected_failures=tuple(entries),
        )
        self.checks: list[Check] = []
        self._ready: dict[
            str, PreparedCase
        ] = {}  # A case must be made to know its checks. Small ones are kept for their run.
        for case in selection.cases:
            prepared = prepare(case, self.revision)
            self.checks += [Check(self, len(self.checks) + i, case, check) for i, check in enumerate(prepared.checks)]
            if prepared.size + sum(diff.size for diff in prepared.call.top_diffs or ()) <= _KEPT_VALUES:
                self._ready[case.id] = prepared
        self._latest: CaseResults | None = None

    def verdict(self, case: Case) -> CaseResults:
        if self._latest is None or self._latest.results[0].case != case.id:
            prepared = self._ready.pop(case.id, None) or prepare(case, self.revision)
            self._latest = judge(prepared, self.host.backend, self.host.info.name)
        return self._latest


class Check:
    """One pytest item. After `run` it holds its result, before any expected failure was applied."""

    def __init__(self, suite: Suite, position: int, case: Case, check: str) -> None:
        self.suite, self.position, self.case, self.check = suite, position, case, check
        self.id, self.marks = f"{case.id}-{check}", [_MARKS[check]]
        self.result: Result | None = None
        self.info: CaseInfo | None = None

    def run(self) -> None:
        __tracebackhide__ = True
        suite = self.suite
        verdict = suite.verdict(self.case)
        result = next(result for result in verdict.results if result.check == self.check)
        self.result, self.info = result, verdict.info
        if result.status == "unsupported":
            pytest.skip(f"unsupported: {result.message}")
        if result.status == "pass":
            # An entry for this very check is known to be wrong now. One for a rule, only at the end.
            entries = [e for e in suite.matcher(result) if e.case == result.case and e.check and not e.rule]
            if entries:
                pytest.fail(f"XPASS: {unexpected_pass(entries[0])}", pytrace=False)
            return
        self.result = result = replace(result, rerun=rerun_command(self.case, suite.host.spec, suite.revision))
        excused = suite.matcher.excuse(result)
        if excused.status not in BAD:
            pytest.xfail(excused.reason or "")
        pytest.fail(_explain(result), pytrace=False)


def _explain(result: Result) -> str:
    lines = [f"{result.status}: {result.case} ({result.check}) on {result.backend}", result.message or ""]
    own = result.cited or next((rule for rule in result.rules if not is_basic(rule)), None)
    if rule := find_rule(own or next(iter(result.rules), "")):
        lines.append(f"The case is about {rule.id}: {rule.says}")
    return "\n".join([*lines, f"rerun: {result.rerun}"])
