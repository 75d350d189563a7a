"""Collapses failures into the few rules that explain them.

Every check knows the rules that are in play on its inputs. Failures are taken simplest first. One that
a rule already blamed can explain blames nothing new. Otherwise the blame goes to the rule in play that
best separates the failing checks from the passing ones, above all among the cases written for that rule.
Last, each blamed rule must still be the best explanation of some failure that the others leave.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from conformance.cases.rules import find_rule, is_basic
from conformance.results import CHECKS, Result, Run


def blame(results: Sequence[Result]) -> list[Result]:
    """The results, with `rule` set on each failure that a rule explains."""
    groups: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        groups[result.backend, result.layer].append(result)
    blamed = {id(result): rule for group in groups.values() for result, rule in _blame_layer(group)}
    return [replace(r, rule=blamed[id(r)]) if id(r) in blamed else r for r in results]


def _fit(rule: str, failure: Result) -> float:
    """A case says most about the rule that it cites, and a wrong gradient alone about a rule of gradients."""
    known = find_rule(rule)
    return (1.25 if rule == failure.cited else 1) * (1.5 if known and known.check == failure.check else 1)


class _Tally:
    """For each rule, how many checks of a kind fail and pass: of those where it is in play, and of its own cases."""

    def __init__(self, failures: list[Result], passes: list[Result]) -> None:
        self.failed = Counter(key for result in failures for key in self._keys(result))
        self.passed = Counter(key for result in passes for key in self._keys(result))

    @staticmethod
    def _keys(result: Result) -> list[tuple[str, str, bool]]:
        in_play: list[tuple[str, str, bool]] = [(rule, result.check, False) for rule in result.rules]
        return [*in_play, (result.cited, result.check, True)] if result.cited else in_play

    def explain(self, failure: Result) -> None:
        """Take a failure out of the evidence."""
        self.failed.subtract(self._keys(failure))

    def failing(self, rule: str, check: str, own: bool = False) -> float:
        """The share of the checks that fail; a half where there are none."""
        key = rule, check, own
        return (self.failed[key] + 0.1) / (self.failed[key] + self.passed[key] + 0.2)

    def suspicion(self, rule: str, failure: Result) -> float:
        key = rule, failure.check, False
        separation = self.failed[key] / math.sqrt(self.failed[key] + self.passed[key])
        return separation * self.failing(rule, failure.check, own=True) * _fit(rule, failure)

    def likeliest(self, rules: list[str], failure: Result) -> str:
        return max(rules, key=lambda rule: self.suspicion(rule, failure))


def _blame_layer(results: list[Result]) -> Iterable[tuple[Result, str]]:
    failures = [result for result in results if result.failure and result.rules]
    if not failures:
        return
    # A gradient cannot be right where the forward pass is wrong, so such a failure adds no evidence.
    causes = {r.case: r for r in sorted(failures, key=lambda r: r.check == "forward")}
    passes = [result for result in results if result.status in ("pass", "xpass")]
    tally = _Tally(list(causes.values()), passes)
    causes = {case: _with_likely_rules(cause, tally) for case, cause in causes.items()}
    broken = _broken_rules(list(causes.values()), passes, tally)
    for failure in failures:
        cause = causes[failure.case]
        claims = {r: (is_basic(r), tally.failing(r, cause.check) * _fit(r, cause)) for r in broken}
        yield failure, max((rule for rule in broken if rule in cause.rules), key=claims.__getitem__)


def _with_likely_rules(failure: Result, tally: _Tally) -> Result:
    """A plain formula that is nearly always right does not explain why a rule fails most of its own cases."""
    if not failure.cited or is_basic(failure.cited) or tally.failing(failure.cited, failure.check, own=True) <= 0.5:
        return failure
    likely = (r for r in failure.rules if not is_basic(r) or tally.failing(r, r.partition(".")[2]) > 0.2)
    return replace(failure, rules=tuple(likely))


def _simplicity(failure: Result) -> tuple[bool, int, int, str]:
    return failure.check == "backward", sum(not is_basic(rule) for rule in failure.rules), failure.size, failure.case


def _broken_rules(failures: list[Result], passes: list[Result], tally: _Tally) -> list[str]:
    waiting: dict[str, list[Result]] = defaultdict(list)
    for failure in failures:
        for rule in failure.rules:
            waiting[rule].append(failure)

    broken: list[str] = []
    explained: set[int] = set()
    unexplained = _Tally(failures, passes)
    for failure in sorted(failures, key=_simplicity):
        if id(failure) in explained:
            continue
        specific = [rule for rule in failure.rules if not is_basic(rule)]
        basic = [rule for rule in failure.rules if rule.endswith(f".{failure.check}")]
        # The plain formula is in play everywhere. It competes only if no plain case has cleared it.
        cleared = any(p.check == failure.check and all(map(is_basic, p.rules)) for p in passes)
        suspects = specific + (basic if not cleared or not specific else []) or list(failure.rules)
        broken.append(unexplained.likeliest(suspects, failure))
        for other in waiting[broken[-1]]:
            if id(other) not in explained:
                explained.add(id(other))
                unexplained.explain(other)

    # Each rule is tried again, the least suspicious first, on the failures that no other explains.
    for rule in sorted(broken, key=lambda rule: max(tally.suspicion(rule, failure) for failure in waiting[rule])):
        others = set(broken) - {rule}
        own = sorted((failure for failure in waiting[rule] if others.isdisjoint(failure.rules)), key=_simplicity)
        if not own:
            broken.remove(rule)
        elif others and not is_basic(rule):
            alternatives = [r for r in own[0].rules if not is_basic(r) and all(r in failure.rules for failure in own)]
            broken[broken.index(rule)] = _Tally(own, passes).likeliest(alternatives, own[0])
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
    alternatives: list[str]  # Other rules that explain them all, and that no case of the run clears.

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
        broken = sum((failure.backend, rule) in groups for rule in failure.rules)
        return failure.status == "xfail", broken, failure.size, failure.cited != failure.rule, len(failure.rules)

    passes = [result for result in run.results if result.status in ("pass", "xpass")] if groups else []
    cleared = {(result.backend, rule, result.check) for result in passes for rule in result.rules}

    def alternatives(backend: str, failures: list[Result]) -> list[str]:
        if any(failure.cited == failure.rule for failure in failures):  # That case was written to tell them apart.
            return []
        check = min((failure.check for failure in failures), key=CHECKS.index)
        return [
            rule
            for rule in failures[0].rules
            if not (is_basic(rule) or (backend, rule) in groups or (backend, rule, check) in cleared)
            and all(rule in failure.rules for failure in failures if failure.check == check)
        ]

    order = {backend.name: i for i, backend in enumerate(run.backends)}
    found = [
        BrokenRule(backend, rule, sorted(group, key=clarity), alternatives(backend, group))
        for (backend, rule), group in groups.items()
    ]
    return sorted(
        found,
        key=lambda b: (
            order[b.backend],
            b.expected,
            run.rules.get(b.rule, {}).get("level") != "core",
            -len(b.failures),
        ),
    )
