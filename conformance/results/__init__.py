"""The records of a run, as `results.json` holds them. Every renderer reads these and nothing else."""

from __future__ import annotations

import json
import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

FORMAT = 1
CHECKS = ("forward", "backward", "reject")
STATUSES = ("pass", "fail", "error", "crash", "timeout", "unsupported", "xfail", "xpass")
FAILURES = frozenset({"fail", "error", "crash", "timeout"})
BAD = FAILURES | {"xpass"}  # These fail a run.


@dataclass(frozen=True)
class Mismatch:
    """One tensor that is not what it should be. Numbers that JSON lacks are "nan", "inf" and "-inf"."""

    tensor: str
    expected_shape: list[int]
    actual_shape: list[int]
    differing: int = 0
    index: list[int] | None = None  # Of the worst value. None when the shapes differ.
    expected: float | str | None = None
    actual: float | str | None = None
    allowed: float | None = None
    share: float | str | None = None  # Of the tolerance.
    evidence: dict[str, Any] | None = None

    def __str__(self) -> str:
        if self.index is None:
            return f"{self.tensor}: the shape is {self.actual_shape}, expected {self.expected_shape}"
        return (
            f"{self.tensor}: {self.differing:,} of {math.prod(self.expected_shape):,} values differ; "
            f"worst at index {self.index}: expected {self.expected}, actual {self.actual}, allowed ±{self.allowed}"
        )


@dataclass(frozen=True)
class Result:
    """One check of one case on one backend."""

    case: str
    backend: str
    check: str
    status: str
    layer: str = ""
    size: int = 0  # The number of input values, to find a rule's smallest failing case.
    rules: tuple[str, ...] = ()  # In play. Empty for a failure that says nothing about Caffe, such as a crash.
    cited: str | None = None  # The rule that the case is meant to show.
    rule: str | None = None  # The rule that the diagnosis blames.
    origin: str | None = None  # Where the expected values come from.
    share: float | None = None  # The largest share of the tolerance that a passing check used.
    tolerance: dict[str, float] | None = None  # The case's override.
    message: str | None = None
    mismatches: tuple[Mismatch, ...] = ()
    output: str | None = None  # The end of what the backend printed.
    reason: str | None = None  # From the expected failures.
    observed: str | None = None  # The status before an expected failure made it xfail.
    rerun: str | None = None


@dataclass(frozen=True)
class CaseInfo:
    """What a reader needs to understand a case that failed."""

    prototxt: str
    why: str = ""
    phase: str = "TEST"
    place: str = ""
    inputs: tuple[dict[str, Any], ...] = ()


@dataclass(frozen=True)
class BackendInfo:
    name: str
    precision: str = "float32"
    device: str = ""
    versions: dict[str, str] = field(default_factory=dict)
    unavailable: str | None = None  # Why it could not run.
    required: bool = True  # False for a default backend, which may be unavailable without failing the run.

    def describe(self) -> str:
        return ", ".join([self.precision, self.device, *(f"{key} {value}" for key, value in self.versions.items())])


@dataclass(frozen=True)
class ExpectedFailure:
    """An entry of an expected-failures file. It covers the checks that match every key that it has."""

    reason: str
    place: str = ""
    rule: str | None = None
    case: str | None = None
    check: str | None = None
    layer: str | None = None
    backend: str | None = None


@dataclass(frozen=True)
class Step:
    """One layer of a whole model, and how far the port is from Caffe after it."""

    layer: str  # Its name in the prototxt.
    type: str
    blob: str
    status: str  # pass; fail; downstream (differs after an earlier failure); unmatched (fused away); or a check's.
    error: float | None = None  # Relative to the blob's values or, where `allowed` is 1, to the tolerance.
    allowed: float | None = None
    matched: str | None = None  # The port's tensor that it was compared with.
    case: str | None = None  # The case id of its results, if it has any.


@dataclass(frozen=True)
class Network:
    """A whole model on one backend. The first step that fails is the guilty one."""

    name: str
    backend: str
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Run:
    results: tuple[Result, ...]
    backends: tuple[BackendInfo, ...]
    revision: str = "1.0"
    environment: dict[str, str] = field(default_factory=dict)
    cases_hash: str = ""  # Of the whole selection, so all shards of a run have the same.
    complete: bool = True
    layers: tuple[str, ...] = ()  # The filters of the selection.
    filter: str = ""
    shard: tuple[int, int] | None = None
    cases: dict[str, CaseInfo] = field(default_factory=dict)
    rules: dict[str, dict[str, str]] = field(default_factory=dict)  # The blamed ones: level, says, fix, url.
    expected_failures: tuple[ExpectedFailure, ...] = ()
    notes: tuple[str, ...] = ()  # Such as stale expected failures.
    networks: tuple[Network, ...] = ()
    seconds: float = 0.0

    def counts(self) -> dict[str, Counter[str]]:
        """For each backend, how many checks have each status."""
        counts: dict[str, Counter[str]] = {backend.name: Counter() for backend in self.backends}
        for result in self.results:
            counts[result.backend][result.status] += 1
        return counts

    def passed_nothing(self) -> list[str]:
        """The backends that ran without passing anything. Rejecting everything is not passing."""
        names = {r.backend for r in self.results if r.status == "pass"}
        computed = {r.backend for r in self.results if r.status in ("pass", "xfail") and r.check != "reject"}
        asked = {r.backend for r in self.results if r.check != "reject"}
        fine = names - (asked - computed)
        return [b.name for b in self.backends if not b.unavailable and b.name not in fine]

    @property
    def exit_status(self) -> int:
        """0 if the run conforms, 1 if not, 2 if a named backend could not run."""
        if any(backend.unavailable and backend.required for backend in self.backends):
            return 2
        failed = any(result.status in BAD for result in self.results)
        return int(failed or not self.complete or not self.results or bool(self.passed_nothing()))

    def to_json(self) -> str:
        def present(record: Any) -> dict[str, Any]:
            return {key: value for key, value in vars(record).items() if value is not None and value != ()}

        head = {"format": FORMAT, **{key: value for key, value in vars(self).items() if key != "results"}}
        return json.dumps({**head, "results": self.results}, default=present, allow_nan=False) + "\n"
