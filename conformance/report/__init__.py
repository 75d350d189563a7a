"""Renderers of a `Run`."""

from pathlib import Path

from conformance.files import write_atomically
from conformance.report.html import render_html
from conformance.results import Run


def write_report(run: Run, folder: Path) -> Path:
    """Write `results.json` and `index.html` into a folder, and return the page's path."""
    write_atomically(folder / "results.json", run.to_json())
    write_atomically(folder / "index.html", render_html(run))
    return folder / "index.html"
