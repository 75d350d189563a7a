"""Runs a backend in the caller's own process, where a debugger works and a crash is not contained."""

from collections.abc import Iterable, Iterator

from conformance.backends.backend import Backend
from conformance.backends.registry import Spec, load_backend, registered, split_runtime
from conformance.cases.case import Case
from conformance.check.judge import CaseResults, Terms, judge
from conformance.check.prepare import PreparedCase, prepare
from conformance.errors import Unavailable
from conformance.results import BackendInfo


def backend_info(spec: Spec, backend: Backend) -> BackendInfo:
    """How the results describe a backend. One that is registered goes by its registered name."""
    spec, _ = split_runtime(spec)
    name = spec if isinstance(spec, str) and spec in registered() else str(backend.name)
    if backend.runtime_name:
        name += f"@{backend.runtime_name}"
    versions = {str(key): str(value) for key, value in dict(backend.versions).items()}
    return BackendInfo(name, backend.precision, str(backend.device), versions)


class InProcess:
    """A backend in this process, with the interface of a `Pool`."""

    def __init__(self, spec: Spec, timeout: float = 60.0) -> None:
        self.spec, self.backend = spec, load_backend(spec, timeout)
        self.info = backend_info(spec, self.backend)
        self.lost_device_in: str | None = None  # The case after which its GPU refuses all work.

    def judge(self, cases: Iterable[Case], terms: Terms) -> Iterator[CaseResults]:
        return (self.judge_one(prepare(case, terms.revision), terms) for case in cases)

    def judge_one(self, prepared: PreparedCase, terms: Terms) -> CaseResults:
        """Raises `Unavailable` once the device is lost, since every later case would fail through no fault."""
        if self.lost_device_in:
            advice = "`conformance run` carries on in a new process"
            raise Unavailable(f"the case {self.lost_device_in} left its device unusable in this process; {advice}")
        outcome = judge(prepared, self.backend, self.info.name, terms)
        if outcome.lost_device:
            self.lost_device_in = outcome.case
        return outcome

    def expect_restart(self) -> None:
        """There is nothing to prepare, since `restart` does nothing."""

    def restart(self) -> bool:
        """A fresh process cannot be had here."""
        return False

    def close(self) -> None:
        """Close the backend, unless the caller made it and so may want it again."""
        if not isinstance(split_runtime(self.spec)[0], Backend):
            self.backend.close()
