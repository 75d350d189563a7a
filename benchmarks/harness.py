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
CLI, PYTEST = (sys.executable, "-m", "conformance"), (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider")


def timed(*command, repeat=3):
    """The best time of a command from a cold start, the peak memory of its largest process, and its output."""
    times = []
    for _ in range(repeat):
        with tempfile.TemporaryFile("w+") as log:
            began = time.perf_counter()
            process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
            times.append(time.perf_counter() - began)
            process.returncode = os.waitstatus_to_exitcode(status)
            log.seek(0)
            output = log.read()
        if process.returncode:
            raise SystemExit(f"{command} failed:\n{output[-2000:]}")
    return min(times), usage.ru_maxrss / 1024, output


def against_onnx():
    one = select(layers=["Softmax"]).cases[0].id
    ours_one = timed(*CLI, "run", "-b", "numpy", "-k", one, repeat=7)[0]
    theirs_one = timed(sys.executable, "-c", ONNX_TEST, "test_softmax_axis_1_cpu")[0]
    ours = timed(*CLI, "run", "-b", "onnx")[0]
    cases = len({result["case"] for result in json.loads(Path("reports/latest/results.json").read_text())["results"]})
    theirs, _, output = timed(sys.executable, "-c", ONNX_TEST, "test_", repeat=2)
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


def interfaces(one):
    api = "import conformance, sys; sys.exit(conformance.run('numpy', sys.argv[1:]).exit_status)"
    Path("test_suite.py").write_text("from conformance.testing import suite\ntest_caffe = suite('numpy')\n")
    Path("2500.yaml").write_text(MANY.format(rows=list(range(5, 101, 10)), classes=list(range(1, 251))))
    Path("25000.yaml").write_text(MANY.format(rows=list(range(1, 101)), classes=list(range(1, 251))))
    Path("100MB.yaml").write_text(LARGE.format(rows=26214))
    Path("1GB.yaml").write_text(LARGE.format(rows=262144))
    commands = {
        "`run` (bundled cases; numpy, torch, onnx)": (*CLI, "run"),
        "`run -b numpy`": (*CLI, "run", "-b", "numpy"),
        "`run -b numpy --jobs 1`": (*CLI, "run", "-b", "numpy", "--jobs", 1),
        "The same through `conformance.run`": (sys.executable, "-c", api),
        "The same through pytest, `suite`": (*PYTEST, "test_suite.py"),
        "The same with `-n auto`": (*PYTEST, "test_suite.py", "-n", "auto"),
        "The same through pytest, collected": (*PYTEST, "--conformance-backend=numpy", "--conformance-bundled", "none"),
        "`list cases`": (*CLI, "list", "cases"),
        "`list rules`": (*CLI, "list", "rules"),
        "`show CASE`": (*CLI, "show", one),
        "`fuzz -b numpy --cases 2000`": (*CLI, "fuzz", "-b", "numpy", "--cases", 2000, "--seed", 0),
    }
    Path("none").mkdir()
    for count in (2500, 25000):
        file = f"{count}.yaml"
        commands[f"`run`, {count:,} cases"] = (*CLI, "run", file, "-b", "numpy", "--out", count)
        commands[f"`report` of those {count:,}"] = (*CLI, "report", count, "--out", "again")
        commands[f"pytest, {count:,} cases"] = (*PYTEST, "--conformance-backend=numpy", file)
    for size in ("100MB", "1GB"):
        commands[f"`run`, a Softmax of {size[:-2]} {size[-2:]}"] = (*CLI, "run", f"{size}.yaml", "-b", "numpy")
    header("Command", "Seconds", "Peak MB")
    for label, command in commands.items():
        seconds, memory, _ = timed(*command, repeat=1)
        row(label, f"{seconds:.2f}", f"{memory:,.0f}")


def isolation():
    here, apart = (best(lambda i=i: conformance.run("numpy", "2500.yaml", isolate=i, jobs=1)) for i in (False, True))
    print(f"\nA worker process adds {(apart - here) / 2.5:.2f} ms to a small case.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        interfaces(against_onnx())
        isolation()
