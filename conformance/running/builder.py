"""Puts the results of single cases together into a `Run`, for the command line and for pytest alike."""

import hashlib
import platform
import shlex
import time
from collections.abc import Sequence
from dataclasses import replace
from importlib import metadata

import numpy as np

from conformance.backends.registry import Spec, spelled
from conformance.cases.case import Case
from conformance.cases.load import is_bundled
from conformance.check.judge import CaseResults
from conformance.results import CHECKS, BackendInfo, CaseInfo, Profile, Result, Run


def cases_hash(cases: Sequence[Case]) -> str:
    """A hash of the selected ids and of their files, whatever their line endings."""
    digest = hashlib.sha256("\n".join(case.id for case in cases).encode(errors="replace"))
    for path in dict.fromkeys(case.path for case in cases if case.path):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def environment() -> dict[str, str]:
    return {
        "caffe-conformance": metadata.version("caffe-conformance"),
        "python": platform.python_version(),
        "numpy": np.__version__,
        "platform": f"{platform.system()} {platform.machine()}",
        "date": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
    }


def rerun_command(case: Case, spec: Spec, revision: str, profile: Profile, timeout: float | None = None) -> str:
    """The shell command that runs one case again. It writes elsewhere than the report that it is copied from."""
    words = ["conformance", "run"]
    if case.path and not is_bundled(case):
        words.append(f"./{case.path}" if str(case.path).startswith("-") else str(case.path))
    words += ["-b", spelled(spec), "-k", case.id]
    if case.fork and not is_bundled(case):
        words += ["--fork", case.fork]
    if revision != "1.0":
        words += ["--revision", revision]
    if profile != "strict":
        words += ["--profile", profile]
    if timeout is not None:
        words += ["--timeout", f"{timeout:g}"]
    return shlex.join([*words, "--out", "reports/rerun"])


class RunBuilder:
    """Takes the results of cases as they arrive, in any order, and makes a `Run` of them."""

    def __init__(self, cases: Sequence[Case], revision: str, profile: Profile, timeout: float) -> None:
        self.revision, self.profile, self.timeout = revision, profile, timeout
        self.cases = {case.id: case for case in cases}
        self._backends: dict[str, BackendInfo] = {}
        self._specs: dict[str, Spec] = {}
        self._results: list[Result] = []
        self._infos: dict[str, CaseInfo] = {}

    def add_backend(self, info: BackendInfo, spec: Spec) -> str:
        """Returns the backend's name in the results, which is numbered if another has it too."""
        name, number = info.name, 1
        while name in self._backends:
            number += 1
            name = f"{info.name} ({number})"
        self._backends[name], self._specs[name] = replace(info, name=name, profile=self.profile), spec
        return name

    def mark_unavailable(self, name: str, reason: str, required: bool) -> None:
        self._backends[name] = replace(self._backends[name], unavailable=reason, required=required)

    def add(self, backend: str, outcome: CaseResults) -> None:
        self._results += [r if r.backend == backend else replace(r, backend=backend) for r in outcome.results]
        if outcome.info:
            self._infos[outcome.case] = outcome.info

    def run(self) -> Run:
        """The results in the order of the backends and the cases, not yet diagnosed."""
        backends = {name: i for i, name in enumerate(self._backends)}
        cases = {case: i for i, case in enumerate(self.cases)}
        ordered = sorted(self._results, key=lambda r: (backends[r.backend], cases[r.case], CHECKS.index(r.check)))
        results = tuple(self._with_rerun(result) if result.failure else result for result in ordered)
        return Run(results, tuple(self._backends.values()), self.revision, environment(), cases=self._infos)

    def _with_rerun(self, failure: Result) -> Result:
        case, spec = self.cases[failure.case], self._specs[failure.backend]
        timeout = self.timeout if failure.status == "timeout" else None
        return replace(failure, rerun=rerun_command(case, spec, self.revision, self.profile, timeout))
