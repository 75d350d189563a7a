"""Drives Hypothesis: a seeded sequence of defined cases for one layer, and the shrinking of one that fails."""

import hashlib
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import hypothesis
import numpy as np
from hypothesis import configuration
from hypothesis import strategies as st

from conformance.cases.case import Case, layer_fields
from conformance.cases.tensors import literal
from conformance.check.prepare import PreparedCase, prepare
from conformance.errors import InputError
from conformance.fuzz.draw import Choice, Draw, Replay
from conformance.layers.definition import Kind
from conformance.layers.lookup import layer_part
from conformance.schema import BVLC
from conformance.schema.convert import to_layer

_SEEDS = 8  # How many are tried on each simpler form of a large case.


@dataclass(frozen=True)
class Series:
    """Up to `count` cases of one layer, which are all small, or all drawn at the sizes where kernels change."""

    layer: Kind
    revision: str
    seed: int
    count: int
    large: bool = False


class Enough(BaseException):
    """Raised by the caller's `fails` to end `explore`. Hypothesis would try to shrink an `Exception`."""


class _Fails(Exception):
    """Tells Hypothesis to shrink the current case."""


def _without_empty(fields: dict[str, Any]) -> dict[str, Any]:
    """The layer without the parameter messages in which nothing was drawn."""
    kept = {}
    for name, value in fields.items():
        is_empty = isinstance(value, dict) and all(item is None for item in value.values())
        if not is_empty:
            kept[name] = value
    return kept


def fuzzer_of(kind: Kind) -> Any:
    """The module with the layer's `draw_case`, or None."""
    return layer_part(kind, "fuzz", "conformance.fuzz.layers")


def _as_case(drawn: dict[str, Any], series: Series) -> Case:
    """What a `draw_case` returned as a case. Its id is a hash of its content, so equal cases have the same id."""
    fork, revision = series.layer.fork, series.revision
    layer = to_layer(_without_empty(drawn["layer"]), fork.schema if fork else BVLC)
    serialized = layer.SerializeToString()
    tops, phase = drawn.get("tops", 1), drawn.get("phase") or "TEST"
    digest = hashlib.sha256(serialized + f"{tops}{phase}".encode())
    groups: dict[str, Any] = {}
    for role in ("bottoms", "blobs", "top_diffs"):
        if drawn.get(role) is not None:
            arrays = [np.asarray(values, np.float32) for values in drawn[role]]
            digest.update(b"".join(f"{role}{array.shape}".encode() + array.tobytes() for array in arrays))
            groups[role] = tuple(map(literal, arrays))
    name = f"{layer.type.lower()}-{digest.hexdigest()[:10]}"
    pinned = revision if revision != "1.0" else None
    return Case(name, **layer_fields(layer), top_count=tops, phase=phase, revision=pinned, **groups)


def _prepared(drawn: dict[str, Any], series: Series) -> PreparedCase | None:
    """The drawn case, or None if it has no defined answer."""
    try:
        return prepare(_as_case(drawn, series), series.revision)
    except InputError:
        return None


def _simpler_values(choices: list[Choice], index: int) -> Iterator[list[int]]:
    """The values of the choices with one of them lowered, the boldest attempt first."""
    values, (value, low, is_size) = [choice.value for choice in choices], choices[index]
    before, after = values[:index], values[index + 1 :]
    if is_size:
        past_a_block = [2**power + 1 for power in range(value.bit_length())]
        nearer = [value - ((value - low) >> halvings) for halvings in range(1, value.bit_length())]
        for size in dict.fromkeys([low, *past_a_block, *nearer]):
            if low <= size < value:
                yield [*before, size, *after]
    elif value > low:
        for unneeded in (0, 1, 2):  # A simpler option may ask for fewer of the choices that follow it.
            yield [*before, low, *after[unneeded:]]
        if value > low + 1:
            yield [*before, value - 1, *after]


def _shrink_large(
    series: Series, choices: list[Choice], best: PreparedCase, fails: Callable[[PreparedCase], bool]
) -> None:
    """Lower the sizes of a failing case and then its other choices, for as long as it gets simpler and still fails.

    Hypothesis takes the choices in their order, and would spend its few seconds on cases that are still large.
    """

    def lower(index: int, seeds: int) -> None:
        nonlocal choices, best
        for (seed, *values), step in product(_simpler_values(choices, index), range(seeds)):
            replay = Replay([seed + step, *values], series.revision)
            prepared = _prepared(fuzzer_of(series.layer).draw_case(replay), series)
            if prepared is None or (prepared.size, replay.choices) >= (best.size, choices):
                continue
            if choices[index].is_size and prepared.case.id == best.case.id:  # It was only rounded up again.
                continue
            if fails(prepared):
                choices, best = replay.choices, prepared
                return

    # A fault that needs certain values, such as a tie, may show on a smaller case only with another seed.
    for seeds in (1, _SEEDS):
        before = None
        while choices != before:
            before = choices
            for is_size, index in product((True, False), range(1, len(choices))):
                if index < len(choices) and choices[index].is_size == is_size:
                    lower(index, seeds)


def explore(series: Series, fails: Callable[[PreparedCase], bool]) -> None:
    """Show `fails` the cases of a series. Once it says yes to one, it is shown ever simpler ones.

    The same arguments give the same cases for as long as `fails` gives the same answers.
    """
    module = fuzzer_of(series.layer)

    def draw_case(source: Callable[[Any], Any]) -> tuple[dict[str, Any], list[Choice]]:
        draw = Draw(source, series.revision, series.large)
        return module.draw_case(draw), draw.choices

    @hypothesis.seed(series.seed)
    @hypothesis.settings(
        max_examples=series.count,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(st.composite(draw_case)())
    def try_case(drawn: tuple[dict[str, Any], list[Choice]]) -> None:
        fields, choices = drawn
        prepared = _prepared(fields, series)
        if prepared is None or not fails(prepared):
            return
        if not series.large:
            raise _Fails
        _shrink_large(series, choices, prepared, fails)
        raise Enough

    # Hypothesis keeps caches even without a database; they do not belong in the user's folder.
    with tempfile.TemporaryDirectory() as scratch, suppress(_Fails, Enough, hypothesis.errors.Flaky):
        configuration.set_hypothesis_home_dir(Path(scratch))
        try:
            try_case()
        finally:
            configuration.set_hypothesis_home_dir(None)
