"""Conformance checks as pytest tests: `test_caffe = suite(MyPort(), layers=["Accuracy"])`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pytest

from conformance.backends.registry import Spec
from conformance.cases.load import select
from conformance.results.expected_failures import read_expected_failures
from conformance.running.runner import InProcess, listed
from conformance.testing.checks import Check, Suite

__all__ = ["assert_matches", "suite"]


def suite(
    backend: Spec,
    cases: Sequence[str | Path] | str | Path = (),
    *,
    layers: Sequence[str] | str = (),
    filter: str = "",
    revision: str | None = None,
    expected_failures: Sequence[str | Path] | str | Path = (),
) -> Callable[..., None]:
    """A test function with one item per check of the case files, or of the bundled cases.

    `backend` is a `Backend`, its class, or what `-b` takes. An unsupported check is skipped.
    """
    selection = select(listed(cases), listed(layers), filter, revision)
    entries = read_expected_failures(listed(expected_failures))
    checks = Suite(InProcess(backend), selection, entries, listed(layers), filter).checks

    @pytest.mark.conformance
    @pytest.mark.parametrize("conformance_check", [pytest.param(c, id=c.id, marks=c.marks) for c in checks])
    def test(conformance_check: Check) -> None:
        conformance_check.run()

    return test


def __getattr__(name: str) -> Any:
    if name != "assert_matches":
        raise AttributeError(f"module 'conformance.testing' has no attribute {name!r}")
    from conformance.model.verify.callables import assert_matches

    return assert_matches
