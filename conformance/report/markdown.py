"""The report as Markdown, for a CI summary or a committed scoreboard. It holds no date and no duration."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from conformance.errors import plural
from conformance.files import printable
from conformance.report.overview import (
    FailureGroup,
    backend_outcome,
    failure_groups,
    fault_lines,
    other_notes,
    seen_in_words,
    selection,
)
from conformance.results import BAD, STATUSES, BackendInfo, Result, Run
from conformance.results.changes import KINDS, Comparison
from conformance.results.verdict import backend_verdict, run_verdict, widest_profile

_ROWS = 300  # Of one table, which keeps the whole within the 1 MiB that GitHub shows.
_CHANGES = 50
_LENGTH = 400
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# Markup, and what would start a link, a mention or a formula. An underscore inside a word is neither.
_ACTIVE = re.compile(r"[\\`*\[\]|~#@$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)


def _text(text: str) -> str:
    """Anything from a user or a backend as inert text on one line."""
    line = printable(" ".join(text.split()))
    if len(line) > _LENGTH:
        line = f"{line[:_LENGTH]}…"
    return _ACTIVE.sub(r"\\\g<0>", line).translate(_ENTITIES)


def _name(text: str) -> str:
    return f"`{text}`" if re.fullmatch(r"[\w./=,+\[\]-]{1,200}", text) else _text(text)


def _table(head: Sequence[str], rows: Sequence[Sequence[str]], most: int = _ROWS) -> Iterator[str]:
    yield "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows[:most]))
    if len(rows) > most:
        yield f"The HTML report has {len(rows) - most:,} more."


def render_markdown(run: Run, comparison: Comparison | None = None) -> str:
    """With a comparison, its verdict leads, as it decides the exit status."""
    blocks = ["# Caffe conformance"]
    if comparison:
        blocks += [f"**{comparison.verdict}**", _text(run_verdict(run)), *map(_text, comparison.remarks)]
    else:
        blocks.append(f"**{_text(run_verdict(run))}**")
    blocks += [f"> Note: {_text(note)}" for note in other_notes(run)]
    blocks += _changes(comparison) if comparison else []
    blocks += [*_networks(run), *_backends(run)]
    if run.has_only_networks:  # Their faults are listed already, and only the rules add anything.
        blocks += _causes([group for group in failure_groups(run) if group.rule])
    else:
        blocks += [*_layers(run), *_causes(failure_groups(run))]
    blocks += _evidence(run)
    return "\n\n".join(blocks) + "\n"


def _changes(comparison: Comparison) -> Iterator[str]:
    for kind, title in KINDS.items():
        rows = [
            [_text(r.backend), _name(r.case), r.check, change.before, r.status, _name(r.rule or "")]
            for change in comparison.of_kind(kind)
            for r in [change.result]
        ]
        if rows:
            yield f"## {title}"
            yield from _table(("Backend", "Case", "Check", "Before", "Now", "Rule"), rows, _CHANGES)


def _networks(run: Run) -> Iterator[str]:
    for network in run.networks:
        title = f"Training by {network.solver}" if network.solver else f"Model {network.name}"
        yield f"## {_text(title)} on {_text(network.backend)}"
        for number, fault in enumerate(run.faults_of(network)[:_CHANGES], 1):
            heading, *lines = fault_lines(network, fault)
            sentences = [f"{heading.rstrip('.')}.", *lines, seen_in_words(fault)]
            yield f"Fault {number}. {' '.join(map(_text, sentences))}".strip()
        if tally := Counter(step.status for step in network.steps):
            yield f"{network.extent}: {', '.join(f'{n:,} {_text(status)}' for status, n in tally.items())}."


def _backends(run: Run) -> Iterator[str]:
    counts = run.counts()
    statuses = [status for status in STATUSES if status == "pass" or any(c[status] for c in counts.values())]
    rows = [
        [
            _text(backend.name),
            *(f"{n:,}" for n in (counts[backend.name].total(), *(counts[backend.name][s] for s in statuses))),
            _text(f"Cannot run: {backend.unavailable}" if backend.unavailable else backend.describe()),
        ]
        for backend in run.backends
    ]
    yield "## Backends"
    yield from _table(("Backend", "Checks", *statuses, "Precision, device, versions"), rows)
    verdicts = []
    for backend in run.backends:
        sentences = [f"{backend_outcome(run, backend)[1].capitalize()}.", *backend_verdict(run, backend)]
        verdicts.append([_text(backend.name), " ".join(map(_text, sentences))])
    yield from _table(("Backend", "Verdict"), verdicts)


def _cell(results: list[Result], backend: BackendInfo) -> str:
    """A sign, the widest profile that the backend meets on one layer, and the checks passed."""
    counts = Counter[str](result.status for result in results)
    if len(results) == counts["unsupported"]:
        return "unsupported" if results else "-"
    met = backend.profile and widest_profile(results, backend.profile, excused=False)
    if counts["pass"] == len(results):
        mark = "✅"
    elif met or not any(counts[status] for status in BAD):
        mark = "⚠️"
    else:
        mark = "❌"
    return " ".join(filter(None, [mark, met, f"{counts['pass']}/{len(results)}"]))


def _layers(run: Run) -> Iterator[str]:
    cells: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in run.results:
        cells[result.layer, result.backend].append(result)
    names = {result.backend for result in run.results}
    backends = [backend for backend in run.backends if backend.name in names]
    layers = sorted({result.layer for result in run.results}, key=lambda layer: (layer.lower(), layer))
    if layers:
        yield "## Layers"
        yield (
            "The widest profile that is met, and the checks passed. ✅ All pass. ❌ Not even inference is met. "
            "⚠️ The rest go wrong only in a wider profile, are unsupported, or are expected failures."
        )
        rows = [[_text(layer) or "-", *(_cell(cells[layer, b.name], b) for b in backends)] for layer in layers]
        yield from _table(("Layer", *(_text(backend.name) for backend in backends)), rows)


def _victims(cause: FailureGroup) -> str:
    victims = []
    for backend, group in cause.failures.items():
        expected = " expected" if all(failure.status == "xfail" for failure in group) else ""
        victims.append(f"{_text(backend)} ({len(group):,}{expected})")
    return ", ".join(victims)


def _rule(cause: FailureGroup) -> str:
    return f"[{_name(cause.rule)}]({quote(cause.url, ':/#')})" if cause.url else _name(cause.rule)


def _causes(found: list[FailureGroup]) -> Iterator[str]:
    rules = sorted((cause for cause in found if cause.rule), key=lambda cause: (cause.expected, cause.rule))
    if core := [
        [_rule(c), _victims(c), " ".join(_text(f"{x}.") for x in c.causes), _text(c.says), _text(c.fix)]
        for c in rules
        if c.level != "edge"
    ]:
        yield "## Broken core rules"
        yield from _table(("Rule", "Backends (failing checks)", "Cause", "Caffe", "Fix"), core)
    if edge := [[_rule(c), _victims(c)] for c in rules if c.level == "edge"]:
        yield "## Broken edge rules"
        yield "These concern only non-finite or degenerate inputs, or a bug of Caffe's."
        yield from _table(("Rule", "Backends (failing checks)"), edge)
    if others := [
        [cause.status, _text(backend), f"{len(group):,}", _name(group[0].case), _text(group[0].message or "")]
        for cause in found
        for backend, group in cause.failures.items()
        if not cause.rule
    ]:
        yield "## Failures that no rule explains"
        yield from _table(("Status", "Backend", "Checks", "Smallest case", "Its message"), others)


def _evidence(run: Run) -> Iterator[str]:
    facts = {"Caffe": run.revision, "cases' hash": run.cases_hash, "selection": selection(run), **run.environment}
    if overridden := {result.case for result in run.results if result.tolerance}:
        facts["tolerance"] = f"overridden in {plural(len(overridden), 'case')}"
    yield "## Evidence"
    yield from _table(("Of", "Value"), [[_text(k), _text(v)] for k, v in facts.items() if v and k != "date"])
