from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import click

from conformance.cli import _options, say


def _availability(specs: Mapping[str, str]) -> Iterator[list[str]]:
    """For each name, a row that describes the backend which it stands for, or says why that cannot run."""
    from conformance.errors import Unavailable
    from conformance.running.pool import Pool

    for name, spec in specs.items():
        try:
            pool = Pool(spec, 1, 60)
        except Unavailable as reason:
            yield [name, f"cannot run: {str(reason).splitlines()[0]}"]
        else:
            pool.close()
            yield [name, pool.info.describe()]


@click.command("list")
@click.argument("what", type=click.Choice(["backends", "runtimes", "forks", "layers", "rules", "cases"]))
@_options.cases
@_options.layers
@_options.text
@_options.revision
@_options.forks
def command(
    what: str, cases: tuple[Path, ...], layers: tuple[str, ...], text: str, revision: str | None, forks: tuple[str, ...]
) -> None:
    """List backends, runtimes, forks, layers, rules or cases."""
    from conformance.backends.registry import registered, runtime_names
    from conformance.cases.load import select, selected_kinds
    from conformance.cases.rules import SHARED, rules_of
    from conformance.layers.fork import installed_forks, load_forks
    from conformance.report.terminal import table

    if what == "backends":
        rows = list(_availability({name: name for name in sorted(registered())}))
    elif what == "runtimes":
        rows = list(_availability({name: f"onnx@{name}" for name in runtime_names()}))
    elif what == "forks":
        rows = [[fork.name, fork.repository, fork.commit[:7], ", ".join(fork.layers)] for fork in installed_forks()]
    elif what == "cases":
        rows = [[case.id] for case in select(cases, layers, text, revision, forks).cases]
    elif what == "rules":
        prefixes = [kind.prefix() for kind in selected_kinds(layers, load_forks(forks))]
        rules = [rule for prefix in (prefixes if layers else [SHARED, *prefixes]) for rule in rules_of(prefix).values()]
        rows = [[rule.id, rule.level, rule.says] for rule in rules if text in rule.id]
    else:
        counts = Counter(case.kind for case in select(cases, layers, text, revision, forks).cases)
        rows = []
        for kind in selected_kinds(layers, load_forks(forks)):
            remark = f"fork {kind.fork.name}" if kind.fork else "master only" if kind.master_only else ""
            rows.append([kind.type_name(), f"{counts[kind]} cases", f"{len(rules_of(kind.prefix()))} rules", remark])
    say("\n".join(table(rows)))
