"""Reading saved results, and rendering a `Run` for a terminal, as a page and as Markdown."""

from pathlib import Path

from conformance.errors import InputError
from conformance.files import check_output, write_atomically
from conformance.report.html import render_html
from conformance.report.markdown import render_markdown
from conformance.results import Run

# What each of our files has near its start, by which it is told from a user's file of the same name.
_MARKS = {
    "results.json": b'"format"',
    "merged.json": b'"format"',
    "index.html": b"<title>Caffe conformance",
    "summary.md": b"# Caffe conformance",
}


def _is_ours(path: Path) -> bool:
    with open(path, "rb") as file:
        start = file.read(2000)
    return _MARKS[path.name] in start or not start


def check_report_files(folder: Path, *names: str) -> None:
    """Refuse a folder in which a report would replace a file that no report has written."""
    for name in names or ("results.json", "index.html"):
        path = folder / name
        check_output(path)
        if path.exists() and not _is_ours(path):
            raise InputError(f"{path}: it is not from a report, and would be overwritten; choose another folder")


def write_report(run: Run, folder: Path) -> Path:
    """Write `results.json` and `index.html` into a folder, and return the page's path.

    If an earlier report has left a `summary.md` there, that is written again too, so that all three agree.
    """
    check_report_files(folder)
    write_atomically(folder / "results.json", run.to_json())
    write_atomically(folder / "index.html", render_html(run))
    summary = folder / "summary.md"
    if summary.is_file() and _is_ours(summary):
        write_atomically(summary, render_markdown(run))
    return folder / "index.html"
