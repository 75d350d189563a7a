"""The failures that a port's author knows of: reading their file, and applying it to results."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from conformance.cases.document import List, Map, read_list
from conformance.cases.rules import SHARED, all_rules, find_rule, rules_of
from conformance.errors import suggestion
from conformance.layer_modules import squash
from conformance.results import CHECKS, FAILURES, ExpectedFailure, Result, Run

_TEXT_KEYS = ("reason", "rule", "check", "layer", "backend")


def read_expected_failures(paths: Sequence[str | Path]) -> tuple[ExpectedFailure, ...]:
    """The entries of some files. One that lists several cases becomes one entry for each."""
    found = []
    for path in paths:
        for entry in read_list(Path(path), "failures"):
            found += _read_entry(entry)
    return tuple(found)


def _read_entry(entry: Map) -> list[ExpectedFailure]:
    entry.check_keys((*_TEXT_KEYS, "case", "status"), ["reason"])
    entry.choice("check", CHECKS)
    texts = {key: entry.typed(key, str, "text") for key in _TEXT_KEYS}
    cases, statuses = _one_or_more(entry, "case"), _one_or_more(entry, "status")
    if not texts["reason"].strip():
        raise entry.error("the reason is empty", "reason")
    if not (cases or texts["rule"] or texts["check"]):
        raise entry.error("an entry needs a rule, a case or a check")
    for status in statuses:
        if status not in FAILURES:
            raise entry.error(f"status cannot be {status!r}{suggestion(status, FAILURES)}", "status")
        if texts["rule"] and status in ("crash", "timeout"):
            raise entry.error(f"a {status} breaks no rule; name its case instead of a rule", "status")
    whole = ExpectedFailure(place=entry.place(), status=tuple(statuses), **texts)
    if isinstance(entry.get("case"), List):
        return [replace(whole, case=case, place=entry["case"].place(i)) for i, case in enumerate(cases)]
    return [replace(whole, case=entry.get("case"))]


def _one_or_more(entry: Map, key: str) -> list[Any]:
    value = entry.typed(key, str | List, "text, or a list of texts")
    if not isinstance(value, List):
        return [value] if value else []
    if not value or not all(isinstance(item, str) and item for item in value):
        raise entry.error(f"{key} must list one or more texts; put a name that looks like a number in quotes", key)
    return list(value)


class Excuses:
    """Finds the entries that cover a check. A case's name covers every combination of its matrix."""

    def __init__(self, entries: Sequence[ExpectedFailure]) -> None:
        self._by_key: dict[str | None, list[ExpectedFailure]] = defaultdict(list)
        for entry in entries:
            self._by_key[entry.case or entry.rule].append(entry)

    def naming(self, result: Result) -> list[ExpectedFailure]:
        """The entries that name a check, whatever came of it."""
        keys = dict.fromkeys((result.case, result.case.partition("[")[0], *result.rules, None))
        return [
            entry
            for key in keys
            for entry in self._by_key.get(key, ())
            if entry.rule in (None, *result.rules)
            and entry.check in (None, result.check)
            and entry.layer in (None, result.layer)
            and entry.backend in (None, result.backend)
        ]

    def apply(self, result: Result) -> Result:
        """A covered failure as xfail. This needs no other result, so it is the same in any shard.

        A failure of another kind than its entry expects stays one, and carries that entry's reason.
        """
        entries = self.naming(result) if result.failure else []
        if not entries:
            return result
        fitting = [entry for entry in entries if entry.excuses(result.failure)]
        entry = max(fitting or entries, key=lambda entry: entry.rule == result.rule)
        if fitting:
            return replace(result, status="xfail", observed=result.failure, reason=entry.reason)
        return result if result.status == "xfail" else replace(result, reason=entry.reason)


def unexpected_pass(entry: ExpectedFailure) -> str:
    return f"it passes, but {entry.place} expects it to fail; remove that entry"


def other_failure(result: Result) -> str:
    """What to tell of a failure that an entry names but does not excuse."""
    return f"an expected failure names this check, but excuses it only if it has `status: {result.status}`"


def apply_expected_failures(run: Run) -> Run:
    """Excuse the covered failures. Of the entries that name no failure, mark the passes or note the staleness."""
    if not run.expected_failures:
        return run
    excuses = Excuses(run.expected_failures)
    results = [excuses.apply(result) for result in run.results]
    needed, passing = set(), defaultdict(list)
    for i, result in enumerate(results):
        entries = excuses.naming(result)
        for entry in entries:
            # A rule that is merely in play in the failure of another listed rule is not needed for it.
            explained_otherwise = entry.rule and any(other.rule == result.rule != entry.rule for other in entries)
            if result.failure and (entry.case or not explained_otherwise):
                needed.add(entry)
            elif result.status in ("pass", "xpass"):
                passing[entry].append(i)

    notes, layers = [], {squash(result.layer) for result in results}
    for entry in run.expected_failures:
        if entry.rule and not find_rule(entry.rule):
            cause = f"there is no rule {entry.rule!r}{suggestion(entry.rule, all_rules())}"
            notes.append(f"{entry.place}: stale expected failure: {cause}")
        elif entry not in needed and _was_tried(entry, run, layers, [results[i] for i in passing[entry]]):
            own = [i for i in passing[entry] if results[i].cited == entry.rule] or passing[entry]
            for i in own:
                results[i] = _as_unexpected_pass(results[i], entry)
            if not own:
                what = entry.case or entry.rule or entry.check
                notes.append(f"{entry.place}: stale expected failure: no check of {what!r} passed or failed")
    return replace(run, results=tuple(results), notes=tuple(dict.fromkeys((*run.notes, *notes))))


def _as_unexpected_pass(result: Result, entry: ExpectedFailure) -> Result:
    if result.status == "xpass":
        return result
    message = "\n".join(filter(None, [unexpected_pass(entry), result.message]))
    return replace(result, status="xpass", reason=entry.reason, message=message)


def as_plain_pass(result: Result) -> Result:
    """An xpass as it was before the expected failures were applied."""
    return replace(result, status="pass", reason=None, message=(result.message or "").partition("\n")[2] or None)


def _was_tried(entry: ExpectedFailure, run: Run, layers: set[str], passes: list[Result]) -> bool:
    """Whether the run held every check that could have failed for the entry."""
    backends = [b for b in run.backends if entry.backend in (None, b.name) and not b.unavailable]
    if not backends:
        return False
    has_every_check = all(backend.profile in (None, "strict") for backend in backends)
    if any(result.case == entry.case for result in passes) and (entry.check or (run.complete and has_every_check)):
        return True
    if run.filter or run.shard or not run.complete or not has_every_check:
        return False
    prefix = (entry.rule or "").partition(".")[0]
    if prefix in ("", SHARED):
        prefix = (entry.case or "").partition("/")[0]
    layer = entry.layer or (prefix if prefix != SHARED and rules_of(prefix) else None)
    if layer:
        return squash(layer) in layers
    return not run.layers or bool(entry.case and passes)
