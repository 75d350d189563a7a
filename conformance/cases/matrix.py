"""Expands a case's `matrix` into one case per combination."""

import hashlib
import itertools
import math
import re
from collections.abc import Iterator
from typing import Any

from conformance.cases.document import Container, List, Map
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
    """Yield each combination's id suffix, such as `[axis=1,shape=2x3]`, and its values by name.

    The suffix is made from the values and not from their positions, so adding a value changes no other id.
    """
    matrix = axes(case)
    labelled = [[(f"{name}={_label(value)}", value) for value in values] for name, values in matrix.items()]
    for picks in itertools.product(*labelled):
        suffix = f"[{','.join(label for label, _ in picks)}]" if picks else ""
        yield suffix, {name: value for name, (_, value) in zip(matrix, picks)}


def _label(value: Any) -> str:
    """How a value appears in an id: as its own `id`, spelled out, or as a hash if that is long or has a slash."""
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
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    return str(value)


def substitute(case: Map, values: dict[str, Any]) -> Map:
    """The case with every `$name` and `$name.key` replaced by the values of one combination."""
    if not values:
        return case
    substitution = _Substitution(case, values)
    result: Map = substitution.apply(case, case, None)
    for name in values:
        if name not in substitution.used:
            raise case["matrix"].error(f"the case never uses ${name}, so its combinations would not differ", name)
    return result


class _Substitution:
    """Replaces the variables in one case. Each method takes the `owner` and `key` of a value to name its line."""

    def __init__(self, case: Map, values: dict[str, Any]) -> None:
        self.case, self.values = case, values
        self.used: set[str] = set()

    def apply(self, value: Any, owner: Container, key: Any) -> Any:
        """A copy of a value with its variables replaced. The parts that have none are shared, not copied."""
        if isinstance(value, str):
            return self._apply_to_text(value, owner, key)
        if not isinstance(value, Container) or not value.has_variables:
            return value
        copy: Map | List
        if isinstance(value, Map):
            untouched = ("name", "why", "matrix") if value is self.case else ()
            copy = Map(value)
            for name, item in value.items():
                if name not in untouched:
                    copy[name] = self.apply(item, value, name)
        elif isinstance(value, List):
            copy = List(self.apply(item, value, index) for index, item in enumerate(value))
        vars(copy).update(vars(value))  # Its file and lines.
        return copy

    def _apply_to_text(self, text: str, owner: Container, key: Any) -> Any:
        """A variable that stands alone becomes its value, of any type. Within a longer text it is spelled out."""
        alone = _VARIABLE.fullmatch(text)
        if alone:
            value, suffix = self._look_up(alone, owner, key)
            if not suffix:
                return value
        return _VARIABLE.sub(lambda variable: self._as_text(variable, owner, key), text)

    def _as_text(self, variable: re.Match[str], owner: Container, key: Any) -> str:
        value, suffix = self._look_up(variable, owner, key)
        if isinstance(value, Container) and value.size > MAX_IN_TEXT:
            raise owner.error(f"${variable[1]} has more than {MAX_IN_TEXT} values, too many to put into a text", key)
        if value is None:
            return suffix
        if isinstance(value, list):  # As `[2, 3]`, which a prototxt can hold.
            return str(value) + suffix
        return _spell(value) + suffix

    def _look_up(self, variable: re.Match[str], owner: Container, key: Any) -> tuple[Any, str]:
        """A variable's value, and any suffix that follows its name without being a key, as in `file: $name.npy`."""
        name, suffix = variable[1], variable[2]
        if name not in self.values:
            raise owner.error(f"the matrix has no {name!r}{suggestion(name, self.values)}", key)
        self.used.add(name)
        value = self.values[name]
        if not suffix:
            return value, ""
        part = suffix.removeprefix(".")
        if isinstance(value, Map) and part in value:
            return value[part], ""
        mappings = [other for other in self.case["matrix"][name] if isinstance(other, Map)]
        if not mappings:
            return value, suffix
        if not any(part in other for other in mappings):
            raise owner.error(f"no value of {name!r} has the key {part!r}", key)
        return None, ""  # Only other values of the variable have the key.
