import math
import random
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import click

from conformance.cli import _options, say
from conformance.errors import InputError, plural


def _revisions(layers: tuple[str, ...], revision: str | None) -> dict[str, str]:
    """The layers to fuzz, each with the revision to fuzz it under."""
    from conformance.cases.load import layer_prefixes
    from conformance.layers.lookup import definition_class, layer_types

    layer_prefixes(layers)
    revisions = {}
    for layer in layers or layer_types():
        if not definition_class(layer).master_only or revision == "master":
            revisions[layer] = revision or "1.0"
        elif layers and revision:
            raise InputError(f"{layer} exists only in the revision master")
        elif layers:
            revisions[layer] = "master"
    return revisions


@click.command("fuzz")
@click.option(
    "-b", "--backend", "backends", metavar="BACKEND", multiple=True, required=True, help=_options.BACKEND_HELP
)
@_options.layers
@_options.revision
@click.option(
    "--seconds", type=click.FloatRange(0, min_open=True), help="The time budget.  [default: 60 without --cases]"
)
@click.option("--cases", "limit", type=click.IntRange(1), help="Stop after this many distinct cases.")
@click.option("--seed", type=click.IntRange(0), help="Draws the same cases again.  [default: a new one]")
@_options.out("reports/latest/fuzz")
@_options.jobs
@_options.timeout(10)
@_options.expected_failures
def command(
    backends: tuple[str, ...],
    layers: tuple[str, ...],
    revision: str | None,
    seconds: float | None,
    limit: int | None,
    seed: int | None,
    out: Path,
    jobs: int | None,
    timeout: float,
    expected_failures: tuple[Path, ...],
) -> None:
    """Search for cases on which a backend differs from the golden.

    Each distinct failure is shrunk and saved as a case file. Exits 1 if there is one.
    """
    from conformance.backends.registry import check_name
    from conformance.cases.write import write_cases
    from conformance.fuzz.search import Search
    from conformance.results.expected_failures import Matcher, read_expected_failures
    from conformance.running.builder import rerun_command
    from conformance.running.pool import Pool, cores

    for spec in backends:
        check_name(spec)
    revisions, expected = _revisions(layers, revision), Matcher(read_expected_failures(expected_failures))
    seed = random.randrange(10**6) if seed is None else seed
    budget = seconds or (math.inf if limit else 60)
    with ExitStack() as stack:
        pools = [stack.enter_context(closing(Pool(spec, jobs or cores(), timeout))) for spec in dict.fromkeys(backends)]
        specs = {pool.info.name: pool.spec for pool in pools}
        say(f"Fuzzing {', '.join(specs)} on {', '.join(layers) or f'{len(revisions)} layers'} with --seed {seed}")
        search, began = Search(pools, expected, budget, limit), time.monotonic()
        found = search.findings.found
        bar = stack.enter_context(_options.progress_bar())

        def progress(layer: str) -> None:
            if bar:
                done, total = (search.drawn, limit) if limit else (time.monotonic() - began, budget)
                bar(f"{search.drawn:,} cases, {len(found)} found, {layer:<24}", int(done), math.ceil(total))

        interrupted = False
        try:
            for finding in search.run(revisions, seed, progress):
                result, path = finding.result, out / f"{finding.case.id}.yaml"
                write_cases(path, [finding.case])
                rerun = rerun_command(replace(finding.case, path=path), specs[result.backend], revisions[result.layer])
                say(f"\n{result.status.upper()} {result.backend}, {result.layer} ({result.check}): {path}", "red")
                say(f"  {result.message}\n  rules in play: {', '.join(finding.case.rules) or '-'}\n  rerun: {rerun}")
        except KeyboardInterrupt:
            interrupted = True

    say(f"\n{search.drawn:,} cases in {time.monotonic() - began:.0f} s")
    for name, counts in search.counts.items():
        say(f"{name}: {', '.join(f'{count:,} {outcome}' for outcome, count in counts.most_common()) or 'no case ran'}")
    idle = [name for name, counts in search.counts.items() if not counts["passed"]]
    if found:
        say(f"Found {plural(len(found), 'distinct failure')}.", "red")
    else:
        say(f"{', '.join(idle)} passed nothing." if idle else "Found no difference.", "red" if idle else "green")
    sys.exit(130 if interrupted else int(bool(found or idle)))
