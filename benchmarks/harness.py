"""Times the harness through each interface, beside ONNX's own backend test on ONNX Runtime."""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from timing import best, header, row, time_command

import conformance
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
MANY = """cases:
  - name: many
    matrix: {{rows: {rows}, classes: {classes}}}
    layer: {{type: SoftmaxWithLoss}}
    bottoms: [{{shape: [$rows, $classes], normal: {{}}}}, {{shape: [$rows], labels: {{classes: $classes}}}}]
"""
LARGE = "cases: [{{name: large, layer: {{type: Softmax}}, bottoms: [{{shape: [{rows}, 1024], normal: {{}}}}]}}]"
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


def sizes(case_id):
    """Print the time and memory of each command, and how they grow with many cases and with large ones."""
    Path("2500.yaml").write_text(MANY.format(rows=list(range(5, 101, 10)), classes=list(range(1, 251))))
    Path("25000.yaml").write_text(MANY.format(rows=list(range(1, 101)), classes=list(range(1, 251))))
    Path("100MB.yaml").write_text(LARGE.format(rows=26214))
    commands = {
        "`run` (bundled cases; numpy, torch, onnx)": (*CLI, "run"),
        "`list cases`": (*CLI, "list", "cases"),
        "`list rules`": (*CLI, "list", "rules"),
        "`show CASE`": (*CLI, "show", case_id),
        "`fuzz -b numpy --cases 2000`": (*CLI, "fuzz", "-b", "numpy", "--cases", 2000, "--seed", 0),
    }
    for count in (2500, 25000):
        file = f"{count}.yaml"
        commands[f"`run`, {count:,} cases"] = (*CLI, "run", file, "-b", "numpy", "--out", count)
        commands[f"`conformance.run`, {count:,} cases"] = (sys.executable, "-c", API, file)
        commands[f"`report` of those {count:,}"] = (*CLI, "report", count, "--out", "again")
    commands["pytest, 2,500 cases"] = (*PYTEST, "--conformance-backend=numpy", "2500.yaml")
    commands["`run`, a Softmax of 100 MB"] = (*CLI, "run", "100MB.yaml", "-b", "numpy")
    commands["`conformance.run`, the same"] = (sys.executable, "-c", API, "100MB.yaml")
    commands["pytest, the same"] = (*PYTEST, "--conformance-backend=numpy", "100MB.yaml")
    header("Command", "Seconds", "Peak MiB")
    for label, command in commands.items():
        seconds, memory, _ = time_command(*command)
        row(label, f"{seconds:.2f}", f"{memory:,.0f}")


def isolation():
    """Print what it costs to run the 2,500 cases that `sizes` wrote in a worker process."""
    here = best(lambda: conformance.run("numpy", "2500.yaml", isolate=False, jobs=1))
    in_worker = best(lambda: conformance.run("numpy", "2500.yaml", isolate=True, jobs=1))
    print(f"\nA worker process adds {(in_worker - here) / 2500 * 1e3:.2f} ms to a small case.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        case_id = select(layers=["Softmax"]).cases[0].id
        against_onnx(case_id)
        interfaces()
        sizes(case_id)
        isolation()
