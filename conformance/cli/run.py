import re
import sys
from pathlib import Path

import click

from conformance.cli import _options


def _shard(ctx: click.Context, param: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("write I/N with I from 1 to N, such as 2/4")
    return int(found[1]), int(found[2])


@click.command("run")
@_options.cases
@click.option("-b", "--backend", "backends", metavar="BACKEND", multiple=True, help=_options.BACKEND_HELP)
@_options.layers
@_options.text
@_options.revision
@_options.forks
@_options.profile
@_options.runtime
@_options.out()
@_options.jobs
@_options.timeout()
@_options.expected_failures
@click.option("--shard", metavar="I/N", callback=_shard, help="Run the I-th of N equal parts.")
def command(
    cases: tuple[Path, ...],
    backends: tuple[str, ...],
    layers: tuple[str, ...],
    text: str,
    revision: str | None,
    forks: tuple[str, ...],
    profile: str,
    runtime: str | None,
    out: Path,
    jobs: int | None,
    timeout: float,
    expected_failures: tuple[Path, ...],
    shard: tuple[int, int] | None,
) -> None:
    """Run cases on backends and write the report.

    CASES are YAML files or folders; the default is the bundled cases. Without -b, whichever of numpy,
    torch, torch-cuda and onnx can run here; with --runtime, onnx alone.
    """
    from conformance.report import check_report_files
    from conformance.running.runner import run

    check_report_files(out)
    with _options.progress_bar() as progress:
        outcome = run(
            backends,
            cases,
            layers=layers,
            filter=text,
            revision=revision,
            forks=forks,
            profile=profile,
            runtime=runtime,
            expected_failures=expected_failures,
            shard=shard,
            isolate=True,
            jobs=jobs,
            timeout=timeout,
            progress=progress,
        )
    _options.publish(outcome, out)
    sys.exit(outcome.exit_status if outcome.complete else 130)
