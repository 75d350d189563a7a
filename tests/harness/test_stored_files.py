"""What users stored with a release still opens whole. Each folder in `stored/` was written by that release."""

import json
from pathlib import Path

import pytest

import conformance
from conformance.report.load import read_results
from conformance.results.expected_failures import read_expected_failures

pytestmark = pytest.mark.parametrize(
    "folder", sorted(Path(__file__).with_name("stored").iterdir()), ids=lambda p: p.name
)


def test_the_cases_still_match_their_recording(folder):
    before = [result for result in read_results(folder).results if result.backend == "numpy"]
    now = conformance.run("numpy", folder / "cases.yaml").results
    assert any("recording" in result.origin for result in now)
    assert [(r.case, r.check, r.status, r.origin) for r in now] == [(r.case, r.check, "pass", r.origin) for r in before]


def test_the_results_lose_nothing(folder):
    assert json.loads(read_results(folder).to_json()) == json.loads((folder / "results.json").read_text())


def test_the_expected_failures_still_excuse_what_they_did(folder, backend, monkeypatch):
    monkeypatch.chdir(folder)
    before = read_results(folder)
    assert read_expected_failures(["expected-failures.yaml"]) == before.expected_failures
    backend("torch-stock")
    now = conformance.run("torch-stock", "cases.yaml", expected_failures="expected-failures.yaml")
    assert [r.status for r in now.results] == [r.status for r in before.results if r.backend == "torch-stock"]
    assert now.notes == ()
