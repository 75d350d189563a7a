"""What the renderers all say of a run."""

from collections import defaultdict
from dataclasses import dataclass, replace

from conformance.layers.fork import installed_forks
from conformance.results import BAD, FAILURES, BackendInfo, Network, Result, Run, Status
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
    causes: tuple[str, ...] = ()  # Each with its backends' names, if several backends break the rule.

    @property
    def expected(self) -> bool:
        return all(failure.status == "xfail" for group in self.failures.values() for failure in group)


def failure_groups(run: Run) -> list[FailureGroup]:
    """Why checks went wrong, in the order to fix.

    Core rules come first, then what no rule explains, which their fixes may cure, then edge rules, and last what is
    expected. Within each, what hits more backends and more checks comes first.
    """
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
    return sorted(found, key=_urgency)


def _urgency(group: FailureGroup) -> tuple[bool, bool, bool, int, int, str]:
    checks = sum(map(len, group.failures.values()))
    return group.expected, group.level == "edge", not group.rule, -len(group.failures), -checks, group.rule


def _is_a_known_source(url: str) -> bool:
    if url.startswith(_SOURCE.format("BVLC/caffe")):
        return True
    return any(url.startswith(_SOURCE.format(fork.repository)) for fork in installed_forks() if fork.repository)


def _named(causes: dict[str, list[str]]) -> tuple[str, ...]:
    if len(causes) == 1:
        return tuple(*causes.values())
    backends = defaultdict(list)
    for backend, own in causes.items():
        for cause in own:
            backends[cause].append(backend)
    return tuple(f"{', '.join(names)}: {cause}" for cause, names in backends.items())


def backend_outcome(run: Run, backend: BackendInfo) -> tuple[Status, str]:
    """The verdict that a run of one backend alone would have, as the status that it resembles and a few words."""
    alone = replace(run, results=tuple(run.results_of(backend.name)), backends=(backend,))
    if any(result.status in BAD for result in alone.results):
        return "fail", "does not conform"
    if alone.passed_nothing():
        return "fail", "computed nothing correctly"
    if alone.exit_status:
        return "unsupported", "cannot run" if backend.unavailable else "not shown to conform"
    return "pass", "conforms"


def seen_in_words(failure: Result) -> str:
    """What a fault's note leaves out: its worst value, in the measure of the failure itself, or else its message."""
    mismatch = failure.mismatches[0] if failure.mismatches else None
    if mismatch is None or mismatch.index is None:
        first_line = (failure.message or "").partition("\n")[0]
        return "" if first_line in (failure.note or "") else first_line
    words = f"At {mismatch.index} Caffe has {mismatch.expected} and the port {mismatch.actual}"
    if isinstance(mismatch.share, float):
        words += f", which is {mismatch.share:,g} times the ±{mismatch.allowed:.3g} that is allowed there"
    return f"{words}."


def fault_lines(network: Network, fault: Result) -> list[str]:
    """A heading for one of `Run.faults_of`, and what else its note says."""
    if fault.note:
        return [line.strip() for line in fault.note.split("\n")]
    step = next((step for step in network.steps if step.case == fault.case and step.status in FAILURES), None)
    if step is None:
        return [f"{fault.case}: {fault.status}"]
    return [f"{'First guilty layer' if step is network.first_wrong_step else 'Also wrong'}: {step.layer} ({step.type})"]


def other_notes(run: Run) -> list[str]:
    """The notes that do not tell of a fault, which is shown with its model instead."""
    of_faults = {result.note for result in run.results}
    return [note for note in run.notes if note not in of_faults]


def selection(run: Run) -> str:
    """The filters that chose the cases, in words. Empty if there were none."""
    filters = [f"layers {', '.join(run.layers)}"] if run.layers else []
    if run.filter:
        filters.append(f"ids containing {run.filter}")
    return "; ".join(filters)
