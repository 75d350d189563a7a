"""Times the harness through each interface, beside ONNX's own backend test on ONNX Runtime."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import best, header, row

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


def timed(*command):
    """The time of a command from a cold start, the peak memory of its largest process, and its output."""
    with tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode:
        raise SystemExit(f"{command} failed:\n{output[-2000:]}")
    return seconds, usage.ru_maxrss / 1024, output


def in_turns(*commands, rounds=5):
    """Each command's median run. They take turns, so that a slow spell of the machine hits all alike."""
    runs = [[timed(*command) for command in commands] for _ in range(rounds)]
    return [sorted(own)[rounds // 2] for own in zip(*runs)]


def latest_results():
    return json.loads(Path("reports/latest/results.json").read_text())["results"]


def against_onnx():
    one, their_test = select(layers=["Softmax"]).cases[0].id, (sys.executable, "-c", ONNX_TEST)
    singles = in_turns((*CLI, "run", "-b", "numpy", "-k", one), (*their_test, "test_softmax_axis_1_cpu"))
    (ours_one, _, _), (theirs_one, _, _) = singles
    (ours, _, _), (theirs, _, output) = in_turns((*CLI, "run", "-b", "onnx"), (*their_test, "test_"))
    cases = len({result["case"] for result in latest_results()})
    their_cases = int(re.findall(r"ran (\d+)", output)[-1])
    header("From a cold start", "ONNX's backend test", "Ours", "Ratio")
    row("One case (ours on `numpy`)", f"{theirs_one:.2f} s", f"{ours_one:.2f} s", f"{theirs_one / ours_one:.1f}")
    rates = their_cases / theirs, cases / ours
    row(
        "The whole suite on ONNX Runtime",
        f"{their_cases:,} cases, {rates[0]:.0f} a second",
        f"{cases:,} cases, {rates[1]:.0f} a second",
        f"{rates[1] / rates[0]:.1f}",
    )
    return one


def interfaces():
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
    runs = in_turns(*commands.values(), rounds=3)
    header(f"{checks:,} bundled checks on `numpy`", "Seconds", "Times the command", "Peak MiB")
    for label, (seconds, memory, _) in zip(commands, runs):
        row(label, f"{seconds:.2f}", f"{seconds / runs[0][0]:.1f}", f"{memory:,.0f}")


def sizes(one):
    Path("2500.yaml").write_text(MANY.format(rows=list(range(5, 101, 10)), classes=list(range(1, 251))))
    Path("25000.yaml").write_text(MANY.format(rows=list(range(1, 101)), classes=list(range(1, 251))))
    Path("100MB.yaml").write_text(LARGE.format(rows=26214))
    Path("1GB.yaml").write_text(LARGE.format(rows=262144))
    commands = {
        "`run` (bundled cases; numpy, torch, onnx)": (*CLI, "run"),
        "`list cases`": (*CLI, "list", "cases"),
        "`list rules`": (*CLI, "list", "rules"),
        "`show CASE`": (*CLI, "show", one),
        "`fuzz -b numpy --cases 2000`": (*CLI, "fuzz", "-b", "numpy", "--cases", 2000, "--seed", 0),
    }
    for count in (2500, 25000):
        file = f"{count}.yaml"
        commands[f"`run`, {count:,} cases"] = (*CLI, "run", file, "-b", "numpy", "--out", count)
        commands[f"`conformance.run`, {count:,} cases"] = (sys.executable, "-c", API, file)
        commands[f"`report` of those {count:,}"] = (*CLI, "report", count, "--out", "again")
        commands[f"pytest, {count:,} cases"] = (*PYTEST, "--conformance-backend=numpy", file)
    for size in ("100MB", "1GB"):
        commands[f"`run`, a Softmax of {size[:-2]} {size[-2:]}"] = (*CLI, "run", f"{size}.yaml", "-b", "numpy")
    commands["`conformance.run`, the same"] = (sys.executable, "-c", API, "1GB.yaml")
    commands["pytest, the same"] = (*PYTEST, "--conformance-backend=numpy", "1GB.yaml")
    header("Command", "Seconds", "Peak MiB")
    for label, command in commands.items():
        seconds, memory, _ = timed(*command)
        row(label, f"{seconds:.2f}", f"{memory:,.0f}")


def isolation():
    here, apart = (best(lambda i=i: conformance.run("numpy", "2500.yaml", isolate=i, jobs=1)) for i in (False, True))
    print(f"\nA worker process adds {(apart - here) / 2.5:.2f} ms to a small case.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        one = against_onnx()
        interfaces()
        sizes(one)
        isolation()
