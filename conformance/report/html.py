"""The report as one offline page: the files in `page/` with the run as JSON. docs/report.md describes it."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from conformance.check.evidence import LEVELS
from conformance.report.overview import FailureGroup, failure_groups, guilty_step, selection
from conformance.results import BAD, Result, Run
from conformance.results.changes import Comparison
from conformance.results.verdict import backend_verdict, run_verdict

_PAGE = Path(__file__).parent / "page"
_SCRIPTS = ("dom.js", "data.js", "overview.js", "network.js", "tensors.js", "details.js", "checks.js", "main.js")
_TEXTS = ("case", "backend", "check", "status", "layer", "rule", "origin", "reason", "observed", "rerun", "cause")
_HEADLINE = 200  # Characters of a message that the list shows and searches.


def render_html(run: Run, comparison: Comparison | None = None) -> str:
    style = (_PAGE / "page.css").read_text("utf-8")
    script = "\n".join((_PAGE / name).read_text("utf-8") for name in _SCRIPTS)
    rows = _Rows(run, comparison)
    index = _json(_overview(run, comparison, rows.causes) | rows.table())
    return Template((_PAGE / "page.html").read_text("utf-8")).substitute(
        verdict=escape(run_verdict(run)),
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


def _json(value: Any) -> str:
    """JSON in ASCII that cannot end the element that holds it."""
    text = json.dumps(value, default=vars, separators=(",", ":"), allow_nan=False)
    return text.replace("<", r"\u003c").replace(">", r"\u003e")


def _headline(result: Result) -> str:
    return (result.message or "").partition("\n")[0][:_HEADLINE]


def _overview(run: Run, comparison: Comparison | None, found: Iterable[FailureGroup]) -> dict[str, Any]:
    return {
        "verdict": run_verdict(run),
        "outcome": "incomplete" if not run.complete else ("good", "bad", "incomplete")[run.exit_status],
        "comparison": comparison and {"verdict": comparison.verdict, "good": not comparison.exit_status},
        "notes": run.notes,
        "backends": [vars(backend) | {"verdict": backend_verdict(run, backend)} for backend in run.backends],
        "passedNothing": run.passed_nothing(),
        "networks": [
            vars(network) | {"guilty": network.steps.index(step) if (step := guilty_step(network)) else None}
            for network in run.networks
        ],
        "causes": [
            vars(cause) | {"expected": cause.expected, "failures": [[b, len(g)] for b, g in cause.failures.items()]}
            for cause in found
        ],
        "revision": run.revision,
        "environment": run.environment,
        "casesHash": run.cases_hash,
        "selection": selection(run),
        "seconds": run.seconds,
        "levels": LEVELS[:-1],
    }


class _Rows:
    """The checks in the order of the list: failures first, taking the clearest of each cause in turn."""

    def __init__(self, run: Run, comparison: Comparison | None) -> None:
        self.causes = failure_groups(run)
        self.changes = {id(change.result): change for change in comparison.changes} if comparison else {}
        groups = [group for cause in self.causes for group in cause.failures.values()]
        turns = {id(failure): (turn, i) for i, group in enumerate(groups) for turn, failure in enumerate(group)}

        def rank(result: Result) -> tuple[bool, bool, bool, bool, tuple[int, ...]]:
            change, status = self.changes.get(id(result)), result.status
            regressed = change is not None and change.kind == "regression"
            return not regressed, status not in BAD, status == "pass", status != "xfail", turns.get(id(result), ())

        vanished = [change.result for change in self.changes.values() if change.result.status == "absent"]
        self.results = sorted((*run.results, *vanished), key=rank)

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
        more = result.mismatches or result.output or result.observations or (result.message or "") != _headline(result)
        own: dict[str, Any] = {"message": result.message, "output": result.output, "mismatches": result.mismatches}
        own["observations"] = result.observations
        check = _json([position, own]) if more else ""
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
