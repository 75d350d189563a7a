"""The named behaviours of Caffe, read from the `rules.yaml` files beside the bundled cases."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from conformance.cases.document import read_list

_PACKAGE = Path(__file__).parents[1]
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent / "cases"
RULES_FILE = "rules.yaml"
SHARED = "layer"  # The prefix of the rules that hold for every layer.
_COMMITS = {"1.0": "1.0", "master": "9b89154"}


@dataclass(frozen=True)
class Rule:
    id: str
    level: str  # core or edge
    says: str
    fix: str
    source: str  # A path in Caffe's repository.
    check: str | None = None  # Set for a rule that only `backward` checks can show.
    revision: str | None = None  # Set for a rule whose source is only in master.
    about_size: bool = False  # It says only that the layer works at large sizes too.

    @property
    def url(self) -> str:
        return f"https://github.com/BVLC/caffe/blob/{_COMMITS[self.revision or '1.0']}/{self.source}"


def is_basic(rule_id: str) -> bool:
    """Whether a rule is a layer's plain formula or plain gradient, which all of its checks rest on."""
    return rule_id.endswith((".forward", ".backward"))


@cache
def rules_of(prefix: str) -> dict[str, Rule]:
    """The rules of one layer, by id, in the order of their file."""
    path = (BUNDLED if prefix == SHARED else BUNDLED / prefix) / RULES_FILE
    if not prefix.isidentifier() or not path.exists():
        return {}
    rules = {}
    for entry in read_list(path, "rules"):
        required = ("id", "level", "says", "fix", "source")
        entry.check_keys((*required, "check", "revision", "about_size"), required)
        entry.choice("level", ("core", "edge"))
        entry.choice("check", ("backward",))
        if entry["id"] in rules or entry["id"].partition(".")[0] != prefix:
            raise entry.error(f"a rule's id must be unique and start with '{prefix}.'", "id")
        rules[entry["id"]] = Rule(**entry)
    return rules


def find_rule(rule_id: str) -> Rule | None:
    return rules_of(rule_id.partition(".")[0]).get(rule_id)


def all_rules() -> dict[str, Rule]:
    prefixes = [SHARED, *sorted(path.parent.name for path in BUNDLED.glob(f"*/{RULES_FILE}"))]
    return {rule.id: rule for prefix in prefixes for rule in rules_of(prefix).values()}
