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
@click.argument("what", type=click.Choice(["backends", "runtimes", "layers", "rules", "cases"]))
@_options.cases
@_options.layers
@_options.text
@_options.revision
def command(what: str, cases: tuple[Path, ...], layers: tuple[str, ...], text: str, revision: str | None) -> None:
    """List backends, runtimes, layers, rules or cases."""
    from conformance.backends.registry import registered, runtime_names
    from conformance.cases.load import layer_prefixes, select
    from conformance.cases.rules import all_rules
    from conformance.layers.lookup import definition_class, layer_types
    from conformance.report.terminal import table

    if what == "backends":
        rows = list(_availability({name: name for name in sorted(registered())}))
    elif what == "runtimes":
        rows = list(_availability({name: f"onnx@{name}" for name in runtime_names()}))
    elif what == "cases":
        rows = [[case.id] for case in select(cases, layers, text, revision).cases]
    elif what == "rules":
        prefixes = tuple(f"{prefix}." for prefix in layer_prefixes(layers)) or ("",)
        rules = [rule for rule in all_rules().values() if rule.id.startswith(prefixes) and text in rule.id]
        rows = [[rule.id, rule.level, rule.says] for rule in rules]
    else:
        counts = Counter(case.type for case in select(cases, layers, text, revision).cases)
        per_prefix = Counter(rule.partition(".")[0] for rule in all_rules())
        rows = [
            [
                name,
                f"{counts[name]} cases",
                f"{per_prefix[kind.prefix()]} rules",
                "master only" if kind.master_only else "",
            ]
            for name in layers or layer_types()
            for kind in [definition_class(name)]
        ]
    say("\n".join(table(rows)))
