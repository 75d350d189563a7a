"""Asks a backend about more cases than the user chose."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from conformance.cases.case import Case
from conformance.check.judge import CaseResults, Terms
from conformance.results import BackendInfo

_SECONDS = 20.0  # For one round of questions. A slow backend is diagnosed from the cases that fit into it.


class Host(Protocol):
    """A backend in this process or in workers."""

    info: BackendInfo

    def judge(self, cases: Iterable[Case], terms: Terms) -> Iterator[CaseResults]: ...

    def expect_restart(self) -> None:
        """Get ready for a `restart` that may follow."""

    def restart(self) -> bool:
        """Go on in a fresh process, if that is possible."""


def ask(host: Host, cases: Sequence[Case], terms: Terms) -> Iterator[CaseResults]:
    """The results of the cases, or of the first ones if the backend is slow or hangs."""
    deadline, start, count = time.monotonic() + _SECONDS, 0, 4
    while start < len(cases) and time.monotonic() < deadline:
        for outcome in host.judge(cases[start : start + count], terms):
            if any(result.status == "timeout" for result in outcome.results):
                deadline = 0
            yield outcome
        start, count = start + count, min(2 * count, 64)
