"""Takes the runs of `assert_matches` and `assert_trains_like` to a report: their own, or that of the pytest session."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from conformance.report import write_report
from conformance.results import Run

_collections: list[list[Run]] = []


def report(run: Run, folder: str | Path | None) -> list[str]:
    """Hand a run to whoever collects them, and write it into `folder`. Returns a line that names the page, if any."""
    if _collections:
        _collections[-1].append(run)
    return [] if folder is None else [f"Report: {write_report(run, Path(folder))}"]


@contextmanager
def collected_runs() -> Iterator[list[Run]]:
    """A list that gets each run that is reported meanwhile."""
    _collections.append([])
    try:
        yield _collections[-1]
    finally:
        _collections.pop()
