"""The named behaviours of Caffe, read from the `rules.yaml` files beside the bundled cases."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from conformance.cases.document import read_list
from conformance.layers.fork import Fork, installed_forks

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
    fork: Fork | None = None

    @property
    def url(self) -> str:
        if self.fork:
            return f"https://github.com/{self.fork.repository}/blob/{self.fork.commit}/{self.source}"
        return f"https://github.com/BVLC/caffe/blob/{_COMMITS[self.revision or '1.0']}/{self.source}"


def is_basic(rule_id: str) -> bool:
    """Whether a rule is a layer's plain formula or plain gradient, which all of its checks rest on."""
    return rule_id.endswith((".forward", ".backward"))


@cache
def fork_folders() -> dict[str, tuple[Fork, Path]]:
    """By its prefix, the fork of each installed fork's layer, and the folder with the layer's rules and cases."""
    forks = [(fork, fork.folder) for fork in installed_forks()]
    return {prefix: (fork, folder / prefix) for fork, folder in forks if folder for prefix in fork.layers.values()}


def layer_folder(prefix: str) -> tuple[Fork | None, Path] | None:
    """The same for any layer, if it has a folder. BVLC's layers need no look at the forks."""
    if prefix == SHARED:
        return None, BUNDLED
    if prefix.isidentifier() and (BUNDLED / prefix / RULES_FILE).exists():
        return None, BUNDLED / prefix
    return fork_folders().get(prefix)


@cache
def rules_of(prefix: str) -> dict[str, Rule]:
    """The rules of one layer, by id, in the order of their file."""
    found = layer_folder(prefix)
    if found is None or not (found[1] / RULES_FILE).exists():
        return {}
    fork, folder = found
    rules = {}
    for entry in read_list(folder / RULES_FILE, "rules"):
        required = ("id", "level", "says", "fix", "source")
        entry.check_keys((*required, "check", "revision", "about_size"), required)
        entry.choice("level", ("core", "edge"))
        entry.choice("check", ("backward",))
        if entry["id"] in rules or entry["id"].partition(".")[0] != prefix:
            raise entry.error(f"a rule's id must be unique and start with '{prefix}.'", "id")
        rules[entry["id"]] = Rule(**entry, fork=fork)
    return rules


def find_rule(rule_id: str) -> Rule | None:
    return rules_of(rule_id.partition(".")[0]).get(rule_id)


def bvlc_prefixes() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{RULES_FILE}"))


def all_rules() -> dict[str, Rule]:
    """Those of BVLC Caffe, and then those of the installed forks."""
    prefixes = [SHARED, *bvlc_prefixes(), *fork_folders()]
    return {rule.id: rule for prefix in prefixes for rule in rules_of(prefix).values()}
