"""Drives Hypothesis: a seeded sequence of defined cases for one layer, and the shrinking of one that fails."""

import hashlib
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import hypothesis
import numpy as np
from hypothesis import configuration
from hypothesis import strategies as st

from conformance.cases.case import Case
from conformance.cases.tensors import literal
from conformance.check.prepare import PreparedCase, prepare
from conformance.errors import InputError
from conformance.fuzz.draw import Draw
from conformance.layer_modules import layer_module
from conformance.schema.convert import to_layer


@dataclass(frozen=True)
class Series:
    """Up to `count` cases of one layer, which are all small, or all drawn at the sizes where kernels change."""

    layer: str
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


def _as_case(drawn: dict[str, Any], revision: str) -> Case:
    """What a `draw_case` returned as a case. Its id is a hash of its content, so equal cases have the same id."""
    layer = to_layer(_without_empty(drawn["layer"]))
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
    return Case(name, layer.type, serialized, top_count=tops, phase=phase, revision=pinned, **groups)


def explore(series: Series, fails: Callable[[PreparedCase], bool]) -> None:
    """Show `fails` the cases of a series. Once it says yes to one, it is shown ever simpler ones.

    The same arguments give the same cases for as long as `fails` gives the same answers.
    """
    module: Any = layer_module("conformance.fuzz.layers", series.layer)
    revision = series.revision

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
    @hypothesis.given(st.composite(lambda draw: module.draw_case(Draw(draw, revision, series.large)))())
    def try_case(drawn: dict[str, Any]) -> None:
        try:
            prepared = prepare(_as_case(drawn, revision), revision)
        except InputError:  # It has no defined answer.
            return
        if fails(prepared):
            raise _Fails

    # Hypothesis keeps caches even without a database; they do not belong in the user's folder.
    with tempfile.TemporaryDirectory() as scratch, suppress(_Fails, Enough, hypothesis.errors.Flaky):
        configuration.set_hypothesis_home_dir(Path(scratch))
        try:
            try_case()
        finally:
            configuration.set_hypothesis_home_dir(None)
