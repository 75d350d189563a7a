import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from conformance.cli import _options, say
from conformance.errors import InputError

if TYPE_CHECKING:
    from conformance.results.changes import Comparison

_SHOWN = 20  # Changes of each kind.
_PATH = click.Path(path_type=Path)


def _say_changes(comparison: "Comparison") -> None:
    from conformance.results.changes import KINDS

    for (kind, title), colour in zip(KINDS.items(), ("red", "yellow", "green")):
        if changes := comparison.of_kind(kind):
            say(f"\n{title}:", colour)
            for change in changes[:_SHOWN]:
                result = change.result
                say(f"  {result.backend}: {result.case} ({result.check}): {change.before} -> {result.status}")
            if len(changes) > _SHOWN:
                say(f"  and {len(changes) - _SHOWN:,} more")
    for sentence in comparison.remarks:
        say(sentence)
    say(comparison.verdict, "red" if comparison.exit_status else "green")


@click.command("report")
@click.argument("results", nargs=-1, required=True, type=_PATH)
@click.option("--against", metavar="OLD", type=_PATH, help="Earlier results; shows regressions and fixes.")
@_options.out()
@click.option("--markdown", metavar="FILE", type=_PATH, help="Also write the Markdown summary to this file.")
def command(results: tuple[Path, ...], against: Path | None, out: Path, markdown: Path | None) -> None:
    """Render saved results again, merged into one report.

    RESULTS and OLD are results.json files or the folders of runs. Writes index.html, summary.md and
    results.json, but never over an input. The exit status is the merged run's; with --against it is 1
    for a regression, a new failure or an incomplete run, and 0 otherwise.
    """
    from conformance.files import check_not_input, is_among, write_atomically
    from conformance.report import check_report_files
    from conformance.report.html import render_html
    from conformance.report.load import read_results, results_file
    from conformance.report.markdown import render_markdown
    from conformance.report.terminal import summary
    from conformance.results.changes import Comparison
    from conformance.results.merge import check_revisions, merge

    inputs = [results_file(path) for path in results]
    runs = {str(path): read_results(path) for path in inputs}
    run, comparison = merge(runs), None
    if against:
        old = read_results(against)
        check_revisions(runs | {str(against): old})
        comparison = Comparison.of(old, run, str(against))
    kept = [*inputs, *([results_file(against)] if against else [])]

    page, text = out / "index.html", render_markdown(run, comparison)
    files = {page: render_html(run, comparison), out / "summary.md": text}
    if not is_among(out / "results.json", kept):
        files[out / "results.json"] = run.to_json()
    elif len(runs) > 1 or not is_among(out / "results.json", inputs):
        files[out / "merged.json"] = run.to_json()
    for path in filter(None, (*files, markdown)):
        check_not_input(path, kept)
    check_report_files(out, *(path.name for path in files))
    for path, content in files.items():
        write_atomically(path, content)
    if markdown:
        _write_in_place(markdown, text)

    for line, colour in summary(run):
        say(line, colour)
    if comparison:
        _say_changes(comparison)
    if out / "merged.json" in files:
        say(f"{out / 'results.json'} is an input and stays as it is; these results are in {out / 'merged.json'}")
    say(f"Report: {page}")
    sys.exit((comparison or run).exit_status)


def _write_in_place(path: Path, text: str) -> None:
    """A CI's summary may be a mounted file or a pipe, which cannot be replaced."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None
