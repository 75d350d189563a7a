"""What changed between an earlier run and this one."""

from dataclasses import dataclass
from typing import Any

from conformance.errors import plural
from conformance.results import FAILURES, Result, Run

ABSENT: Any = "absent"  # In place of a status, for a check that a run does not hold.
KINDS = {"regression": "Regressions", "new failure": "New failures", "fix": "Fixes"}
_PASSES = ("pass", "xpass")


@dataclass(frozen=True)
class Change:
    kind: str
    result: Result  # With the status `ABSENT` if only the earlier run has the check.
    before: str


def _kind(before: str, after: str) -> str | None:
    if before in _PASSES:
        return None if after in _PASSES else "regression"
    if after in _PASSES:
        return None if before == ABSENT else "fix"
    return "new failure" if after in FAILURES and before not in FAILURES else None


@dataclass(frozen=True)
class Comparison:
    """A regression is a check that passed in the earlier run and does not pass now, for whatever reason."""

    changes: tuple[Change, ...]
    conclusive: bool  # False if the new run stopped early, passed nothing, or lacks something that was asked for.

    @classmethod
    def of(cls, old: Run, new: Run) -> "Comparison":
        before = {result.identity: result.status for result in old.results}
        now = {result.identity for result in new.results}
        vanished = [Result(r.case, r.backend, r.check, ABSENT, r.layer) for r in old.results if r.identity not in now]
        pairs = ((result, before.get(result.identity, ABSENT)) for result in (*new.results, *vanished))
        changes = tuple(Change(kind, result, was) for result, was in pairs if (kind := _kind(was, result.status)))
        has_gaps = any(backend.gaps for backend in new.backends) or bool(new.passed_nothing())
        return cls(changes, new.complete and bool(new.results) and new.exit_status != 2 and not has_gaps)

    def of_kind(self, kind: str) -> list[Change]:
        return [change for change in self.changes if change.kind == kind]

    @property
    def exit_status(self) -> int:
        return int(not self.conclusive or any(change.kind != "fix" for change in self.changes))

    @property
    def verdict(self) -> str:
        regressions, failures, fixes = (len(self.of_kind(kind)) for kind in KINDS)
        counts = [plural(regressions, "regression")]
        if failures:
            counts.append(plural(failures, "new failure"))
        doubt = "" if self.conclusive else ", but this run is incomplete"
        return f"Against the earlier run: {', '.join(counts)} and {plural(fixes, 'fix', 'fixes')}{doubt}."
