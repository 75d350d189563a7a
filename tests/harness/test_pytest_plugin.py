"""`suite` and the plug-in, in a user's project."""

import json
import sys
from xml.etree import ElementTree

import pytest

from conformance.report.load import read_results
from conformance.results.verdict import run_verdict
from model.nets import data, layer, save

PORT = """
from conformance import Backend, Outputs, Unsupported
from conformance.backends.registry import golden

class Right(Backend):
    def run(self, call):
        return golden(call)

class LastAxis(Backend):
    def run(self, call):
        call.layer.softmax_param.axis = -1
        return Outputs(golden(type(call)(call.layer, call.bottoms)).tops)

class OnlyReLU(Backend):
    def run(self, call):
        return golden(call) if call.layer.type == "ReLU" else Nothing().run(call)

class Nothing(Backend):
    def run(self, call):
        raise Unsupported("no")
"""
CASES = """
cases:
  - {name: flat, layer: {type: Softmax}, bottoms: [[[1, 2]]]}
  - {name: deep, layer: {type: Softmax}, bottoms: [[[[0, 1], [2, 1]]]]}
  - {name: refused, layer: {type: Softmax}, bottoms: [1]}
"""


@pytest.fixture
def project(pytester):
    pytester.makepyfile(port=PORT)
    pytester.makefile(".yaml", mine=CASES, other="jobs: [", known="failures: [{rule: softmax.spatial, reason: later}]")
    return pytester


def with_suite(project, arguments):
    project.makepyfile(
        test_port=f"from port import *\nfrom conformance.testing import suite\ntest_caffe = suite({arguments})"
    )
    return project.runpytest_subprocess


def test_without_the_option_a_project_is_left_alone(project):
    project.makepyfile(test_own="import sys\ndef test_own(): assert 'numpy' not in sys.modules")
    result = project.runpytest_subprocess("-p", "no:hypothesispytest")
    result.assert_outcomes(passed=1)
    assert "Caffe" not in result.stdout.str()


def test_a_suite_has_one_item_per_check(project):
    run = with_suite(project, "LastAxis(), 'mine.yaml'")
    result = run("-v", "--junitxml", "junit.xml", "--strict-markers")
    result.assert_outcomes(passed=2, failed=1, skipped=2)
    result.stdout.fnmatch_lines(["*test_caffe?deep-forward? FAILED*", "*values differ*", "*breaks softmax.spatial*"])
    assert "port.py:LastAxis -k deep" in result.stdout.str()
    assert len(list(ElementTree.parse(project.path / "junit.xml").iter("testcase"))) == 5
    run("-k", "flat").assert_outcomes(passed=1, skipped=1, deselected=3)
    run("-m", "conformance_reject").assert_outcomes(passed=1, deselected=4)


def test_a_suite_that_passes_nothing_fails_the_session(project):
    result = with_suite(project, "Nothing, layers=['Softmax']")()
    assert result.ret == 1 and "Nothing passed nothing" in result.stdout.str()


@pytest.mark.parametrize("workers", ["0", "2"])
def test_expected_failures_and_unexpected_passes(project, workers):
    result = with_suite(project, "LastAxis, 'mine.yaml', expected_failures='known.yaml'")("-n", workers)
    result.assert_outcomes(passed=2, xfailed=1, skipped=2)
    assert result.ret == 0
    result = with_suite(project, "Right, 'mine.yaml', expected_failures='known.yaml'")("-n", workers)
    assert result.ret == 1 and "XPASS deep" in result.stdout.str()


@pytest.mark.parametrize("workers", ["0", "2"])
def test_collected_yaml_gives_the_results_of_the_command_line(project, workers):
    options = ("--conformance-backend", "port.py:LastAxis", "--conformance-out", "from-pytest", "-n", workers)
    project.runpytest_subprocess(*options).assert_outcomes(passed=2, failed=1, skipped=2)
    project.run(
        sys.executable, "-m", "conformance", "run", project.path / "mine.yaml", "-b", "port.py:LastAxis", "--out", "cli"
    )
    ours, theirs = (json.loads((project.path / out / "results.json").read_text()) for out in ("from-pytest", "cli"))
    for key in ("results", "backends", "cases", "rules", "cases_hash", "complete"):
        assert ours[key] == theirs[key]
    assert (project.path / "from-pytest/index.html").exists()


def test_the_bundled_cases_can_be_collected(project):
    result = project.runpytest_subprocess("--conformance-backend=numpy", "--conformance-bundled", "-k", "accuracy/")
    assert result.ret == 0 and result.parseoutcomes()["passed"] > 150


def test_bad_input_is_an_error_and_not_a_skip(project):
    assert project.runpytest_subprocess("--conformance-backend", "nunpy").ret == pytest.ExitCode.USAGE_ERROR
    project.makefile(".yaml", mine=CASES.replace("bottoms: [1]", "botoms: [1]"))
    result = project.runpytest_subprocess("--conformance-backend", "numpy")
    assert result.ret != 0 and "mine.yaml:4: unknown key 'botoms'" in result.stdout.str()


def test_a_backend_is_closed_once_when_the_session_ends(project):
    project.makepyfile(
        test_port="""
        import gc
        from port import Right
        from conformance.testing import suite

        class Closing(Right):
            def close(self):
                print("closed", file=open("log", "a"))

        before, shared = gc.get_threshold(), Closing()
        test_one, test_two = suite(shared, "mine.yaml"), suite(shared, "mine.yaml")
        test_own = suite(Closing, "mine.yaml")

        def test_the_collector_is_left_alone():
            assert gc.get_threshold() == before
        """
    )
    assert project.runpytest_subprocess().ret == 0
    assert (project.path / "log").read_text() == "closed\n" * 2


def test_a_named_layer_that_is_only_skipped_fails_the_session(project):
    run = with_suite(project, "OnlyReLU, layers=['ReLU', 'TanH']")
    result = run()
    assert result.ret == 1 and "it does not support TanH" in result.stdout.str()
    assert run("-k", "relu/").ret == 0


@pytest.mark.parametrize("options", [[], ["-n", "2"]])
def test_checks_of_whole_models_go_into_the_sessions_report(pytester, options):
    save(pytester.path, data(2, 3) + layer("relu", "ReLU", "data"), {})
    pytester.makepyfile(
        """
        import pytest
        from conformance.testing import assert_matches

        def check(function):
            assert_matches(lambda x: function(x), "net.prototxt", "net.caffemodel")

        def test_right():
            check(lambda x: x.clip(0))

        def test_wrong():
            check(abs)

        def test_wrong_on_purpose():
            with pytest.raises(AssertionError):
                check(abs)

        def test_mistyped():
            assert_matches(abs, "no.prototxt", "net.caffemodel")
        """
    )
    session = ("--conformance-out", "out", *options, "-k")
    pytester.runpytest_subprocess(*session, "right or mistyped").assert_outcomes(passed=1, failed=1)
    assert run_verdict(read_results(pytester.path / "out")).startswith("Incomplete")
    pytester.runpytest_subprocess(*session, "not mistyped").assert_outcomes(passed=2, failed=1)
    run = read_results(pytester.path / "out")
    statuses = {result.backend: result.status for result in run.results}
    assert statuses == {"<lambda> in test_right": "pass", "<lambda> in test_wrong": "fail"}
    assert run.results[-1].rerun.endswith("::test_wrong") and "1 of 2 ports went wrong" in run_verdict(run)
