"""What the renderers all say of a run."""

from collections import defaultdict
from dataclasses import dataclass

from conformance.layers.fork import installed_forks
from conformance.results import BAD, FAILURES, Network, Result, Run, Step
from conformance.results.broken_rules import broken_rules

_SOURCE = "https://github.com/{}/blob/"
_MOST_CAUSES = 3


@dataclass(frozen=True)
class FailureGroup:
    """A broken rule, or else a status that no rule explains, with each backend's failures, the clearest first."""

    failures: dict[str, list[Result]]
    rule: str = ""
    status: str = ""
    level: str = ""
    says: str = ""
    fix: str = ""
    url: str = ""
    causes: tuple[str, ...] = ()  # Each with its backend's name, if several backends break the rule.

    @property
    def expected(self) -> bool:
        return all(failure.status == "xfail" for group in self.failures.values() for failure in group)


def failure_groups(run: Run) -> list[FailureGroup]:
    """Why checks went wrong: unexpected before expected, core rules first, then by how many backends it hits."""
    by_rule: dict[str, dict[str, list[Result]]] = defaultdict(dict)
    causes: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for broken in broken_rules(run):
        causes[broken.rule][broken.backend] = broken.causes[:_MOST_CAUSES]
        by_rule[broken.rule][broken.backend] = broken.failures
    by_status: dict[str, dict[str, list[Result]]] = defaultdict(dict)
    unexplained = (r for r in run.results if not r.rule and (r.failure or r.status in BAD))
    for result in sorted(unexplained, key=lambda r: (not r.observations, r.size)):
        by_status[result.status].setdefault(result.backend, []).append(result)

    found = [FailureGroup(failures, status=status) for status, failures in by_status.items()]
    for rule, failures in by_rule.items():
        level, says, fix, url = (run.rules.get(rule, {}).get(key, "") for key in ("level", "says", "fix", "url"))
        # A results file may come from anyone, and links to nothing but the source of Caffe and its forks.
        if url and (".." in url or not _is_a_known_source(url)):
            url = ""
        found.append(FailureGroup(failures, rule, "", level, says, fix, url, _named(causes[rule])))
    return sorted(
        found,
        key=lambda c: (c.expected, c.level == "edge", -len(c.failures), -sum(map(len, c.failures.values())), c.rule),
    )


def _is_a_known_source(url: str) -> bool:
    if url.startswith(_SOURCE.format("BVLC/caffe")):
        return True
    return any(url.startswith(_SOURCE.format(fork.repository)) for fork in installed_forks() if fork.repository)


def _named(causes: dict[str, list[str]]) -> tuple[str, ...]:
    if len(causes) == 1:
        return tuple(*causes.values())
    return tuple(f"{backend}: {cause}" for backend, own in causes.items() for cause in own)


def guilty_step(network: Network) -> Step | None:
    return next((step for step in network.steps if step.status in FAILURES), None)


def selection(run: Run) -> str:
    """The filters that chose the cases, in words. Empty if there were none."""
    filters = [f"layers {', '.join(run.layers)}"] if run.layers else []
    if run.filter:
        filters.append(f"ids containing {run.filter}")
    return "; ".join(filters)
