"""Expands a case's `matrix` into one case per combination."""

import hashlib
import itertools
import math
import re
from collections.abc import Iterator
from typing import Any

from conformance.cases.document import List, Map, Node
from conformance.errors import suggestion

_VARIABLE = re.compile(r"\$([A-Za-z_]\w*)(\.[A-Za-z_]\w*|)")
MAX_IN_TEXT = 100


def axes(case: Map) -> Map:
    """The case's matrix, checked."""
    matrix: Map = case.typed("matrix", Map, "a mapping from names to lists of values", Map())
    for name, values in matrix.items():
        if not isinstance(values, List) or not values:
            raise matrix.error(f"the matrix needs a list of one or more values for {name!r}", name)
    return matrix


def size(case: Map) -> int:
    return math.prod(len(values) for values in axes(case).values())


def combinations(case: Map) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each combination, after the suffix of its id. That depends on the values alone, not on their order."""
    matrix = axes(case)
    labelled = [[(f"{name}={_label(value)}", value) for value in values] for name, values in matrix.items()]
    for picks in itertools.product(*labelled):
        suffix = f"[{','.join(label for label, _ in picks)}]" if picks else ""
        yield suffix, {name: value for name, (_, value) in zip(matrix, picks)}


def _label(value: Any) -> str:
    if isinstance(value, Map) and "id" in value:
        return _label(value["id"])
    text = _spell(value)
    return text if len(text) <= 48 and "/" not in text else hashlib.sha256(text.encode()).hexdigest()[:8]


def _spell(value: Any) -> str:
    if isinstance(value, dict):
        return "(" + ",".join(f"{key}={_spell(item)}" for key, item in value.items()) + ")"
    if isinstance(value, list):
        is_shape = len(value) > 1 and all(type(item) is int and item >= 0 for item in value)
        return "x".join(map(str, value)) if is_shape else "(" + ",".join(map(_spell, value)) + ")"
    return "null" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def substitute(case: Map, values: dict[str, Any]) -> Map:
    """The case with every `$name` and `$name.key` replaced."""
    used: set[str] = set()

    def look_up(found: re.Match[str], owner: Node, key: Any) -> tuple[Any, str]:
        """The value, and what follows its name without being a key, as in `file: $name.npy`."""
        name, path = found[1], found[2]
        if name not in values:
            raise owner.error(f"the matrix has no {name!r}{suggestion(name, values)}", key)
        used.add(name)
        value, others = values[name], case["matrix"][name]
        if not path or not (isinstance(value, Map) or any(isinstance(other, Map) for other in others)):
            return value, path
        part = path[1:]
        if not (isinstance(value, Map) and part in value):
            if not any(isinstance(other, Map) and part in other for other in others):
                raise owner.error(f"no value of {name!r} has the key {part!r}", key)
            return None, ""
        return value[part], ""

    def in_text(found: re.Match[str], owner: Node, key: Any) -> str:
        value, rest = look_up(found, owner, key)
        if isinstance(value, Node) and value.size > MAX_IN_TEXT:
            raise owner.error(f"${found[1]} has more than {MAX_IN_TEXT} values, too many to put into a text", key)
        return ("" if value is None else str(value) if isinstance(value, list) else _spell(value)) + rest

    def visit(value: Any, owner: Node, key: Any) -> Any:
        if isinstance(value, str):
            if (whole := _VARIABLE.fullmatch(value)) and not (found := look_up(whole, owner, key))[1]:
                return found[0]
            return _VARIABLE.sub(lambda each: in_text(each, owner, key), value)
        if not isinstance(value, Node) or not value.has_variables:
            return value
        copy: Any
        if isinstance(value, Map):
            kept = ("name", "why", "matrix") if value is case else ()
            copy = Map({k: item if k in kept else visit(item, value, k) for k, item in value.items()})
        elif isinstance(value, List):
            copy = List(visit(item, value, i) for i, item in enumerate(value))
        vars(copy).update(vars(value))
        return copy

    result: Map = visit(case, case, None) if values else case
    for name in values.keys() - used:
        raise case["matrix"].error(f"the case never uses ${name}, so its combinations would not differ", name)
    return result
