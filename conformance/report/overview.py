"""What the renderers all say of a run."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from conformance.results import BAD, FAILURES, Network, Result, Run, Step
from conformance.results.blame import broken_rules, is_failure

_CAFFE = "https://github.com/BVLC/caffe/blob/"


def doubt(rivals: Sequence[str]) -> str:
    """What to say of a blame that other rules fit as well. Empty if there are none."""
    advice = "The bundled cases of the layer tell them apart."
    return f"These cases fit {' or '.join(dict.fromkeys(rivals))} as well. {advice}" if rivals else ""


@dataclass(frozen=True)
class Cause:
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


def causes(run: Run) -> list[Cause]:
    """Why checks went wrong: unexpected before expected, core rules first, then by how many backends it hits."""
    by_rule: dict[str, dict[str, list[Result]]] = defaultdict(dict)
    rivals: dict[str, list[str]] = defaultdict(list)
    for broken in broken_rules(run):
        rivals[broken.rule] += broken.rivals
        by_rule[broken.rule][broken.backend] = broken.failures
    by_status: dict[str, dict[str, list[Result]]] = defaultdict(dict)
    unexplained = (r for r in run.results if not r.rule and (is_failure(r) or r.status in BAD))
    for result in sorted(unexplained, key=lambda r: r.size):
        by_status[result.status].setdefault(result.backend, []).append(result)

    found = [Cause(failures, status=status) for status, failures in by_status.items()]
    for rule, failures in by_rule.items():
        level, says, fix, url = (run.rules.get(rule, {}).get(key, "") for key in ("level", "says", "fix", "url"))
        # A results file may come from anyone, and links to nothing but Caffe's source.
        url *= url.startswith(_CAFFE) and ".." not in url
        found.append(Cause(failures, rule, "", level, says, fix, url, doubt(rivals[rule])))
    return sorted(
        found,
        key=lambda c: (c.expected, c.level == "edge", -len(c.failures), -sum(map(len, c.failures.values())), c.rule),
    )


def guilty_step(network: Network) -> Step | None:
    return next((step for step in network.steps if step.status in FAILURES), None)


def selection(run: Run) -> str:
    """The filters that chose the cases, in words. Empty if there were none."""
    layers = [f"layers {', '.join(run.layers)}"] * bool(run.layers)
    return "; ".join(layers + [f"ids containing {run.filter}"] * bool(run.filter))
