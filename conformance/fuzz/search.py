"""Compares backends with the golden on drawn cases, and shrinks each distinct failure."""

import itertools
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace

import numpy as np

from conformance.check.diagnose.diagnoser import Diagnoser
from conformance.check.expect import from_golden, tensor_at
from conformance.check.judge import CaseResults, Terms
from conformance.check.prepare import PreparedCase
from conformance.errors import Rejected, Undefined
from conformance.fuzz.examples import Enough, Series, explore
from conformance.fuzz.findings import DistinctFailures, Finding
from conformance.layers.definition import Kind
from conformance.results import FAILURES, BackendInfo, Profile, Result, Run
from conformance.results.expected_failures import Excuses
from conformance.results.verdict import backend_verdict
from conformance.running.pool import Pool

_ROUND = 200  # Small cases drawn for a layer at a time. Several layers start with fewer, so that each gets a turn.
_SMALL_PER_LARGE = 3
_SHRINK_SECONDS = 4.0
_OUTSIDE = "outside the profile"
_ROUNDING = "decided by rounding"
_DRIFT = "with the drift of its float32 sum"
_MAY_BE_DRIFT = (
    "So many terms can drift that far if they are added one at a time in float32, as they do in Caffe itself."
)
_OVERTIME = 3.0  # How long past the time budget shrinking may go on.


def hinges_on_rounding(prepared: PreparedCase) -> bool:
    """Whether the golden itself answers otherwise in float64, as where a computed value lands on a kink."""
    if prepared.rejection or prepared.call.definition.is_random:
        return False
    call, narrow = prepared.call, from_golden(prepared.call)
    bottoms, blobs, diffs = (
        [x.astype(np.float64) for x in group] for group in (call.bottoms, call.blobs, call.top_diffs or ())
    )
    try:
        wide = from_golden(replace(call, bottoms=bottoms, blobs=blobs, top_diffs=call.top_diffs and diffs))
    except (Rejected, Undefined):
        return True
    keys = [key for check in prepared.checks for key in prepared.compared(check)]
    with np.errstate(over="ignore"):
        return any(narrow.distance(key, tensor_at(wide.answer, key).astype(np.float32)) > 0.5 for key in keys)


def is_within_caffes_drift(prepared: PreparedCase, failure: Result) -> bool:
    """Whether only a loss or a count differs, by no more than Caffe's own float32 sum can lose over so many terms."""
    if failure.check != "forward" or not failure.mismatches:
        return False
    golden = from_golden(prepared.call)
    drifts = {f"tops[{i}]": golden.rounding(("tops", i)).caffe_drift for i in range(len(golden.answer.tops))}
    for mismatch in failure.mismatches:
        if mismatch.differing != 1 or not (isinstance(mismatch.expected, float) and isinstance(mismatch.actual, float)):
            return False
        if abs(mismatch.actual - mismatch.expected) > drifts.get(mismatch.tensor, 0) * abs(mismatch.expected):
            return False
    return True


def _kind(result: Result) -> Result:
    """As much of a result as a verdict reads."""
    return Result(
        "", result.backend, result.check, result.status, result.layer, profile=result.profile, lacks=result.lacks
    )


