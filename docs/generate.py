"""Writes docs/layers.md from the rules, and docs/results.schema.json from the records."""

import json
import re
from pathlib import Path

from conformance.cases.rules import SHARED, rules_of
from conformance.layers.fork import installed_forks
from conformance.layers.lookup import case_types, definition_class
from conformance.report.load import results_schema

PAGE = Path(__file__).with_name("layers.md")


def text(sentence):
    return re.sub(r"([*|<\[_])", r"\\\1", sentence)


def section(title, description, prefix):
    yield f"\n## {title}\n\n{text(description)}\n\n| Rule | Level | Caffe | A port must |\n|---|---|---|---|"
    for rule in rules_of(prefix).values():
        yield f"| [`{rule.id}`]({rule.url}) | {rule.level} | {text(rule.says)} | {text(rule.fix)} |"


def about(kind):
    return " ".join(kind.__doc__.partition("\n\n")[0].replace("`", "").split())


def fork_layers():
    """The definition of each layer of each installed fork, by its title on the page."""
    return {
        f"{layer.rpartition('.')[2]} in {fork.name}": fork.definition_class(layer)
        for fork in installed_forks()
        for layer in fork.layers
    }


def links(titles):
    return ", ".join(f"[{title}](#{title.lower().replace(' ', '-')})" for title in titles)


def render():
    lines = [
        "# Layer reference\n",
        "Generated from the `rules.yaml` files by `make docs`. Each rule links to its source in Caffe or the fork.",
        "A core rule changes results on ordinary inputs.",
        "An edge rule concerns non-finite or degenerate ones, a rejection, or a bug of Caffe's.\n",
        links(case_types()),
        f"\nFrom [forks](forks.md): {links(fork_layers())}",
        *section("Every layer", "These hold wherever they apply.", SHARED),
    ]
    for layer in case_types():
        kind = definition_class(layer)
        lines += section(layer, about(kind) + (" Only in master." if kind.master_only else ""), kind.prefix())
    for title, kind in fork_layers().items():
        lines += section(title, f"{about(kind)} It is {kind.fork.describe()}.", kind.prefix())
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
    PAGE.with_name("results.schema.json").write_text(json.dumps(results_schema(), indent=1) + "\n", encoding="utf-8")
