"""Conformance checks as pytest tests: `test_caffe = suite(MyPort(), layers=["Accuracy"])`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pytest

from conformance.backends.registry import Spec
from conformance.cases.load import select
from conformance.errors import InputError
from conformance.results.expected_failures import read_expected_failures
from conformance.running.in_process import InProcess
from conformance.running.runner import listed, read_profile
from conformance.running.runtime import with_runtime
from conformance.testing.checks import Check, Suite
from conformance.testing.models import assert_matches
from conformance.testing.training import assert_trains_like

__all__ = ["assert_matches", "assert_trains_like", "suite"]


def suite(
    backend: Spec,
    cases: Sequence[str | Path] | str | Path = (),
    *,
    layers: Sequence[str] | str = (),
    filter: str = "",
    revision: str | None = None,
    forks: Sequence[str | Path] | str | Path = (),
    profile: str = "strict",
    runtime: str | None = None,
    expected_failures: Sequence[str | Path] | str | Path = (),
) -> Callable[..., None]:
    """A test function with one item per check of the case files, or of the bundled cases.

    `backend` is a `Backend`, its class, or what `-b` takes. It is closed when the session ends.
    An unsupported check is skipped. `runtime` is what runs the backend's ONNX graphs.
    """
    (backend,) = with_runtime([backend], runtime)
    selection = select(listed(cases), listed(layers), filter, revision, listed(forks))
    entries = read_expected_failures(listed(expected_failures))
    checks = Suite(InProcess(backend), selection, read_profile(profile), entries, listed(layers), filter).checks
    if not checks:
        raise InputError(f"no check of the selected cases is in the profile {profile}; choose a wider one")

    @pytest.mark.conformance
    @pytest.mark.parametrize("conformance_check", [pytest.param(c, id=c.id, marks=c.marks) for c in checks])
    def test(conformance_check: Check) -> None:
        conformance_check.run()

    return test
