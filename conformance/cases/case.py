"""One case, and how it is read from its mapping."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from conformance.cases.document import List, Map, Node
from conformance.cases.rules import all_rules, find_rule
from conformance.cases.tensors import MAX_VALUES, Recipe, read_tensor
from conformance.errors import InputError, Unsupported, suggestion
from conformance.layers.definition import OUTPUTS, PHASES, REVISIONS
from conformance.layers.lookup import definition_class
from conformance.layers.tolerance import Tolerance
from conformance.schema import LayerParameter, Message
from conformance.schema.convert import FieldError, to_layer

KEYS = (
    *("name", "layer", "bottoms", "why", "rules", "blobs", "tops", "top_diffs"),
    *("phase", "revision", "matrix", "tolerance", "expect"),
)
MAX_TOPS = 100_000


@dataclass(frozen=True)
class Case:
    """A case as written: it holds recipes, and no generated values."""

    id: str
    type: str
    layer: bytes  # The `bare` LayerParameter, serialized.
    bottoms: tuple[Recipe, ...]
    blobs: tuple[Recipe, ...] | None = None
    top_count: int = 1
    top_diffs: tuple[Recipe, ...] | None = None
    phase: str = "TEST"
    revision: str | None = None
    why: str = ""
    rules: tuple[str, ...] = ()
    tolerance: Tolerance | None = None
    expects_rejection: bool = False
    expect: Mapping[str, tuple[Recipe | None, ...]] = field(default_factory=dict)
    forward_only: bool = False  # For the layers of a whole model. A case file has no key for it.
    path: Path | None = None
    line: int = 0

    def error(self, cause: str) -> InputError:
        return InputError(f"{f'{self.path}:{self.line}: ' if self.path else ''}case {self.id!r}: {cause}")


def bare(layer: Message) -> Message:
    """A layer as a case holds it: without its name, its wiring and its weights."""
    copy = LayerParameter()
    copy.CopyFrom(layer)
    for name in ("name", "bottom", "top", "include", "exclude", "blobs"):
        copy.ClearField(name)
    return copy


def read_case(node: Map, case_id: str) -> Case:
    """The case in a mapping whose matrix has been substituted."""
    layer = _layer(node)
    top_count = node.typed("tops", int, "the number of tops", len(layer.top) or 1)
    if not 0 <= top_count <= MAX_TOPS:
        raise node.error(f"tops must lie between 0 and {MAX_TOPS:,}", "tops")
    if layer.blobs:
        raise node.error("give the weights under the case's `blobs`, not inside the layer", "layer")
    expect = node.get("expect")
    if not (expect is None or expect == "rejected" or isinstance(expect, Map)):
        hint = suggestion(expect, ["rejected"]) if isinstance(expect, str) else ""
        raise node.error(f"expect must be `rejected` or a mapping with any of {', '.join(OUTPUTS)}{hint}", "expect")
    expected = {}
    if isinstance(expect, Map):
        expect.check_keys(OUTPUTS)
        expected = {key: found for key in expect if (found := _tensors(expect, key, nullable=True))}
    return Case(
        id=case_id,
        type=layer.type,
        layer=bare(layer).SerializeToString(),
        bottoms=_tensors(node, "bottoms") or (),
        blobs=_tensors(node, "blobs"),
        top_count=top_count,
        top_diffs=_tensors(node, "top_diffs"),
        phase=node.choice("phase", PHASES, "TEST"),
        revision="1.0" if node.get("revision") == "1" else node.choice("revision", REVISIONS),
        why=node.typed("why", str, "text", "").strip(),
        rules=_rules(node),
        tolerance=_tolerance(node),
        expects_rejection=expect == "rejected",
        expect=expected,
        path=node.path,
        line=node.line,
    )


def _layer(node: Map) -> Message:
    source = node.typed("layer", Map | str, "a mapping or a prototxt string", "")
    try:
        layer = to_layer(source)
        if not layer.type:
            raise node.error("the layer has no type", "layer")
        definition_class(layer.type)
    except FieldError as error:
        if isinstance(error.owner, Node):
            raise error.owner.error(str(error), error.key) from None
        within = f", line {error.line}" if "\n" in source.strip() else ""
        raise node.error(f"in the layer's prototxt{within}: {error}", "layer") from None
    except Unsupported as error:
        raise (
            source.error(str(error), "type") if isinstance(source, Map) else node.error(str(error), "layer")
        ) from None
    return layer


def _tensors(node: Map, key: str, nullable: bool = False) -> Any:
    entries = node.typed(key, List, "a list with one entry per tensor")
    if entries is None:
        return None
    recipes = tuple(None if nullable and entries[i] is None else read_tensor(entries, i) for i in range(len(entries)))
    if sum(math.prod(recipe.shape) for recipe in recipes if recipe) > MAX_VALUES:
        raise node.error(f"the {key} together exceed the limit of {MAX_VALUES:,} values", key)
    return recipes


def _rules(node: Map) -> tuple[str, ...]:
    cited = node.typed("rules", List | str, "a list of rule ids", ())
    rules = (cited,) if isinstance(cited, str) else tuple(cited)
    for rule in rules:
        if not isinstance(rule, str):
            raise node.error("rules must be a list of rule ids", "rules")
        if find_rule(rule) is None:
            raise node.error(f"unknown rule {rule!r}{suggestion(rule, all_rules())}", "rules")
    return rules


def _tolerance(node: Map) -> Tolerance | None:
    given = node.typed("tolerance", Map | int | float, "a relative error, or a mapping with rtol and atol")
    if given is None:
        return None
    if isinstance(given, Map):
        given.check_keys(["rtol", "atol"])
        bounds = [given.typed(key, int | float, "a number", 0.0) for key in ("rtol", "atol")]
    else:
        bounds = [given, 0.0]
    if not all(0 <= bound < math.inf for bound in bounds):
        raise node.error("a tolerance must be finite and not negative", "tolerance")
    return Tolerance(*map(float, bounds))