class Search:
    """`counts` holds, for each backend, how many cases came to each outcome."""

    def __init__(
        self, pools: Sequence[Pool], profile: Profile, expected: Excuses, seconds: float, limit: int | None
    ) -> None:
        self.pools, self.profile, self.expected, self.limit = pools, profile, expected, limit
        self.deadline = time.monotonic() + seconds
        self.findings = DistinctFailures()
        self.counts: dict[str, Counter[str]] = {pool.info.name: Counter() for pool in pools}
        self.drawn = 0
        self._diagnosers: dict[tuple[Pool, str], Diagnoser] = {}
        self._kinds: Counter[Result] = Counter()  # All results so far, without what tells one case from another.

    def passed_layers(self, backend: str) -> set[str]:
        return {r.layer for r in self._kinds if r.backend == backend and r.status == "pass" and r.check != "reject"}

    def verdict(self, backend: str) -> list[str]:
        """What the drawn cases show of one backend, in the words of `conformance run`."""
        info = BackendInfo(backend, profile=self.profile)
        return backend_verdict(Run(tuple(self._kinds.elements()), (info,)), info)

    @property
    def over(self) -> bool:
        return time.monotonic() > self.deadline or (self.limit is not None and self.drawn >= self.limit)

    def run(self, revisions: dict[Kind, str], seed: int, progress: Callable[[str], None]) -> Iterator[Finding]:
        """Take the layers, each under its revision, in turns until the time or the count is used up."""
        active = {layer: list(self.pools) for layer in revisions}
        seen: set[str] = set()
        for number in itertools.count():
            for layer, pools in list(active.items()):
                if self.over:
                    return
                progress(layer.type_name())
                count = _ROUND if number or len(revisions) == 1 else _ROUND // 5
                small = Series(layer, revisions[layer], seed << 32 | number, count)
                prepared_cases = self._draw(small, seen)
                for pool in list(pools):
                    outcomes = yield from self._try(pool, prepared_cases, small)
                    if set(outcomes) - {_OUTSIDE} == {"unsupported"} and not number:
                        pools.remove(pool)
                if not pools or not (prepared_cases or self.over):  # Nobody supports it, or it has no more to offer.
                    del active[layer]
                    continue
                # The large cases come second, so that a fault that needs no size is found on a small one.
                large = replace(small, count=small.count // _SMALL_PER_LARGE, large=True)
                prepared_cases = self._draw(large, seen)
                for pool in pools:
                    yield from self._try(pool, prepared_cases, large)
            if not active:
                return

    def _draw(self, series: Series, seen: set[str]) -> dict[str, PreparedCase]:
        prepared_cases: dict[str, PreparedCase] = {}

        def collect(prepared: PreparedCase) -> bool:
            if self.over:
                raise Enough
            if prepared.case.id not in seen:
                seen.add(prepared.case.id)
                prepared_cases[prepared.case.id] = prepared
                self.drawn += 1
            return False

        explore(series, collect)
        return prepared_cases

    def _try(
        self, pool: Pool, prepared_cases: dict[str, PreparedCase], series: Series
    ) -> Generator[Finding, None, Counter[str]]:
        outcomes: Counter[str] = Counter()
        failures = []
        for judged in pool.judge(
            [prepared.case for prepared in prepared_cases.values()], Terms(series.revision, self.profile)
        ):
            prepared = prepared_cases[judged.case]
            if not judged.results:
                outcomes[_OUTSIDE] += 1
                continue
            outcome, result = self._outcome(prepared, judged)
            outcomes[outcome] += 1
            if outcome not in (_ROUNDING, _DRIFT):
                self._kinds.update(_kind(self.expected.apply(each)) for each in judged.results)
            if outcome == "passed":
                for each in judged.results:
                    self.findings.observe(each, failed=False)
            elif outcome == "failed":
                self.findings.observe(result, failed=True)
                failures.append((prepared, result))
            if time.monotonic() > self.deadline + 1 or (outcome == "failed" and result.status in ("crash", "timeout")):
                pool.cancel()  # Each of those costs a new worker, and one is enough to shrink.
        self.counts[pool.info.name] += outcomes
        for prepared, result in sorted(failures, key=lambda failure: (len(failure[1].rules), failure[0].size)):
            late = time.monotonic() > self.deadline + _OVERTIME
            if self.findings.is_new(result) and not (late and self.findings.found):
                self.findings.found.append(self._shrink(pool, prepared, result, series))
                yield self.findings.found[-1]
        return outcomes

    def _outcome(self, prepared: PreparedCase, judged: CaseResults) -> tuple[str, Result]:
        """What came of a case, and the result that says so."""
        results = [self.expected.apply(result) for result in judged.results]
        for result in results:
            if result.status == "xfail":
                return "expected to fail", result
            if result.status in FAILURES:
                only_values = result.mismatches and all(m.index is not None for m in result.mismatches)
                if only_values and hinges_on_rounding(prepared):
                    return _ROUNDING, result
                if result.backend == "caffe" and is_within_caffes_drift(prepared, result):  # No port may drift.
                    return _DRIFT, result
                return "failed", result
        if results[0].status != "pass":
            return "unsupported", results[0]
        return "rejected" if prepared.rejection else "passed", results[0]

    def _shrink(self, pool: Pool, start: PreparedCase, failure: Result, series: Series) -> Finding:
        """Draw the same series again up to the failing case, and simplify it from there."""
        stop = min(time.monotonic() + _SHRINK_SECONDS, self.deadline + _OVERTIME)
        best, known, reached = (start, failure), {start.case.id: True}, False

        def complexity(prepared: PreparedCase, result: Result) -> tuple[int, int, int]:
            return prepared.size, len(result.rules), len(prepared.case.layer)

        def fails(prepared: PreparedCase) -> bool:
            nonlocal best, reached
            if time.monotonic() > stop:
                raise Enough
            reached |= prepared.case.id == start.case.id
            if reached and prepared.case.id not in known:
                [judged] = pool.judge([prepared.case], Terms(series.revision, self.profile))
                if not judged.results:
                    return False
                outcome, result = self._outcome(prepared, judged)
                alike = (outcome, result.check, result.status) == ("failed", failure.check, failure.status)
                known[prepared.case.id] = alike and self.findings.is_new(result)
                if known[prepared.case.id] and complexity(prepared, result) <= complexity(*best):
                    best = prepared, result
            return known.get(prepared.case.id, False)

        explore(series, fails)
        finding = self._diagnosed(pool, Finding.of(*best), series.revision)
        if not finding.result.cause and is_within_caffes_drift(*best):
            seen = (*finding.result.observations, _MAY_BE_DRIFT)
            return replace(finding, result=replace(finding.result, observations=seen))
        return finding

    def _diagnosed(self, pool: Pool, finding: Finding, revision: str) -> Finding:
        """The finding with what the diagnosis shows of it. Its case cites the rule that is blamed, if one is."""
        if (pool, revision) not in self._diagnosers:
            self._diagnosers[pool, revision] = Diagnoser(pool, Terms(revision, self.profile))
        case = finding.case
        judged = list(pool.judge([case], Terms(revision, self.profile))) if finding.result.rules else []
        for outcome in self._diagnosers[pool, revision].explain({case.id: case}, judged):
            for result in outcome.results:
                if result.check == finding.result.check and result.failure:
                    return Finding(result, replace(case, rules=(result.rule,) if result.rule else ()))
        return finding
