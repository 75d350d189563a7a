import sys
from contextlib import closing
from pathlib import Path

import click

from conformance.cli import _options, say


@click.command("record")
@_options.cases
@_options.layers
@_options.revision
def command(cases: tuple[Path, ...], layers: tuple[str, ...], revision: str | None) -> None:
    """Store the real Caffe's answers beside the case files.

    Files are recorded whole. Exits 1 if Caffe contradicts a case or the golden.
    """
    from conformance.backends.registry import load_backend
    from conformance.cases.load import select
    from conformance.running.record import record

    selection, disagreed = select(cases, layers, revision=revision), False
    with closing(load_backend("caffe")) as caffe:
        for path in dict.fromkeys(case.path for case in selection.cases if case.path):
            outcome = record(path, caffe, selection.revision)
            say(f"{path}: {outcome.count} recorded")
            for note in outcome.notes:
                say(f"  {note}", "yellow")
            for disagreement in outcome.disagreements:
                say(f"  {disagreement}", "red")
                disagreed = True
    sys.exit(int(disagreed))
