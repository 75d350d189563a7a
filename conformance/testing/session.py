"""Gathers the results of a pytest session, from xdist's workers too, into the same `Run` as the command line's."""

import base64
import pickle
import shlex
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import Any

from conformance.results import CaseInfo, Result, Run
from conformance.results.conclusion import CHOSEN_BY_PYTEST, conclude
from conformance.results.merge import renamed, union
from conformance.running.builder import environment
from conformance.testing.checks import Check, Suite

SuiteKey = tuple[str, str]  # The backend's name, and the test function or file that holds the suite.


@dataclass(frozen=True)
class ItemReport:
    """What one item has to tell. Only the first of a suite carries the outline."""

    suite: SuiteKey
    total: int
    position: int
    result: Result
    info: CaseInfo | None
    outline: Run | None


@dataclass(frozen=True)
class AssertionReport:
    """The run of one `assert_matches` or `assert_trains_like`."""

    test: str
    run: Run | None  # None if it raised before it had a verdict.


Report = ItemReport | AssertionReport


class SessionResults:
    """The reports of all the items that have run."""

    def __init__(self) -> None:
        self._announced: set[Suite] = set()
        self._outlines: dict[SuiteKey, Run] = {}
        self._reports: dict[SuiteKey, dict[int, ItemReport]] = defaultdict(dict)
        self._assertions: list[AssertionReport] = []

    @property
    def is_empty(self) -> bool:
        return not (self._reports or self._assertions)

    @staticmethod
    def packed(reports: list[Report]) -> str:
        """For the way from one of this session's own workers to its controller."""
        return base64.b64encode(pickle.dumps(reports)).decode()

    @staticmethod
    def unpacked(text: str) -> list[Report]:
        reports: list[Report] = pickle.loads(base64.b64decode(text))
        return reports

    def report_of(self, check: Check, owner: str) -> ItemReport:
        """`owner` tells the suite from the others in the same way in every process."""
        suite = check.suite
        assert check.result
        outline = None if suite in self._announced else suite.outline
        self._announced.add(suite)
        key = (check.result.backend, owner)
        return ItemReport(key, len(suite.checks), check.position, check.result, check.info, outline)

    @staticmethod
    def report_of_assertion(run: Run | None, test: str) -> AssertionReport:
        return AssertionReport(test, run and run.with_rerun(shlex.join(["pytest", test])))

    def add(self, reports: list[Report]) -> None:
        for report in reports:
            if isinstance(report, AssertionReport):
                self._assertions.append(report)
                continue
            self._reports[report.suite][report.position] = report
            if report.outline:
                self._outlines[report.suite] = report.outline

    def run(self, complete: bool, filtered: bool) -> Run:
        """The session as one run. Suites are diagnosed together if they hold a backend to the same terms."""
        groups: dict[Any, list[Run]] = defaultdict(list)
        for key, outline in sorted(self._outlines.items()):
            terms = (key[0], outline.backends[0].profile, outline.revision, outline.expected_failures)
            groups[terms].append(self._suite_run(key, filtered))
        runs = []
        for group in groups.values():
            joined = union(group)
            if any(run.filter == CHOSEN_BY_PYTEST for run in group):
                joined = replace(joined, filter=CHOSEN_BY_PYTEST)
            runs.append(conclude(replace(joined, complete=complete)))
        runs += self._assertion_runs(complete)
        whole = replace(union(runs), environment=environment())
        if len({run.revision for run in runs}) > 1:
            whole = replace(whole, notes=(*whole.notes, "The suites ran under both revisions."))
        return whole

    def _assertion_runs(self, complete: bool) -> list[Run]:
        """Each under the names of its port and its test, because several tests may check ports of one class."""
        runs, taken = [], Counter[str]()
        for report in sorted(self._assertions, key=lambda report: report.test):
            if report.run is None:
                revision = next((each.run.revision for each in self._assertions if each.run), "1.0")
                runs.append(
                    Run((), revision=revision, complete=False, notes=(f"{report.test} ended without a verdict.",))
                )
                continue
            name = f"{report.run.backends[0].name} in {report.test.rpartition('::')[2]}"
            taken[name] += 1
            name = name if taken[name] == 1 else f"{name} ({taken[name]})"
            runs.append(replace(renamed(report.run, name), complete=complete))
        return runs

    def _suite_run(self, key: SuiteKey, filtered: bool) -> Run:
        reports = [report for _, report in sorted(self._reports[key].items())]
        outline = self._outlines[key]
        return replace(
            outline,
            results=tuple(report.result for report in reports),
            cases={report.result.case: report.info for report in reports if report.info},
            filter=CHOSEN_BY_PYTEST if filtered or len(reports) < reports[0].total else outline.filter,
        )
