"""Drafts the expected failures of a run, so that they cover what failed and as little else as possible."""

from collections import defaultdict
from typing import Any

import yaml

from conformance.cases.rules import SHARED
from conformance.results import Result, Run
from conformance.results.broken_rules import broken_rules

_ADVICE = """\
# An entry that lists cases excuses only those. Delete its list to excuse its rule wherever that is in play.
# Without a `status`, an entry excuses only wrong answers.
"""


def draft(run: Run) -> str:
    """The text of the file. Failures share an entry if they have the same rule, check and status."""
    failures = [failure for broken in broken_rules(run) for failure in broken.failures]
    failures += [result for result in run.results if result.failure and not result.rule]
    groups: dict[tuple[str | None, ...], list[Result]] = defaultdict(list)
    for failure in failures:
        key = (failure.backend, failure.layer, failure.rule, failure.check, failure.failure, _reason(run, failure))
        groups[key].append(failure)
    passing = {
        (result.backend, result.layer, rule, result.check)
        for result in run.results
        if not result.failure
        for rule in result.rules
    }
    entries = [_entry(run, group, key[:4] not in passing) for key, group in groups.items()]
    return _ADVICE + yaml.safe_dump({"failures": entries}, sort_keys=False, allow_unicode=True, width=110)


def _entry(run: Run, failures: list[Result], always_fails: bool) -> dict[str, Any]:
    """An entry names a rule alone only if all of the bundled cases ran, and none passes that the rule is in."""
    first = failures[0]
    entry: dict[str, Any] = {}
    if first.rule:
        entry["rule"] = first.rule
    if first.rule and first.rule.startswith(f"{SHARED}."):
        entry["layer"] = first.layer
    entry["check"] = first.check
    if first.failure != "fail":
        entry["status"] = first.failure
    if len(run.backends) > 1:
        entry["backend"] = first.backend
    entry["reason"] = _reason(run, first)
    if not (first.rule and always_fails and len(failures) > 1 and _ran_every_case(run, first.backend)):
        cases = sorted(failure.case for failure in failures)
        entry["case"] = cases if len(cases) > 1 else cases[0]
    return entry


def _ran_every_case(run: Run, backend: str) -> bool:
    strict = any(info.name == backend and info.profile == "strict" for info in run.backends)
    return strict and run.complete and not (run.filter or run.shard or run.case_files)


def _reason(run: Run, failure: Result) -> str:
    """The reason that the user has given already, or else one to start from."""
    if failure.reason:
        return failure.reason
    if failure.rule:
        return f"Not ported: {run.rules.get(failure.rule, {}).get('says', failure.rule)}"
    return (failure.message or failure.status).strip().partition("\n")[0] or failure.status
