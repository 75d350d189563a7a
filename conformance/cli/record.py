import sys
from contextlib import closing
from pathlib import Path

import click

from conformance.cli import _options, say
from conformance.errors import InputError


@click.command("record")
@_options.cases
@_options.layers
@_options.revision
@_options.forks
@click.option(
    "-b",
    "--backend",
    metavar="BACKEND",
    default="caffe",
    help="The Caffe to ask, such as a fork's build.  [default: caffe]",
)
def command(
    cases: tuple[Path, ...], layers: tuple[str, ...], revision: str | None, forks: tuple[str, ...], backend: str
) -> None:
    """Store the real Caffe's answers beside the case files.

    Files are recorded whole. Exits 1 if Caffe contradicts a case or the golden.
    """
    from conformance.backends.registry import load_backend
    from conformance.cases.load import select
    from conformance.layers.fork import load_forks
    from conformance.running.record import record

    selection, disagreed = select(cases, layers, revision=revision, forks=forks), False
    # A fork's build says nothing about BVLC's layers, so their bundled recordings are left alone.
    wanted = [case for case in selection.cases if cases or case.fork or (backend == "caffe" and not forks)]
    if not wanted:
        raise InputError("BVLC's bundled cases are recorded only from -b caffe, and without --fork")
    with closing(load_backend(backend)) as caffe:
        for path in dict.fromkeys(case.path for case in wanted if case.path):
            outcome = record(path, caffe, selection.revision, load_forks(forks))
            say(f"{path}: {outcome.count} recorded")
            for note in outcome.notes:
                say(f"  {note}", "yellow")
            for disagreement in outcome.disagreements:
                say(f"  {disagreement}", "red")
                disagreed = True
    sys.exit(int(disagreed))
