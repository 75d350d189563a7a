"""What changed between an earlier run and this one."""

from dataclasses import dataclass

from conformance.errors import plural
from conformance.results import FAILURES, Result, Run
from conformance.results.merge import identity

ABSENT = "absent"  # In place of a status, for a check that a run does not hold.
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
    conclusive: bool  # False if the new run stopped early, is empty or lacks a backend that was asked for.

    @classmethod
    def of(cls, old: Run, new: Run) -> "Comparison":
        before = {identity(result): result.status for result in old.results}
        now = set(map(identity, new.results))
        vanished = [Result(r.case, r.backend, r.check, ABSENT, r.layer) for r in old.results if identity(r) not in now]
        pairs = ((result, before.get(identity(result), ABSENT)) for result in (*new.results, *vanished))
        changes = tuple(Change(kind, result, was) for result, was in pairs if (kind := _kind(was, result.status)))
        return cls(changes, new.complete and bool(new.results) and new.exit_status != 2)

    def of_kind(self, kind: str) -> list[Change]:
        return [change for change in self.changes if change.kind == kind]

    @property
    def exit_status(self) -> int:
        return int(not self.conclusive or any(change.kind != "fix" for change in self.changes))

    @property
    def verdict(self) -> str:
        regressions, failures, fixes = (len(self.of_kind(kind)) for kind in KINDS)
        counts = [plural(regressions, "regression"), *[plural(failures, "new failure")] * bool(failures)]
        doubt = "" if self.conclusive else ", but this run is incomplete"
        return f"Against the earlier run: {', '.join(counts)} and {plural(fixes, 'fix', 'fixes')}{doubt}."
