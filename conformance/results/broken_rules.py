"""Groups the failures of a run by the rule that the diagnosis has blamed."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from conformance.cases.rules import find_rule, is_basic
from conformance.results import Result, Run


def rule_texts(results: Iterable[Result]) -> dict[str, dict[str, str]]:
    """What a reader needs of each blamed rule.

    A layer's plain formula can be broken in any way, so its general advice is left out. The cause says more.
    """
    texts = {}
    for rule_id in dict.fromkeys(result.rule for result in results if result.rule):
        if rule := find_rule(rule_id):
            fix = "" if is_basic(rule_id) else rule.fix
            texts[rule_id] = {"level": rule.level, "says": rule.says, "fix": fix, "url": rule.url}
    return texts


@dataclass(frozen=True)
class BrokenRule:
    backend: str
    rule: str
    failures: list[Result]  # The clearest first.

    @property
    def expected(self) -> bool:
        return all(failure.status == "xfail" for failure in self.failures)

    @property
    def causes(self) -> list[str]:
        """The causes of its failures, the commonest first."""
        counts = Counter(failure.cause for failure in self.failures if failure.cause)
        return [cause for cause, _ in counts.most_common()]


def failures_by_rule(results: Iterable[Result]) -> dict[tuple[str, str], list[Result]]:
    """The failures that are blamed on a rule, by backend and rule."""
    failures = defaultdict(list)
    for result in results:
        if result.rule:
            failures[result.backend, result.rule].append(result)
    return dict(failures)


def broken_rules(run: Run) -> list[BrokenRule]:
    """Each backend's broken rules: unexpected before expected, core before edge, then by their failures."""
    groups = failures_by_rule(run.results)

    def clarity(failure: Result) -> tuple[bool, bool, int, int, bool, int]:
        """A small case with a cause, in which no other broken rule is in play, shows a rule best."""
        broken = sum((failure.backend, rule) in groups for rule in failure.rules)
        is_own = failure.cited == failure.rule
        return failure.status == "xfail", not failure.cause, broken, failure.size, not is_own, len(failure.rules)

    order = {backend.name: i for i, backend in enumerate(run.backends)}

    def urgency(broken: BrokenRule) -> tuple[int, bool, bool, int]:
        is_core = run.rules.get(broken.rule, {}).get("level") == "core"
        return order[broken.backend], broken.expected, not is_core, -len(broken.failures)

    found = [BrokenRule(backend, rule, sorted(group, key=clarity)) for (backend, rule), group in groups.items()]
    return sorted(found, key=urgency)
