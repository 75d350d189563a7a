"""The records of a run, as `results.json` holds them. Every renderer reads these and nothing else."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NotRequired, TypedDict, get_args

from conformance.errors import plural

FORMAT = 1

CheckName = Literal["forward", "backward", "reject"]
Failure = Literal["fail", "error", "crash", "timeout"]
Status = Literal["pass", Failure, "unsupported", "xfail", "xpass"]
Profile = Literal["inference", "training", "strict"]

CHECKS: tuple[CheckName, ...] = get_args(CheckName)
STATUSES: tuple[Status, ...] = get_args(Status)
FAILURES: tuple[Failure, ...] = get_args(Failure)
BAD = frozenset({*FAILURES, "xpass"})  # These fail a run.
PROFILES: tuple[Profile, ...] = get_args(Profile)  # Each holds the checks of those before it.


def profile_includes(profile: Profile, other: Profile) -> bool:
    """Whether `profile` holds every check that `other` holds."""
    return PROFILES.index(profile) >= PROFILES.index(other)


class Excerpt(TypedDict):
    """The shape and the first values of a tensor."""

    name: str
    shape: list[int]
    values: list[float | str]


class HeatMap(TypedDict):
    """The worst level of error in each block of indices along one or two axes, as one digit a block."""

    axes: list[int]
    block: list[int]
    rows: list[str]


class Evidence(TypedDict):
    """The values around the worst one of a tensor. A larger tensor also has a histogram and heat maps."""

    start: int
    expected: list[float | str]
    actual: list[float | str]
    differs: list[int]
    histogram: NotRequired[list[int] | None]
    heat_maps: NotRequired[list[HeatMap] | None]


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
    evidence: Evidence | None = None
    where: str | None = None  # Where the wrong values lie, if they form a pattern: "only channels 16 to 18 of 19".

    def __str__(self) -> str:
        if self.index is None:
            return f"{self.tensor}: the shape is {self.actual_shape}, expected {self.expected_shape}"
        where = f", {self.where}" if self.where else ""
        return (
            f"{self.tensor}: {self.differing:,} of {math.prod(self.expected_shape):,} values differ{where}; "
            f"worst at index {self.index}: expected {self.expected}, actual {self.actual}, allowed ±{self.allowed}"
        )


@dataclass(frozen=True)
class Result:
    """One check of one case on one backend."""

    case: str
    backend: str
    check: CheckName
    status: Status
    layer: str = ""
    size: int = 0  # The number of input values, to find a rule's smallest failing case.
    rules: tuple[str, ...] = ()  # In play. Empty for a failure that says nothing about Caffe, such as a crash.
    cited: str | None = None  # The rule that the case is meant to show.
    rule: str | None = None  # The rule that the diagnosis has shown to be broken here.
    origin: str | None = None  # Where the expected values come from.
    share: float | None = None  # The largest share of the tolerance that a passing check used.
    tolerance: dict[str, float] | None = None  # The case's override.
    message: str | None = None  # What went wrong or, for a reject check that passes, what the backend raised.
    mismatches: tuple[Mismatch, ...] = ()
    output: str | None = None  # The end of what the backend printed.
    reason: str | None = None  # From the expected failures.
    observed: Failure | None = None  # The status before an expected failure made it xfail.
    rerun: str | None = None
    profile: Profile | None = None  # The narrowest profile that holds this check.
    lacks: Literal["gradients", "TRAIN"] | None = None  # What the profile training requires here and did not get.
    cause: str | None = None  # The known mistake that reproduces the port's values, in words.
    observations: tuple[str, ...] = ()  # What asking the backend again showed of a failure that no rule explains.
    caffes_answer: tuple[Excerpt, ...] = ()  # For an error, a crash or a timeout, which leave nothing to compare.
    note: str | None = None  # For a fault of a model or of a training run, the one among the run's notes that tells it.

    @property
    def identity(self) -> tuple[str, str, str]:
        """What makes this the same check in another run."""
        return self.backend, self.case, self.check

    @property
    def failure(self) -> Failure | None:
        """How the check failed, whether that was expected or not."""
        if self.status == "xfail":
            return self.observed or "fail"
        return next((failure for failure in FAILURES if failure == self.status), None)


def passed_something(results: Iterable[Result]) -> bool:
    """Whether the backend computed something right. Refusals count only if nothing else was asked of it."""
    results = list(results)
    computing = [result for result in results if result.check != "reject"]
    return any(result.status in ("pass", "xpass") for result in computing or results)


@dataclass(frozen=True)
class CaseInfo:
    """What a reader needs to understand a case that failed."""

    prototxt: str
    why: str = ""
    phase: str = "TEST"
    place: str = ""
    inputs: tuple[Excerpt, ...] = ()


@dataclass(frozen=True)
class BackendInfo:
    """A backend, and what was asked of it."""

    name: str
    precision: str = "float32"
    device: str = ""
    versions: dict[str, str] = field(default_factory=dict)
    unavailable: str | None = None  # Why it could not run.
    required: bool = True  # False for a default backend, which may be unavailable without failing the run.
    profile: Profile | None = None  # What it was held to. A model is held to no profile.
    gaps: tuple[str, ...] = ()  # What the user asked to have checked and was not. Any of these fails the run.

    def describe(self) -> str:
        return ", ".join(
            filter(None, [self.precision, self.device, *(f"{key} {value}" for key, value in self.versions.items())])
        )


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
    status: tuple[Failure, ...] = ()  # The kinds of failure that it excuses. Without any, only wrong answers.

    def excuses(self, failure: Failure | None) -> bool:
        return failure in (self.status or ("fail",))


@dataclass(frozen=True)
class Step:
    """One layer of a whole model, and how far the port is from Caffe after it.

    In a training run it is one update, and names the blob that is furthest off.
    """

    layer: str  # Its name in the prototxt.
    type: str
    blob: str
    status: str  # pass; fail; downstream (differs after an earlier failure); unmatched (fused away); or a check's.
    error: float | None = None  # Relative to the blob's largest value or, where `allowed` is 1, to the tolerance.
    allowed: float | None = None
    matched: str | None = None  # The port's tensor that it was compared with.
    case: str | None = None  # The case id of its results, if it has any.
    snr: float | None = None  # In an int8 graph: the signal-to-noise ratio of this layer alone, in decibels.
    clipped: float | None = None  # And the share of its values that the range of the port's tensor cuts off.
    iteration: int | None = None  # Of an update.


@dataclass(frozen=True)
class Network:
    """A whole model, or a run that trains it, on one backend. The first step that fails is the guilty one."""

    name: str
    backend: str
    steps: tuple[Step, ...] = ()
    sizes: tuple[str, ...] = ()  # The shapes of the inputs in each comparison, in words.
    unchecked: tuple[str, ...] = ()  # What the comparisons leave out, in words.
    solver: str | None = None  # The solver's file, if the steps are the updates of a training run.

    @property
    def first_wrong_step(self) -> Step | None:
        return next((step for step in self.steps if step.status in FAILURES), None)

    @property
    def extent(self) -> str:
        """How much was compared, such as "16 layers". A step that stands for an input is no layer."""
        count = sum(step.type != "Input" for step in self.steps)
        return plural(count, "update" if self.solver else "layer")


@dataclass(frozen=True)
class Run:
    """Everything that one `results.json` holds."""

    results: tuple[Result, ...]
    backends: tuple[BackendInfo, ...] = ()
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
    case_files: tuple[str, ...] = ()  # The user's own, if the cases are not the bundled ones.

    def counts(self) -> dict[str, Counter[str]]:
        """For each backend, how many checks have each status."""
        counts: dict[str, Counter[str]] = {backend.name: Counter() for backend in self.backends}
        for result in self.results:
            counts[result.backend][result.status] += 1
        return counts

    def results_of(self, backend: str) -> list[Result]:
        return [result for result in self.results if result.backend == backend]

    def faults_of(self, network: Network) -> list[Result]:
        """One failure for each thing that is wrong with a model or a training run, in the order of the notes."""
        failures = [result for result in self.results_of(network.backend) if result.failure]
        if told := [failure for failure in failures if failure.note]:
            return told
        wrong_cases = {step.case for step in network.steps if step.status in FAILURES}
        first_of_case: dict[str, Result] = {}
        for failure in failures:
            if failure.case in wrong_cases:
                first_of_case.setdefault(failure.case, failure)
        return list(first_of_case.values()) or failures

    @property
    def has_only_networks(self) -> bool:
        """Whether all of its checks belong to models or training runs, and none to a suite of cases."""
        return bool(self.networks) and all(backend.profile is None for backend in self.backends)

    def with_rerun(self, command: str) -> "Run":
        """The run with a command that repeats all of it on each failure that has no command of its own."""
        results = (replace(r, rerun=command) if r.failure and not r.rerun else r for r in self.results)
        return replace(self, results=tuple(results))

    def passed_nothing(self) -> list[str]:
        """The backends that ran without computing anything right."""
        available = [backend.name for backend in self.backends if not backend.unavailable]
        return [name for name in available if not passed_something(self.results_of(name))]

    @property
    def exit_status(self) -> int:
        """0 if the run conforms, 1 if not, 2 if a named backend could not run."""
        if any(backend.unavailable and backend.required for backend in self.backends):
            return 2
        failed = any(result.status in BAD for result in self.results)
        has_gaps = any(backend.gaps for backend in self.backends)
        return int(failed or has_gaps or not self.complete or not self.results or bool(self.passed_nothing()))

    def to_json(self) -> str:
        def present(record: Any) -> dict[str, Any]:
            return {key: value for key, value in vars(record).items() if value is not None and value != ()}

        head = {"format": FORMAT, **{key: value for key, value in vars(self).items() if key != "results"}}
        if not self.case_files:
            del head["case_files"]
        return json.dumps({**head, "results": self.results}, default=present, allow_nan=False) + "\n"
