from pathlib import Path

import click

from conformance.cli import say


@click.command("draft-failures")
@click.argument("results", type=click.Path(path_type=Path), default="reports/latest/results.json")
@click.option("-o", "--output", metavar="FILE", type=click.Path(path_type=Path), help="A new file to write, not print.")
def command(results: Path, output: Path | None) -> None:
    """Draft the expected failures that cover a run.

    RESULTS is a results.json, by default the latest. Reasons that the run already had are kept.
    """
    from conformance.errors import InputError
    from conformance.files import write_atomically
    from conformance.report.load import read_results
    from conformance.results.draft import draft

    run = read_results(results)
    text = draft(run)
    for name in run.passed_nothing():
        say(f"{name} passed nothing, so no expected failures will make it conform.", "yellow", err=True)
    if output is None:
        click.echo(text, nl=False)
    elif output.is_file():
        raise InputError(f"{output}: the file exists and may hold reasons of yours; name another, or remove it")
    else:
        write_atomically(output, text)
        say(f"Wrote {output}. Put in your own reasons, then pass it with --expected-failures.")
