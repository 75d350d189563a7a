"""The pytest plug-in. Until a conformance check is asked for, it imports nothing and changes nothing.

pytest loads it into every project, so it must load under pytest 6 too, which lacks the names in its annotations.
"""

from __future__ import annotations

import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

_CHECKS = ("forward", "backward", "reject")


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("conformance", "Caffe conformance").addoption
    repeatable: dict[str, Any] = {"action": "append", "default": []}
    add("--conformance-backend", metavar="BACKEND", help="Collect YAML cases and run them on this.", **repeatable)
    add("--conformance-bundled", action="store_true", help="Collect the bundled cases as well.")
    add("--conformance-revision", choices=["1.0", "master"], help="Caffe's revision for the collected cases.")
    add(
        "--conformance-fork", metavar="NAME", help="A fork, or a file of layers, for the collected cases.", **repeatable
    )
    profiles = ["inference", "training", "strict"]
    add("--conformance-profile", choices=profiles, default="strict", help="What the collected cases hold a port to.")
    add("--conformance-runtime", metavar="NAME", help="What runs the ONNX graphs of --conformance-backend.")
    add("--conformance-expected-failures", metavar="FILE", help="For the collected cases.", **repeatable)
    add("--conformance-out", metavar="DIR", type=Path, help="Write results.json and index.html here.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "conformance: a check against Caffe")
    for check in _CHECKS:
        config.addinivalue_line("markers", f"conformance_{check}: a {check} check against Caffe")
    config.pluginmanager.register(_Results(config), "conformance-results")
    if config.getoption("conformance_backend"):
        if not hasattr(pytest, "version_tuple"):  # Which came with pytest 7, as collecting by path did.
            raise pytest.UsageError("--conformance-backend needs pytest 7 or newer; `suite` works without it")
        from conformance.testing.files import CaseFiles

        files = CaseFiles(config)
        config.pluginmanager.register(files, "conformance-files")
        if config.getoption("conformance_bundled"):
            config.args += [folder for folder in map(str, files.bundled_folders()) if folder not in config.args]
    elif config.getoption("conformance_bundled"):
        raise pytest.UsageError("--conformance-bundled needs --conformance-backend")
    elif config.getoption("conformance_runtime"):
        raise pytest.UsageError("--conformance-runtime needs --conformance-backend; `suite` takes runtime=")


def pytest_unconfigure() -> None:
    if checks := sys.modules.get("conformance.testing.checks"):
        checks.close_backends()


class _Results:
    """Diagnoses the checks that ran, and fails the session for what no single item can show."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.results: Any = None
        self.lost = False
        self.lines: list[tuple[str, str | None]] = []
        self.asserted: list[Any] = []  # The runs of `assert_matches` and `assert_trains_like` in the latest test.

    def session(self) -> Any:
        if self.results is None:
            from conformance.testing.session import SessionResults

            self.results = SessionResults()
        return self.results

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self) -> Generator[None, Any, None]:
        if not self.config.getoption("conformance_out"):
            yield
            return
        from conformance.testing.reporting import collected_runs

        with collected_runs() as self.asserted:
            yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        outcome = yield
        if call.when != "call":
            return
        report, messages = outcome.get_result(), []
        holder = item.callspec.params if hasattr(item, "callspec") else vars(item)
        check = holder.get("conformance_check")
        if check is not None and check.result:
            owner = f"{item.parent.nodeid}::{getattr(item, 'originalname', '')}"
            messages.append(self.session().report_of(check, owner))
        for run in self.asserted:
            if report.failed or not run.exit_status:  # A test that expects its port to fail has the last word.
                messages.append(self.session().report_of_assertion(run, item.nodeid))
        if report.failed and self._ended_without_a_verdict(call):
            messages.append(self.session().report_of_assertion(None, item.nodeid))
        self.asserted = []
        if messages and hasattr(self.config, "workerinput"):
            report.conformance_message = self.session().packed(messages)
        elif messages:
            report.conformance_message = None
            self.session().add(messages)

    def _ended_without_a_verdict(self, call: pytest.CallInfo[None]) -> bool:
        """Whether one of our assertions has raised for bad input or for the user's own code, in a session's report."""
        if not (call.excinfo and self.config.getoption("conformance_out")) or any(r.exit_status for r in self.asserted):
            return False
        return any(entry.name in ("assert_matches", "assert_trains_like") for entry in call.excinfo.traceback)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if getattr(report, "conformance_message", None) and not hasattr(self.config, "workerinput"):
            self.session().add(self.session().unpacked(report.conformance_message))
        if report.failed and report.when != "teardown":
            # A check that fails without a result has met bad input, or has taken its xdist worker down.
            is_ours = any(f"conformance_{check}" in report.keywords for check in _CHECKS)
            worker_died = report.when not in ("setup", "call")
            if (is_ours or worker_died) and not hasattr(report, "conformance_message"):
                self.lost = True

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if self.results is None or self.results.is_empty:
            return
        from conformance.errors import InputError
        from conformance.report import write_report
        from conformance.report.terminal import summary

        stopped = exitstatus == pytest.ExitCode.INTERRUPTED or session.shouldfail or session.shouldstop
        filtered = bool(self.config.option.keyword or self.config.option.markexpr)
        run = self.results.run(not (stopped or self.lost), filtered)
        self.lines = list(summary(run))
        failed = run.exit_status
        if folder := self.config.getoption("conformance_out"):
            try:
                self.lines.append((f"Report: {write_report(run, self.config.invocation_params.dir / folder)}", None))
            except InputError as error:
                self.lines.append((f"error: {error}", "red"))
                failed = True
        if failed and exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.lines:
            from conformance.files import printable

            terminalreporter.section("Caffe conformance")
            for line, colour in self.lines:
                terminalreporter.line(printable(line), **({colour: True} if colour else {}))
