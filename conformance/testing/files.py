"""Case files as pytest collectors."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from conformance.cases.load import NOT_CASES, Selection, read_cases, select, selected_kinds
from conformance.cases.rules import BUNDLED, layer_folder
from conformance.errors import InputError, Unavailable
from conformance.layers.fork import load_forks
from conformance.results import Profile
from conformance.results.expected_failures import read_expected_failures
from conformance.running.in_process import InProcess
from conformance.running.runtime import with_runtime
from conformance.testing.checks import Check, Suite, close_at_the_end


class CaseFiles:
    """The plug-in that `--conformance-backend` turns on."""

    def __init__(self, config: pytest.Config) -> None:
        self.revision: str | None = config.getoption("conformance_revision")
        self.profile: Profile = config.getoption("conformance_profile")
        self.hosts = []
        try:
            self.forks = load_forks(config.getoption("conformance_fork"))
            self.entries = read_expected_failures(config.getoption("conformance_expected_failures"))
            named = with_runtime(config.getoption("conformance_backend"), config.getoption("conformance_runtime"))
            for spec in dict.fromkeys(named):
                self.hosts.append(InProcess(spec))
                close_at_the_end(self.hosts[-1].backend)
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
        except Unavailable as reason:
            raise pytest.UsageError(f"{spec} cannot run: {reason}") from None

    def bundled_folders(self) -> list[Path]:
        """What `--conformance-bundled` collects: BVLC's cases, and those of the named forks."""
        homes = [layer_folder(kind.prefix()) for kind in selected_kinds((), self.forks) if kind.fork]
        return [BUNDLED, *(home[1] for home in homes if home)]

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> "CaseFile | None":
        if file_path.suffix.lower() not in (".yaml", ".yml") or file_path.name in NOT_CASES:
            return None
        # A project has other YAML files. Unless it was named, a file must look like ours.
        named = parent.session.isinitpath(file_path)
        if named or re.search(rb"(?m)^\W{0,4}cases\W?:|\bbottoms\W?:", file_path.read_bytes()):
            return CaseFile.from_parent(parent, path=file_path, plugin=self, named=named)
        return None


class CaseFile(pytest.File):
    def __init__(self, *, plugin: CaseFiles, named: bool, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.plugin, self.named = plugin, named

    def collect(self) -> Iterator[pytest.Item]:
        plugin = self.plugin
        try:
            selection = self._selection()
            suites = [Suite(host, selection, plugin.profile, plugin.entries) for host in plugin.hosts]
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for suite in suites:
            for check in suite.checks:
                yield CheckItem.from_parent(self, name=f"{suite.host.info.name}-{check.id}", check=check)

    def _selection(self) -> Selection:
        if self.named:
            return select([self.path], revision=self.plugin.revision, forks=[fork.name for fork in self.plugin.forks])
        revision = self.plugin.revision or "1.0"
        cases = read_cases(self.path, forks=self.plugin.forks)
        return Selection([case for case in cases if case.revision in (None, revision)], revision, 0)


class CheckItem(pytest.Item):
    def __init__(self, *, check: Check, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.conformance_check = check
        for mark in (pytest.mark.conformance, *check.marks):
            self.add_marker(mark)

    def runtest(self) -> None:
        try:
            self.conformance_check.run()
        except InputError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        ours = isinstance(excinfo.value, pytest.fail.Exception)
        return str(excinfo.value) if ours else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.conformance_check.case.line - 1, self.name
