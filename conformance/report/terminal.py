"""The summary of a run, for a terminal."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from conformance.cases.rules import find_rule
from conformance.errors import plural
from conformance.results import BAD, CHECKS, STATUSES, Result, Run
from conformance.results.broken_rules import broken_rules
from conformance.results.expected_failures import other_failure
from conformance.results.verdict import backend_verdict, run_verdict

Line = tuple[str, str | None]  # The text and its colour.
_SHOWN = 10  # Up to this many failures are each shown; of more, the smallest of each rule.
_SHOWN_RULES = 40
_SHOWN_NOISY = 30


def summary(run: Run) -> Iterator[Line]:
    yield from _grid(run)
    yield from _rules(run)
    yield from _unexplained(run)
    yield "", None
    yield from _noise(run)
    yield from ((note, "yellow") for note in run.notes)
    yield from _totals(run)
    yield run_verdict(run), "red" if run.exit_status else "green"


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows as lines with aligned columns."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip() for row in rows]


def _grid(run: Run) -> Iterator[Line]:
    cells: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for result in run.results:
        cells[result.layer, result.backend, result.check][result.status] += 1

    def cell(counts: Counter[str]) -> str:
        if counts.total() == counts["unsupported"]:
            return "unsup." if counts else "-"
        mark = "!" if any(counts[status] for status in BAD) else ""
        return f"{counts['pass']}/{counts.total()}{mark}"

    names = list(dict.fromkeys(result.backend for result in run.results))
    layers = sorted({result.layer for result in run.results if result.status != "unsupported"})
    for start in range(0, len(names), 3):
        group = names[start : start + 3]
        columns = [(name, check) for name in group for check in CHECKS]
        rows = [["", *(name if check == CHECKS[0] else "" for name, check in columns)]]
        rows += [["passed/checks", *(check for _, check in columns)]]
        rows += [[layer, *(cell(cells[layer, name, check]) for name, check in columns)] for layer in layers]
        yield from ((line, "red" if "!" in line else None) for line in table(rows))


def what_was_found(result: Result) -> list[str]:
    """The diagnosis of one failure, for where it is shown apart from a summary."""
    lines = [f"cause: {result.cause}"] if result.cause else []
    if rule := find_rule(result.rule or ""):
        lines.append(f"It breaks {rule.id}: {rule.says}")
    return [*lines, *result.observations]


def _failure(result: Result) -> Iterator[Line]:
    yield f"  {result.status.upper()} {result.case} ({result.check})", "red"
    details = [result.message or ""]
    details += result.observations
    if result.output:
        details.append(f"it printed:\n{result.output}")
    if result.tolerance:
        details.append(f"the case overrides the tolerance: {result.tolerance}")
    if result.reason and result.failure:
        details.append(other_failure(result))
    if result.rerun:
        details.append(f"rerun: {result.rerun}")
    yield textwrap.indent("\n".join(filter(None, details)), "    "), None


def _rules(run: Run) -> Iterator[Line]:
    rules = [broken for broken in broken_rules(run) if not broken.expected]
    few = sum(result.status in BAD for result in run.results) <= _SHOWN
    shown: Counter[str] = Counter()
    for broken in rules:
        shown[broken.backend] += 1
        if shown[broken.backend] > _SHOWN_RULES:
            continue
        text = run.rules.get(broken.rule, {})
        failures = [failure for failure in broken.failures if failure.status in BAD]
        count = plural(len(failures), "failing check")
        yield f"\n{broken.backend} breaks {broken.rule} ({text.get('level')}, {count})", "red"
        causes = [("Cause:", f"{cause[0].upper()}{cause[1:]}.") for cause in broken.causes[:3]]
        if run.networks:  # A model's notes give each cause with its layer.
            causes = []
        for label, words in (*causes, ("Caffe:", text.get("says")), ("Fix:", text.get("fix"))):
            if words:
                yield textwrap.fill(f"{label:<7}{words}", 110, initial_indent="  ", subsequent_indent=" " * 9), None
        for failure in failures if few else failures[:1]:
            yield from _failure(failure)
    for backend, number in shown.items():
        if number > _SHOWN_RULES:
            yield f"\n{backend} breaks {number - _SHOWN_RULES} more rules, which the report shows.", "red"


def _unexplained(run: Run) -> Iterator[Line]:
    """The failures that no rule was shown to explain, and the unexpected passes. No fix is offered for them."""
    groups: dict[tuple[str, str], list[Result]] = defaultdict(list)
    broken = {(result.backend, result.rule) for result in run.results if result.rule and result.status in BAD}
    following: Counter[str] = Counter()
    for result in run.results:
        if result.status not in BAD or result.rule:
            continue
        if result.failure and any((result.backend, rule) in broken for rule in result.rules):
            following[result.backend] += 1
        else:
            groups[result.backend, result.status].append(result)
    for backend, count in following.items():
        more = plural(count, "more check", "more checks")
        yield f"\n{backend} fails {more} to which those rules apply. Fix the above first, and run again.", "red"
    for (backend, status), results in groups.items():
        examples = sorted(results, key=lambda result: (not result.observations, result.size))
        if len(examples) > _SHOWN:
            examples = _one_of_each_kind(examples)
        unexplained = ", which no rule was shown to explain" if status in ("fail", "error") and not run.networks else ""
        yield f"\n{backend}: {len(results):,} with the status {status}{unexplained}", "red"
        for result in examples[:_SHOWN]:
            yield from _failure(result)


def _one_of_each_kind(results: list[Result]) -> list[Result]:
    """The first wrong answer of each layer and check, and the first of each other message."""
    firsts: dict[object, Result] = {}
    for result in results:
        firsts.setdefault((result.layer, result.check) if result.status == "fail" else result.message, result)
    return list(firsts.values())


def _noise(run: Run) -> Iterator[Line]:
    """For an int8 graph, the layers that lose the most by themselves, so that the user can leave them in float."""
    steps = [step for network in run.networks for step in network.steps if step.snr is not None]
    steps.sort(key=lambda step: step.snr or 0)
    rows = [[step.layer, step.type, f"{step.snr:.1f} dB", f"{step.clipped or 0:.2%}"] for step in steps[:_SHOWN_NOISY]]
    if rows:
        yield from ((line, None) for line in table([["layer", "type", "signal to noise (SNR)", "clipped"], *rows]))
        yield f"The report has the other {len(steps) - len(rows)}.\n" if len(steps) > len(rows) else "", None


def _totals(run: Run) -> Iterator[Line]:
    counts = run.counts()
    for backend in run.backends:
        if backend.unavailable:
            yield f"{backend.name} cannot run: {backend.unavailable}", "red" if backend.required else "yellow"
        if counts[backend.name]:
            tally = ", ".join(f"{counts[backend.name][s]:,} {s}" for s in STATUSES if counts[backend.name][s])
            yield f"{backend.name}: {tally}  ({backend.describe()})", None
        for sentence in backend_verdict(run, backend):
            yield textwrap.fill(sentence, 110, initial_indent="  ", subsequent_indent="    "), None
    if overridden := {result.case for result in run.results if result.tolerance}:
        yield f"{plural(len(overridden), 'case overrides', 'cases override')} the tolerance.", "yellow"
