"""Gathers verdicts into a `Run`, for the command line and for pytest alike."""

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
from conformance.cases.rules import BUNDLED
from conformance.check.judge import CaseResults
from conformance.results import BAD, CHECKS, BackendInfo, CaseInfo, Result, Run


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


def rerun_command(case: Case, spec: Spec, revision: str) -> str:
    """The shell command that runs one case again."""
    own_file = case.path and not case.path.is_relative_to(BUNDLED)
    files = [f"./{case.path}" if str(case.path).startswith("-") else str(case.path)] if own_file else []
    pinned = ["--revision", revision] if revision != "1.0" else []
    return shlex.join(["conformance", "run", *files, "-b", spelled(spec), "-k", case.id, *pinned])


class RunBuilder:
    """Verdicts as they arrive, in any order."""

    def __init__(self, cases: Sequence[Case], revision: str) -> None:
        self.revision = revision
        self.cases = {case.id: case for case in cases}
        self.backends: dict[str, BackendInfo] = {}
        self.specs: dict[str, Spec] = {}
        self.results: list[Result] = []
        self.infos: dict[str, CaseInfo] = {}

    def add_backend(self, info: BackendInfo, spec: Spec) -> str:
        """Returns the backend's name in the results, which is numbered if another has it too."""
        name, number = info.name, 1
        while name in self.backends:
            name = f"{info.name} ({(number := number + 1)})"
        self.backends[name], self.specs[name] = replace(info, name=name), spec
        return name

    def add_unavailable(self, spec: Spec, reason: str, required: bool, started: bool) -> None:
        name = (
            list(self.backends)[-1]
            if started
            else self.add_backend(BackendInfo(getattr(spec, "name", str(spec))), spec)
        )
        self.backends[name] = replace(self.backends[name], unavailable=reason, required=required)

    def add(self, backend: str, verdict: CaseResults) -> None:
        self.results += [r if r.backend == backend else replace(r, backend=backend) for r in verdict.results]
        if verdict.info:
            self.infos[verdict.results[0].case] = verdict.info

    def run(self) -> Run:
        backends, cases = ({key: i for i, key in enumerate(keys)} for keys in (self.backends, self.cases))
        ordered = sorted(self.results, key=lambda r: (backends[r.backend], cases[r.case], CHECKS.index(r.check)))
        results = tuple(
            replace(r, rerun=rerun_command(self.cases[r.case], self.specs[r.backend], self.revision))
            if r.status in BAD
            else r
            for r in ordered
        )
        return Run(results, tuple(self.backends.values()), self.revision, environment(), cases=self.infos)
