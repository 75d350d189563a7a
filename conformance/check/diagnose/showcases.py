"""Blames a rule for which no known mistake fits, when the cases written to show it fail and simpler ones pass.

A rule that is merely in play is no evidence. A kernel that loses a remainder fails many cases with a bias, and has
nothing wrong with its bias.
"""

from collections.abc import Sequence

from conformance.cases.rules import find_rule, is_basic
from conformance.results import Result


def shown_rules(checks: Sequence[Result]) -> dict[str, bool]:
    """The rules that some checks show to be broken, each with whether it fails every check that it is in play in.

    `checks` are of one kind, forward or backward, and leave out the failures that a known mistake explains.
    """
    shown: dict[str, bool] = {}
    cited = {result.cited for result in checks if result.failure and result.cited and _can_be_shown(result.cited)}
    # A rule is tried after those of simpler cases, which may be what fails in its own.
    for rule in sorted(cited, key=lambda rule: (min(len(r.rules) for r in checks if r.cited == rule), rule)):
        rest = [result for result in checks if not (result.failure and any(shown.get(r) for r in result.rules))]
        if _is_shown(rule, rest):
            shown[rule] = all(result.failure for result in checks if rule in result.rules)
    if any(result.failure and shown.keys().isdisjoint(result.rules) for result in checks):
        # Something else is wrong as well, and may have struck a rule's cases by chance.
        return {rule: True for rule, always in shown.items() if always and _has_several_cases(rule, checks)}
    return shown


def _can_be_shown(rule_id: str) -> bool:
    """The plain formula and a rule about size are broken by any fault in a kernel, so their cases single none out."""
    rule = find_rule(rule_id)
    return rule is not None and not (is_basic(rule_id) or rule.about_size)


def _is_shown(rule: str, checks: Sequence[Result]) -> bool:
    own = [result for result in checks if result.cited == rule]
    failing = [result for result in own if result.failure]
    if 2 * len(failing) <= len(own):
        return False
    other_rules = set(min(failing, key=lambda result: len(result.rules)).rules) - {rule}
    simpler = [result for result in checks if other_rules.issuperset(result.rules)]
    return bool(simpler) and not any(result.failure for result in simpler)


def _has_several_cases(rule: str, checks: Sequence[Result]) -> bool:
    return sum(rule in result.rules for result in checks) >= 3
