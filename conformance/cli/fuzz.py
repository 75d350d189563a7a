import math
import random
import sys
import textwrap
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from conformance.cli import _options, say
from conformance.errors import InputError, plural

if TYPE_CHECKING:
    from conformance.layers.definition import Kind


def _revisions(layers: tuple[str, ...], revision: str | None, forks: tuple[str, ...]) -> "dict[Kind, str]":
    """The layers to fuzz, each with the revision to fuzz it under."""
    from conformance.cases.load import selected_kinds
    from conformance.fuzz.examples import fuzzer_of
    from conformance.layers.fork import load_forks

    revisions = {}
    for kind in selected_kinds(layers, load_forks(forks)):
        if kind.fork and fuzzer_of(kind) is None:
            if layers:
                raise InputError(f"{kind.type_name()} has no fuzzer")
        elif not kind.master_only or revision == "master":
            revisions[kind] = revision or "1.0"
        elif layers and revision:
            raise InputError(f"{kind.type_name()} exists only in the revision master")
        elif layers:
            revisions[kind] = "master"
    return revisions


@click.command("fuzz")
@click.option(
    "-b", "--backend", "backends", metavar="BACKEND", multiple=True, required=True, help=_options.BACKEND_HELP
)
@_options.layers
@_options.revision
@_options.forks
@_options.profile
@_options.runtime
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
    forks: tuple[str, ...],
    profile: str,
    runtime: str | None,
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
    from conformance.fuzz.search import Search
    from conformance.report.terminal import what_was_found
    from conformance.results.expected_failures import Excuses, read_expected_failures
    from conformance.running.builder import rerun_command
    from conformance.running.pool import Pool, cores
    from conformance.running.runner import read_profile
    from conformance.running.runtime import with_runtime

    for spec in backends:
        check_name(spec)
    backends = tuple(with_runtime(backends, runtime, isolate=True, timeout=timeout))
    revisions, expected = _revisions(layers, revision, forks), Excuses(read_expected_failures(expected_failures))
    seed = random.randrange(10**6) if seed is None else seed
    budget = seconds or (math.inf if limit else 60)
    with ExitStack() as stack:
        pools = [stack.enter_context(closing(Pool(spec, jobs or cores(), timeout))) for spec in dict.fromkeys(backends)]
        specs = {pool.info.name: pool.spec for pool in pools}
        if len(specs) < len(pools):
            raise InputError("two of the backends have the same name, so their results would be mixed; rename one")
        say(f"Fuzzing {', '.join(specs)} on {', '.join(layers) or f'{len(revisions)} layers'} with --seed {seed}")
        search, began = Search(pools, read_profile(profile), expected, budget, limit), time.monotonic()
        found = search.findings.found
        bar = stack.enter_context(_options.progress_bar())

        def progress(layer: str) -> None:
            if bar:
                done, total = (search.drawn, limit) if limit else (time.monotonic() - began, budget)
                bar(f"{search.drawn:,} cases, {len(found)} found, {layer:<24}", int(done), math.ceil(total))

        interrupted = False
        try:
            for finding in search.run(revisions, seed, progress):
                result, saved = finding.result, finding.save(out)
                path = saved.path
                rerun = rerun_command(saved, specs[result.backend], revisions[saved.kind], search.profile)
                say(f"\n{result.status.upper()} {result.backend}, {result.layer} ({result.check}): {path}", "red")
                say(textwrap.indent("\n".join([str(result.message), *what_was_found(result), f"rerun: {rerun}"]), "  "))
        except KeyboardInterrupt:
            interrupted = True

    say(f"\n{search.drawn:,} cases in {time.monotonic() - began:.0f} s")
    gaps = []
    for name, counts in search.counts.items():
        say(f"{name}: {', '.join(f'{count:,} {outcome}' for outcome, count in counts.most_common()) or 'no case ran'}")
        for sentence in search.verdict(name):
            say(f"  {sentence}")
        if not counts["passed"]:
            gaps.append(f"{name} passed nothing.")
        elif idle := [layer for layer in layers if layer not in search.passed_layers(name)]:
            gaps.append(f"{name} passed no case of {', '.join(idle)}.")
    if found:
        say(f"Found {plural(len(found), 'distinct failure')}.", "red")
    elif gaps:
        say(" ".join(gaps), "red")
    else:
        say(f"Found no difference under the profile {profile}.", "green")
    sys.exit(130 if interrupted else int(bool(found or gaps)))
