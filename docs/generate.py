"""Writes docs/layers.md from the rules, and docs/results.schema.json from the records."""

import json
import re
from pathlib import Path

from conformance.cases.rules import SHARED, rules_of
from conformance.layers.lookup import case_types, definition_class
from conformance.report.load import results_schema

PAGE = Path(__file__).with_name("layers.md")


def text(sentence):
    return re.sub(r"([*|<\[_])", r"\\\1", sentence)


def section(title, about, prefix):
    yield f"\n## {title}\n\n{text(about)}\n\n| Rule | Level | Caffe | A port must |\n|---|---|---|---|"
    for rule in rules_of(prefix).values():
        yield f"| [`{rule.id}`]({rule.url}) | {rule.level} | {text(rule.says)} | {text(rule.fix)} |"


def render():
    lines = [
        "# Layer reference\n",
        "Generated from `cases/*/rules.yaml` by `make docs`. Each rule links to its source in Caffe.",
        "A core rule changes results on ordinary inputs.",
        "An edge rule concerns non-finite or degenerate ones, a rejection, or a bug of Caffe's.\n",
        ", ".join(f"[{layer}](#{layer.lower()})" for layer in case_types()),
        *section("Every layer", "These hold wherever they apply.", SHARED),
    ]
    for layer in case_types():
        kind = definition_class(layer)
        about = " ".join(kind.__doc__.partition("\n\n")[0].replace("`", "").split())
        lines += section(layer, f"{about} Only in master." if kind.master_only else about, kind.prefix())
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
    PAGE.with_name("results.schema.json").write_text(json.dumps(results_schema(), indent=1) + "\n", encoding="utf-8")
