"""What the renderers all say of a run."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from conformance.results import BAD, FAILURES, Network, Result, Run, Step
from conformance.results.blame import broken_rules

_CAFFE = "https://github.com/BVLC/caffe/blob/"


def doubt(alternatives: Sequence[str]) -> str:
    """What to say of a blame that other rules fit as well. Empty if there are none."""
    advice = "The bundled cases of the layer tell them apart."
    return f"These cases fit {' or '.join(dict.fromkeys(alternatives))} as well. {advice}" if alternatives else ""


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
    doubt: str = ""

    @property
    def expected(self) -> bool:
        return all(failure.status == "xfail" for group in self.failures.values() for failure in group)


def failure_groups(run: Run) -> list[FailureGroup]:
    """Why checks went wrong: unexpected before expected, core rules first, then by how many backends it hits."""
    by_rule: dict[str, dict[str, list[Result]]] = defaultdict(dict)
    alternatives: dict[str, list[str]] = defaultdict(list)
    for broken in broken_rules(run):
        alternatives[broken.rule] += broken.alternatives
        by_rule[broken.rule][broken.backend] = broken.failures
    by_status: dict[str, dict[str, list[Result]]] = defaultdict(dict)
    unexplained = (r for r in run.results if not r.rule and (r.failure or r.status in BAD))
    for result in sorted(unexplained, key=lambda r: r.size):
        by_status[result.status].setdefault(result.backend, []).append(result)

    found = [FailureGroup(failures, status=status) for status, failures in by_status.items()]
    for rule, failures in by_rule.items():
        level, says, fix, url = (run.rules.get(rule, {}).get(key, "") for key in ("level", "says", "fix", "url"))
        # A results file may come from anyone, and links to nothing but Caffe's source.
        if not url.startswith(_CAFFE) or ".." in url:
            url = ""
        found.append(FailureGroup(failures, rule, "", level, says, fix, url, doubt(alternatives[rule])))
    return sorted(
        found,
        key=lambda c: (c.expected, c.level == "edge", -len(c.failures), -sum(map(len, c.failures.values())), c.rule),
    )


def guilty_step(network: Network) -> Step | None:
    return next((step for step in network.steps if step.status in FAILURES), None)


def selection(run: Run) -> str:
    """The filters that chose the cases, in words. Empty if there were none."""
    filters = [f"layers {', '.join(run.layers)}"] if run.layers else []
    if run.filter:
        filters.append(f"ids containing {run.filter}")
    return "; ".join(filters)
