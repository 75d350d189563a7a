"""What changed between an earlier run and this one."""

from dataclasses import dataclass
from typing import Any

from conformance.errors import plural
from conformance.results import FAILURES, Result, Run
from conformance.results.broken_rules import failures_by_rule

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


def _fixed_rules(old: Run, new: Run) -> tuple[tuple[str, str], ...]:
    """The rules that are no longer blamed, if each of their failures now passes or shows another rule's fault.

    A check that is merely absent, unsupported or unexplained does not show that its rule was fixed.
    """
    now, still_blamed = {result.identity: result for result in new.results}, failures_by_rule(new.results)
    fixed = []
    for key, failures in failures_by_rule(old.results).items():
        later = [now[failure.identity] for failure in failures if failure.identity in now]
        passes = sum(result.status in _PASSES for result in later)
        otherwise_explained = sum(bool(result.rule) for result in later)
        if key not in still_blamed and passes and passes + otherwise_explained == len(failures):
            fixed.append(key)
    return tuple(fixed)


def _which_run(old: Run, new: Run, source: str) -> str:
    parts = [source, old.environment.get("date", "")]
    versions_now = {backend.name: backend.versions for backend in new.backends}
    for backend in old.backends:
        for name, version in backend.versions.items():
            if versions_now.get(backend.name, {}).get(name, version) != version:
                parts.append(f"with {name} {version}")
    return ", ".join(dict.fromkeys(filter(None, parts)))


@dataclass(frozen=True)
class Comparison:
    """A regression is a check that passed in the earlier run and does not pass now, for whatever reason."""

    changes: tuple[Change, ...]
    conclusive: bool  # False if the new run stopped early, passed nothing, or lacks something that was asked for.
    earlier: str  # Which run the earlier one is: its file, its date and the versions that have changed since.
    fixed_rules: tuple[tuple[str, str], ...]  # Each is a backend and a rule.
    newly_broken_rules: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, old: Run, new: Run, source: str = "") -> "Comparison":
        """`source` is the file that `old` was read from."""
        before = {result.identity: result.status for result in old.results}
        now = {result.identity for result in new.results}
        # A model's layer has no result if it is fused or lies behind a fault, which is no regression of its own.
        of_models = {network.backend for network in new.networks}
        gone = [result for result in old.results if result.identity not in now and result.backend not in of_models]
        vanished = [Result(r.case, r.backend, r.check, ABSENT, r.layer) for r in gone]
        pairs = ((result, before.get(result.identity, ABSENT)) for result in (*new.results, *vanished))
        changes = tuple(Change(kind, result, was) for result, was in pairs if (kind := _kind(was, result.status)))
        has_gaps = any(backend.gaps for backend in new.backends) or bool(new.passed_nothing())
        conclusive = new.complete and bool(new.results) and new.exit_status != 2 and not has_gaps
        worse = failures_by_rule(change.result for change in changes if change.kind != "fix")
        blamed_before = failures_by_rule(old.results)
        newly_broken = tuple(each for each in worse if each not in blamed_before)
        return cls(changes, conclusive, _which_run(old, new, source), _fixed_rules(old, new), newly_broken)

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

    @property
    def remarks(self) -> list[str]:
        """Sentences that name the earlier run, and the rules that have been fixed or broken since."""
        sentences = [f"The earlier run: {self.earlier}."] if self.earlier else []
        for title, rules in (("Newly broken rules", self.newly_broken_rules), ("Fixed rules", self.fixed_rules)):
            for backend in dict.fromkeys(backend for backend, _ in rules):
                own = [rule for name, rule in rules if name == backend]
                sentences.append(f"{title} on {backend}: {', '.join(own)}.")
        return sentences
