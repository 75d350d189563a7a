"""The report as one offline page: the files in `page/` with the run as JSON. docs/report.md describes it."""

import hashlib
import json
from base64 import b64encode
from dataclasses import fields
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from conformance.check.evidence import LEVELS
from conformance.errors import plural
from conformance.report.overview import (
    backend_outcome,
    failure_groups,
    fault_lines,
    other_notes,
    seen_in_words,
    selection,
)
from conformance.results import BAD, FAILURES, PROFILES, BackendInfo, Network, Result, Run, profile_includes
from conformance.results.changes import Comparison
from conformance.results.verdict import backend_verdict, profile_checked, profile_met, run_verdict

_PAGE = Path(__file__).parent / "page"
_SCRIPTS = ("dom", "data", "overview", "grid", "rules", "network", "tensors", "details", "checks", "navigation", "main")
_TEXTS = (
    "case",
    "backend",
    "check",
    "status",
    "layer",
    "rule",
    "origin",
    "reason",
    "observed",
    "rerun",
    "cause",
    "profile",
)
_DETAILS = ("message", "output", "mismatches", "observations", "caffes_answer")
_HEADLINE = 200  # Characters of a message that the list shows.


def render_html(run: Run, comparison: Comparison | None = None) -> str:
    style = (_PAGE / "page.css").read_text("utf-8")
    script = "\n".join((_PAGE / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    rows = _Rows(run, comparison)
    index = _json(_overview(run, comparison, rows) | rows.table())
    return Template((_PAGE / "page.html").read_text("utf-8")).substitute(
        verdict=escape(comparison.verdict if comparison else run_verdict(run)),
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        index=index,
        details=_details(run, rows.results, _room(len(run.results), len(index))),
    )


def _room(checks: int, used: int) -> int:
    """The bytes for details: what is left of 4.7 MB, or of 320 bytes a check up to 20 MB; but never under 1 MB."""
    return max(min(max(4_700_000, 320 * checks), 20_000_000) - used, 1_000_000)


def _hash(source: str) -> str:
    return "sha256-" + b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _fields(record: Any) -> dict[str, Any]:
    """Every field of a record. One that was read from a file lacks those with defaults in its `vars`."""
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _json(value: Any) -> str:
    """JSON in ASCII that cannot end the element that holds it."""
    text = json.dumps(value, default=_fields, separators=(",", ":"), allow_nan=False)
    return text.replace("<", r"\u003c").replace(">", r"\u003e")


def _headline(result: Result) -> str:
    return (result.message or "").partition("\n")[0][:_HEADLINE]


def _overview(run: Run, comparison: Comparison | None, rows: "_Rows") -> dict[str, Any]:
    return {
        "verdict": run_verdict(run),
        "outcome": _outcome(run, comparison),
        "comparison": comparison and comparison.remarks,
        "notes": other_notes(run),
        "backends": [_backend(run, backend) for backend in run.backends],
        "networks": sorted((_network(run, each, rows) for each in run.networks), key=lambda each: not each["faults"]),
        "groups": [
            _fields(group) | {"expected": group.expected, "failures": [[b, len(g)] for b, g in group.failures.items()]}
            for group in rows.groups
        ],
        "revision": run.revision,
        "environment": run.environment,
        "casesHash": run.cases_hash,
        "selection": selection(run),
        "seconds": run.seconds,
        "levels": LEVELS[:-1],
    }


def _outcome(run: Run, comparison: Comparison | None) -> str:
    """The tone of the headline. It is good only if the run conforms and nothing has got worse."""
    if comparison and comparison.exit_status:
        return "bad"
    if not run.complete or run.exit_status == 2 or (comparison and run.exit_status):
        return "incomplete"
    return "bad" if run.exit_status else "good"


def _backend(run: Run, backend: BackendInfo) -> dict[str, Any]:
    verdict = {"outcome": backend_outcome(run, backend), "verdict": backend_verdict(run, backend)}
    return _fields(backend) | verdict | {"profiles": _profiles(run, backend)}


def _profiles(run: Run, backend: BackendInfo) -> list[tuple[str, str, str]]:
    """For each profile, a status and the words that say how near the backend is to meeting it."""
    checked, met = profile_checked(run, backend), profile_met(run, backend)
    if checked is None:
        return []
    ladder: list[tuple[str, str, str]] = []
    results = run.results_of(backend.name)
    for profile in PROFILES:
        within = [r for r in results if r.profile and profile_includes(profile, r.profile)]
        lacking = {r.layer for r in within if r.status in FAILURES or r.lacks}
        if met and profile_includes(met, profile):
            ladder.append((profile, "pass", ""))
        elif not profile_includes(checked, profile):
            ladder.append((profile, "unsupported", "not checked"))
        else:
            status = "fail" if any(r.status in FAILURES for r in within) else "unsupported"
            ladder.append((profile, status, f"missed in {plural(len(lacking), 'layer')}" if lacking else "not met"))
    return ladder


def _network(run: Run, network: Network, rows: "_Rows") -> dict[str, Any]:
    faults = [
        {
            "position": rows.positions[id(fault)],
            "lines": fault_lines(network, fault),
            "seen": seen_in_words(fault),
        }
        for fault in run.faults_of(network)
    ]
    first = network.first_wrong_step
    return _fields(network) | {
        "extent": network.extent,
        "faults": faults,
        "guilty": first and network.steps.index(first),
    }


class _Rows:
    """The checks in the order of the list: failures first, taking the clearest of each group in turn."""

    def __init__(self, run: Run, comparison: Comparison | None) -> None:
        self.groups = failure_groups(run)
        self.changes = {id(change.result): change for change in comparison.changes} if comparison else {}
        groups = [failures for group in self.groups for failures in group.failures.values()]
        turns = {id(failure): (turn, i) for i, group in enumerate(groups) for turn, failure in enumerate(group)}

        def rank(result: Result) -> tuple[bool, bool, bool, bool, tuple[int, ...]]:
            change, status = self.changes.get(id(result)), result.status
            regressed = change is not None and change.kind == "regression"
            return not regressed, status not in BAD, status == "pass", status != "xfail", turns.get(id(result), ())

        vanished = [change.result for change in self.changes.values() if change.result.status == "absent"]
        self.results = sorted((*run.results, *vanished), key=rank)
        self.positions = {id(result): position for position, result in enumerate(self.results)}

    def table(self) -> dict[str, Any]:
        """Columns of values, in which each text is a position in one list of texts."""
        changes = [self.changes.get(id(result)) for result in self.results]
        columns = {key: [getattr(result, key) for result in self.results] for key in _TEXTS}
        columns["headline"] = [_headline(result) for result in self.results]
        columns["override"] = [
            r.tolerance and ", ".join(f"{key} {value:g}" for key, value in r.tolerance.items()) for r in self.results
        ]
        columns["change"] = [change and change.kind for change in changes]
        columns["before"] = [change and change.before for change in changes]
        texts: dict[str, int] = {"": 0}
        return {
            "columns": {key: [texts.setdefault(x or "", len(texts)) for x in xs] for key, xs in columns.items()},
            "texts": list(texts),
            "shares": [result.share for result in self.results],
        }


def _details(run: Run, results: list[Result], room: int) -> str:
    """What checks open to, for as many from the top of the list as fit. The page parses it on first use."""
    checks: list[str] = []
    cases: dict[str, str] = {}
    for position, result in enumerate(results):
        case = run.cases.get(result.case) if result.status != "pass" and result.case not in cases else None
        info = _json([result.case, case]) if case else ""
        own = {key: getattr(result, key) for key in _DETAILS if getattr(result, key)}
        if own.get("message") == _headline(result):
            del own["message"]
        check = _json([position, own]) if own else ""
        room -= len(info) + len(check) + bool(info) + bool(check)
        if room < 0 and (info or check):
            break
        if check:
            checks.append(check)
        if info:
            cases[result.case] = info
    else:
        position = len(results)
    return f'{{"kept":{position},"checks":[{",".join(checks)}],"cases":[{",".join(cases.values())}]}}'
