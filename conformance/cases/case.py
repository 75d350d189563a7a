"""One case, and how it is read from its mapping."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from conformance.cases.document import Container, List, Map
from conformance.cases.rules import all_rules, find_rule
from conformance.cases.tensors import MAX_VALUES, Recipe, read_shape, read_tensor
from conformance.errors import InputError, Unsupported, suggestion
from conformance.layers.definition import OUTPUTS, PHASES, REVISIONS, Kind
from conformance.layers.fork import Fork, is_file, load_fork, schema_of
from conformance.layers.lookup import kind_in, read_layer
from conformance.layers.tolerance import Tolerance
from conformance.schema import LayerParameter, Message, copy_layer, fork_name, layer_type
from conformance.schema.convert import FieldError, fill, parse_prototxt, to_layer

KEYS = (
    *("name", "layer", "bottoms", "why", "rules", "blobs", "tops", "top_diffs"),
    *("phase", "revision", "fork", "matrix", "tolerance", "expect", "after"),
)
_SHARED_KEYS = ("name", "why", "rules", "revision", "matrix", "tolerance", "expect")
SOLVER_KEYS = ("solver", "diffs", "blobs", "param", *_SHARED_KEYS)
FILLER_KEYS = ("filler", "shape", *_SHARED_KEYS)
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
    after: tuple[Recipe, ...] | None = None  # The bottoms of a call that the backend gets just before this one.
    forward_only: bool = False  # For the layers of a whole model. A case file has no key for it.
    path: Path | None = None
    line: int = 0
    fork: str | None = None  # The fork that defines the layer, in whose schema it is serialized.

    @property
    def kind(self) -> Kind:
        return kind_in(self.fork, self.type)

    def message(self) -> Message:
        """The layer as a new LayerParameter."""
        return to_layer(self.layer, schema_of(self.fork))

    def error(self, cause: str) -> InputError:
        place = f"{self.path}:{self.line}: " if self.path else ""
        return InputError(f"{place}case {self.id!r}: {cause}")


def bare(layer: Message) -> Message:
    """A layer as a case holds it: without its name, its wiring and its weights."""
    copy = copy_layer(layer)
    for name in ("name", "bottom", "top", "include", "exclude", "blobs"):
        copy.ClearField(name)
    return copy


def layer_fields(layer: Message) -> dict[str, Any]:
    """The fields of a `Case` that hold a layer."""
    return {"type": layer_type(layer), "layer": bare(layer).SerializeToString(), "fork": fork_name(layer)}


def check_case_keys(entry: Map) -> None:
    """A case is of a solver, a filler or a layer, and each has its own keys."""
    if "solver" in entry:
        entry.check_keys(SOLVER_KEYS, ("name", "diffs"))
    elif "filler" in entry:
        entry.check_keys(FILLER_KEYS, ("name", "shape"))
    else:
        entry.check_keys((*KEYS, "solver", "filler"), ("name", "layer", "bottoms"))


def _layer_and_bottoms(entry: Map, forks: Sequence[Fork]) -> tuple[Message, tuple[Recipe, ...]]:
    """A solver or a filler becomes the layer that carries it."""
    if "solver" in entry:
        layer = LayerParameter(type="Solver")
        _read_message(entry, "solver", layer.solver_param)
        with _located(entry, "param"):
            fill(layer, {"param": entry.get("param")})
        if not (diffs := _tensors(entry, "diffs")):
            raise entry.error("diffs must list those of at least one blob", "diffs")
        return layer, diffs
    if "filler" in entry:
        layer = LayerParameter(type="Filler")
        _read_message(entry, "filler", layer.filler_param)
        return layer, (Recipe(read_shape(entry), "fill", 0.0),)
    bottoms = _tensors(entry, "bottoms") or ()
    with _located(entry, "layer"):
        return _layer(entry, [*_own_fork(entry), *forks], len(bottoms)), bottoms


def _read_message(entry: Map, key: str, message: Message) -> None:
    source = entry.typed(key, Map | str, "a mapping or a prototxt string", "")
    message.SetInParent()
    with _located(entry, key):
        if isinstance(source, str):
            parse_prototxt(source, message)
        else:
            fill(message, source)


@contextmanager
def _located(entry: Map, key: str) -> Iterator[None]:
    """Turn a fault in the message under `key` into an error that names its line."""
    try:
        yield
    except FieldError as error:
        if isinstance(error.owner, Container):
            raise error.owner.error(str(error), error.key) from None
        source = entry.get(key) or ""
        if not isinstance(source, str) or key == "param":
            raise entry.error(str(error), key) from None
        within = f", line {error.line}" if "\n" in source.strip() else ""
        raise entry.error(f"in the {key}'s prototxt{within}: {error}", key) from None


def read_case(entry: Map, case_id: str, forks: Sequence[Fork] = ()) -> Case:
    """The case in a mapping whose matrix has been substituted. Its own `fork` goes before `forks`."""
    layer, bottoms = _layer_and_bottoms(entry, forks)
    top_count = entry.typed("tops", int, "the number of tops", len(bottoms if "solver" in entry else layer.top) or 1)
    if not 0 <= top_count <= MAX_TOPS:
        raise entry.error(f"tops must lie between 0 and {MAX_TOPS:,}", "tops")
    if layer.blobs:
        raise entry.error("give the weights under the case's `blobs`, not inside the layer", "layer")
    expected = _expected_outputs(entry)
    return Case(
        id=case_id,
        **layer_fields(layer),
        bottoms=bottoms,
        blobs=_tensors(entry, "blobs"),
        top_count=top_count,
        top_diffs=_tensors(entry, "top_diffs"),
        phase=entry.choice("phase", PHASES, "TEST"),
        revision="1.0" if entry.get("revision") == "1" else entry.choice("revision", REVISIONS),
        why=entry.typed("why", str, "text", "").strip(),
        rules=_rules(entry),
        tolerance=_tolerance(entry),
        expects_rejection=entry.get("expect") == "rejected",
        expect=expected,
        after=_tensors(entry, "after"),
        path=entry.path,
        line=entry.line,
    )


def _expected_outputs(entry: Map) -> dict[str, tuple[Recipe | None, ...]]:
    """The tensors under `expect`, by output. There are none if the key is absent or says `rejected`."""
    expect = entry.get("expect")
    if expect is None or expect == "rejected":
        return {}
    if not isinstance(expect, Map):
        hint = suggestion(expect, ["rejected"]) if isinstance(expect, str) else ""
        raise entry.error(f"expect must be `rejected` or a mapping with any of {', '.join(OUTPUTS)}{hint}", "expect")
    expect.check_keys(OUTPUTS)
    expected = {}
    for output in expect:
        recipes = _tensors(expect, output, nullable=True)
        if recipes:
            expected[output] = recipes
    return expected


def _own_fork(entry: Map) -> list[Fork]:
    name = entry.typed("fork", str, "the name of a fork")
    if name is None:
        return []
    if is_file(name):
        raise entry.error(f"a case file cannot have code run; leave this key out, and give --fork {name}", "fork")
    try:
        return [load_fork(name)]
    except InputError as error:
        raise entry.error(str(error), "fork") from None


def _layer(entry: Map, forks: Sequence[Fork], bottom_count: int) -> Message:
    source = entry.typed("layer", Map | str, "a mapping or a prototxt string", "")
    try:
        return read_layer(source, forks, bottom_count)
    except Unsupported as error:
        if isinstance(source, Map):
            raise source.error(str(error), "type") from None
        raise entry.error(str(error), "layer") from None


def _tensors(entry: Map, key: str, nullable: bool = False) -> Any:
    """The recipes listed under `key`, or None if it is absent. With `nullable`, an item may be null."""
    items = entry.typed(key, List, "a list with one entry per tensor")
    if items is None:
        return None
    recipes = tuple(None if nullable and items[i] is None else read_tensor(items, i) for i in range(len(items)))
    if sum(math.prod(recipe.shape) for recipe in recipes if recipe) > MAX_VALUES:
        raise entry.error(f"the {key} together exceed the limit of {MAX_VALUES:,} values", key)
    return recipes


def _rules(entry: Map) -> tuple[str, ...]:
    cited = entry.typed("rules", List | str, "a list of rule ids", ())
    rules = (cited,) if isinstance(cited, str) else tuple(cited)
    for rule in rules:
        if not isinstance(rule, str):
            raise entry.error("rules must be a list of rule ids", "rules")
        if find_rule(rule) is None:
            raise entry.error(f"unknown rule {rule!r}{suggestion(rule, all_rules())}", "rules")
    return rules


def _tolerance(entry: Map) -> Tolerance | None:
    given = entry.typed("tolerance", Map | int | float, "a relative error, or a mapping with rtol and atol")
    if given is None:
        return None
    if isinstance(given, Map):
        given.check_keys(["rtol", "atol"])
        bounds = [given.typed(key, int | float, "a number", 0.0) for key in ("rtol", "atol")]
    else:
        bounds = [given, 0.0]
    if not all(0 <= bound < math.inf for bound in bounds):
        raise entry.error("a tolerance must be finite and not negative", "tolerance")
    return Tolerance(*map(float, bounds))
