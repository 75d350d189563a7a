"""Collapses failures into the few rules that explain them.

Every check knows the rules that are in play on its inputs. Failures are taken simplest first. One that
a rule already blamed can explain blames nothing new. Otherwise the blame goes to the rule in play that
best separates the failing checks from the passing ones, above all among the cases written for that rule.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from conformance.results import FAILURES, Result, Run
from conformance.rules import find_rule, is_basic

_CITED_BONUS = 1.25  # A case is evidence first of all about the rule that it was written for.


def is_failure(result: Result) -> bool:
    return result.status in FAILURES or result.status == "xfail"


def blame(results: Sequence[Result]) -> list[Result]:
    """The results, with `rule` set on each failure that a rule explains."""
    groups: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        groups[result.backend, result.layer].append(result)
    blamed = {id(result): rule for group in groups.values() for result, rule in _blame_layer(group)}
    return [replace(r, rule=blamed[id(r)]) if id(r) in blamed else r for r in results]


def _blame_layer(results: list[Result]) -> Iterable[tuple[Result, str]]:
    failures = [result for result in results if is_failure(result) and result.rules]
    forward = {result.case: result for result in failures if result.check == "forward"}
    # A gradient cannot be right where the forward pass is wrong, so such a failure adds no evidence.
    evidence = [r for r in failures if r.check != "backward" or r.case not in forward]
    passes = [result for result in results if result.status in ("pass", "xpass")]
    broken = _broken_rules(evidence, passes) if evidence else []
    for failure in failures:
        cause = forward.get(failure.case, failure)
        candidates = [rule for rule in broken if rule in cause.rules]
        own = cause.cited in candidates and not any(map(is_basic, candidates))
        yield failure, cause.cited if own and cause.cited else candidates[0]


def _bearings(result: Result) -> list[tuple[str, str, str]]:
    """The rules that a check is evidence about, and how."""
    in_play = [(rule, result.check, "in play") for rule in result.rules]
    return [*in_play, (result.cited, result.check, "cited")] if result.cited else in_play


def _broken_rules(failures: list[Result], passes: list[Result]) -> list[str]:
    passed = Counter(key for result in passes for key in _bearings(result))
    unexplained = Counter(key for result in failures for key in _bearings(result))
    waiting: dict[str, list[Result]] = defaultdict(list)
    for failure in failures:
        for rule in failure.rules:
            waiting[rule].append(failure)

    def suspicion(rule: str, failure: Result) -> float:
        in_play, cited = (rule, failure.check, "in play"), (rule, failure.check, "cited")
        separation = unexplained[in_play] / math.sqrt(unexplained[in_play] + passed[in_play])
        own_cases_failing = (unexplained[cited] + 0.1) / (unexplained[cited] + passed[cited] + 0.2)
        return separation * own_cases_failing * (_CITED_BONUS if rule == failure.cited else 1)

    broken: list[str] = []
    explained: set[int] = set()
    for failure in sorted(failures, key=lambda f: (f.check == "backward", len(f.rules), f.size, f.case)):
        if id(failure) in explained:
            continue
        specific = [rule for rule in failure.rules if not is_basic(rule)]
        basic = [rule for rule in failure.rules if rule.endswith(f".{failure.check}")]
        # The plain formula is in play everywhere. It competes only if no plain case has cleared it.
        cleared = any(p.check == failure.check and all(map(is_basic, p.rules)) for p in passes)
        suspects = specific + (basic if not cleared or not specific else []) or list(failure.rules)
        broken.append(max(suspects, key=lambda rule: suspicion(rule, failure)))
        for other in waiting[broken[-1]]:
            if id(other) not in explained:
                explained.add(id(other))
                unexplained.subtract(_bearings(other))

    # Other rules may explain everything that one was blamed for. The least suspicious is let off first.
    unexplained.update(key for result in failures for key in _bearings(result))
    for rule in sorted(broken, key=lambda rule: max(suspicion(rule, failure) for failure in waiting[rule])):
        others = set(broken) - {rule}
        if all(others.intersection(failure.rules) for failure in waiting[rule]):
            broken.remove(rule)
    return broken


def rule_texts(results: Iterable[Result]) -> dict[str, dict[str, str]]:
    """What a reader needs of each blamed rule."""
    rules = (find_rule(rule_id) for rule_id in dict.fromkeys(result.rule for result in results if result.rule))
    return {r.id: {"level": r.level, "says": r.says, "fix": r.fix, "url": r.url} for r in rules if r}


@dataclass(frozen=True)
class BrokenRule:
    backend: str
    rule: str
    failures: list[Result]  # The smallest first.

    @property
    def expected(self) -> bool:
        return all(failure.status == "xfail" for failure in self.failures)


def broken_rules(run: Run) -> list[BrokenRule]:
    """Each backend's broken rules: unexpected before expected, core before edge, then by their failures."""
    groups: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in run.results:
        if result.rule:
            groups[result.backend, result.rule].append(result)

    def clarity(failure: Result) -> tuple[bool, int, int, bool, int]:
        """A case in which no other broken rule is in play shows this one best."""
        rivals = sum((failure.backend, rule) in groups for rule in failure.rules)
        return (
            failure.status == "xfail",
            rivals,
            failure.size,
            failure.cited != failure.rule,
            len(failure.rules),
        )

    order = {backend.name: i for i, backend in enumerate(run.backends)}
    found = [BrokenRule(backend, rule, sorted(group, key=clarity)) for (backend, rule), group in groups.items()]
    return sorted(
        found,
        key=lambda b: (
            order[b.backend],
            b.expected,
            run.rules.get(b.rule, {}).get("level") != "core",
            -len(b.failures),
        ),
    )
