"""Times the harness through each interface, beside ONNX's own backend test on ONNX Runtime."""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from timing import header, row, time_command

from conformance.cases.load import select

# What ONNX Runtime's users run: every node test of the onnx package.
ONNX_TEST = """
import sys, unittest, warnings
warnings.simplefilter("ignore")
import onnx.backend.test, onnxruntime, onnxruntime.backend
onnxruntime.set_default_logger_severity(4)
tests = onnx.backend.test.BackendTest(onnxruntime.backend).test_cases["OnnxBackendNodeModelTest"]
names = [name for name in dir(tests) if name.startswith(sys.argv[1]) and name.endswith("_cpu")]
outcome = unittest.TestResult()
unittest.TestSuite(map(tests, names)).run(outcome)
print("ran", outcome.testsRun)
"""
API = "import conformance, sys; sys.exit(conformance.run('numpy', sys.argv[1:]).exit_status)"
EMPTY = "import pytest\n@pytest.mark.parametrize('i', range({count}))\ndef test(i): pass\n"
CLI, PYTEST = (sys.executable, "-m", "conformance"), (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider")


def in_turns(*commands, rounds=3):
    """Each command's median run. They take turns, so that a slow spell of the machine hits all alike."""
    runs = [[time_command(*command) for command in commands] for _ in range(rounds)]
    return [sorted(own)[rounds // 2] for own in zip(*runs)]


def latest_results():
    return json.loads(Path("reports/latest/results.json").read_text())["results"]


def against_onnx(case_id):
    """Print the comparison with ONNX's backend test, for one case and for all."""
    their_test = (sys.executable, "-c", ONNX_TEST)
    header("From a cold start", "ONNX's backend test", "Ours", "Ratio")

    ours, theirs = in_turns((*CLI, "run", "-b", "numpy", "-k", case_id), (*their_test, "test_softmax_axis_1_cpu"))
    ratio = theirs.seconds / ours.seconds
    row("One case (ours on `numpy`)", f"{theirs.seconds:.2f} s", f"{ours.seconds:.2f} s", f"{ratio:.1f}")

    ours, theirs = in_turns((*CLI, "run", "-b", "onnx"), (*their_test, "test_"))
    our_cases = len({result["case"] for result in latest_results()})
    their_cases = int(re.findall(r"ran (\d+)", theirs.output)[-1])
    our_rate, their_rate = our_cases / ours.seconds, their_cases / theirs.seconds
    row(
        "The whole suite on ONNX Runtime",
        f"{their_cases:,} cases, {their_rate:.0f} a second",
        f"{our_cases:,} cases, {our_rate:.0f} a second",
        f"{our_rate / their_rate:.1f}",
    )


def interfaces():
    """Print the cost of the bundled cases through each interface. It counts them in the results of the last run."""
    checks = len(latest_results())
    Path("test_suite.py").write_text("from conformance.testing import suite\ntest_caffe = suite('numpy')\n")
    Path("test_empty.py").write_text(EMPTY.format(count=checks))
    Path("none").mkdir()
    commands = {
        "`conformance run`": (*CLI, "run", "-b", "numpy"),
        "The same with `--jobs 1`": (*CLI, "run", "-b", "numpy", "--jobs", 1),
        "`conformance.run` in Python": (sys.executable, "-c", API),
        "pytest, collected": (*PYTEST, "--conformance-backend=numpy", "--conformance-bundled", "none"),
        "pytest, `suite`": (*PYTEST, "test_suite.py"),
        "The same with `-n auto`": (*PYTEST, "test_suite.py", "-n", "auto"),
        "pytest, as many empty tests": (*PYTEST, "test_empty.py"),
    }
    runs = [time_command(*command) for command in commands.values()]
    header(f"{checks:,} bundled checks on `numpy`", "Seconds", "Times the command", "Peak MiB")
    for label, (seconds, memory, _) in zip(commands, runs):
        row(label, f"{seconds:.2f}", f"{seconds / runs[0].seconds:.1f}", f"{memory:,.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        against_onnx(select(layers=["Softmax"]).cases[0].id)
        interfaces()
