"""The failures that a port's author knows of: reading, applying and drafting their file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import yaml

from conformance.cases.document import read_list
from conformance.cases.rules import SHARED, all_rules, find_rule, rules_of
from conformance.errors import suggestion
from conformance.layer_modules import squash
from conformance.results import CHECKS, FAILURES, ExpectedFailure, Result, Run
from conformance.results.blame import broken_rules, is_failure

_SELECTORS = ("rule", "case", "check", "layer", "backend")


def read_expected_failures(paths: Sequence[str | Path]) -> tuple[ExpectedFailure, ...]:
    found = []
    for entry in (entry for path in paths for entry in read_list(Path(path), "failures")):
        entry.check_keys(("reason", *_SELECTORS), ["reason"])
        entry.choice("check", CHECKS)
        values = {key: entry.typed(key, str, "text") for key in entry}
        if not values["reason"].strip():
            raise entry.error("the reason is empty", "reason")
        if not any(values.get(key) for key in ("rule", "case", "check")):
            raise entry.error("an entry needs a rule, a case or a check")
        found.append(ExpectedFailure(place=entry.place(), **values))
    return tuple(found)


class Matcher:
    """Finds the entries that cover a check. A case's name covers every combination of its matrix."""

    def __init__(self, entries: Sequence[ExpectedFailure]) -> None:
        self.by_key: dict[str | None, list[ExpectedFailure]] = defaultdict(list)
        for entry in entries:
            self.by_key[entry.case or entry.rule].append(entry)

    def __call__(self, result: Result) -> list[ExpectedFailure]:
        keys = dict.fromkeys((result.case, result.case.partition("[")[0], *result.rules, None))
        return [
            entry
            for key in keys
            for entry in self.by_key.get(key, ())
            if entry.rule in (None, *result.rules)
            and entry.check in (None, result.check)
            and entry.layer in (None, result.layer)
            and entry.backend in (None, result.backend)
        ]

    def excuse(self, result: Result) -> Result:
        """A covered failure as xfail. This needs no other result, so it is the same in any shard."""
        entries = self(result) if result.status in FAILURES else []
        if not entries:
            return result
        entry = next((entry for entry in entries if entry.rule == result.rule), entries[0])
        return replace(result, status="xfail", observed=result.status, reason=entry.reason)


def unexpected_pass(entry: ExpectedFailure) -> str:
    return f"it passes, but {entry.place} expects it to fail; remove that entry"


def apply_expected_failures(run: Run) -> Run:
    """Excuse the covered failures. Of the entries that excuse nothing, mark the passes or note the staleness."""
    if not run.expected_failures:
        return run
    matcher = Matcher(run.expected_failures)
    results = [matcher.excuse(result) for result in run.results]
    needed, passing = set(), defaultdict(list)
    for i, result in enumerate(results):
        entries = matcher(result)
        for entry in entries:
            # A rule that is merely in play in the failure of another listed rule is not needed for it.
            explained_otherwise = entry.rule and any(other.rule == result.rule != entry.rule for other in entries)
            if is_failure(result) and not explained_otherwise:
                needed.add(entry)
            elif result.status in ("pass", "xpass"):
                passing[entry].append(i)

    notes = []
    for entry in run.expected_failures:
        if entry.rule and not find_rule(entry.rule):
            cause = f"there is no rule {entry.rule!r}{suggestion(entry.rule, all_rules())}"
            notes.append(f"{entry.place}: stale expected failure: {cause}")
        elif entry not in needed and _was_tried(entry, run, results, passing[entry]):
            own = [i for i in passing[entry] if results[i].cited == entry.rule] or passing[entry]
            for i in own:
                results[i] = replace(results[i], status="xpass", reason=entry.reason, message=unexpected_pass(entry))
            if not own:
                what = entry.case or entry.rule or entry.check
                notes.append(f"{entry.place}: stale expected failure: no check of {what!r} passed or failed")
    return replace(run, results=tuple(results), notes=tuple(dict.fromkeys((*run.notes, *notes))))


def _was_tried(entry: ExpectedFailure, run: Run, results: list[Result], passing: list[int]) -> bool:
    """Whether the run held every check that could have failed for the entry."""
    if entry.backend and all(b.name != entry.backend or b.unavailable for b in run.backends):
        return False
    if any(results[i].case == entry.case for i in passing) and (entry.check or run.complete):
        return True
    if run.filter or run.shard or not run.complete:
        return False
    prefix = (entry.rule or "").partition(".")[0] or (entry.case or "").rpartition("/")[0]
    layer = entry.layer or (prefix if prefix != SHARED and rules_of(prefix) else None)
    if layer:
        return squash(layer) in {squash(name) for name in {result.layer for result in results}}
    return not run.layers or bool(entry.case and passing)


def draft(run: Run) -> str:
    """A file that covers every failure of a run: by rule where one is to blame, else by case."""
    return yaml.safe_dump({"failures": list(_drafted(run))}, sort_keys=False, allow_unicode=True, width=110)


def _drafted(run: Run) -> Iterator[dict[str, str]]:
    def entry(result: Result, reason: str, **selectors: str) -> dict[str, str]:
        backend = {"backend": result.backend} if len(run.backends) > 1 else {}
        return {**selectors, **backend, "reason": result.reason or reason}

    for broken in broken_rules(run):
        reason = f"Not ported: {run.rules.get(broken.rule, {}).get('says', broken.rule)}"
        layers = {failure.layer: failure for failure in reversed(broken.failures)}
        for layer, failure in sorted(layers.items()):
            shared = broken.rule.startswith(f"{SHARED}.")
            yield entry(failure, reason, rule=broken.rule, **({"layer": layer} if shared else {}))
    for result in run.results:
        if is_failure(result) and not result.rule:
            yield entry(
                result,
                (result.message or result.status).splitlines()[0],
                case=result.case,
                check=result.check,
            )
