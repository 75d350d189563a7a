"""Choosing what runs ONNX graphs: the option, the shipped runtimes, and a runtime of one's own."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import conformance
from conformance import Call, InputError, Unavailable, Unsupported
from conformance.backends.registry import find_runtime, split_runtime
from conformance.schema.convert import to_layer

onnx = pytest.importorskip("onnx")
ort = pytest.importorskip("onnxruntime")

from conformance_onnx import OnnxPort, export_call  # noqa: E402
from conformance_onnx.graph import Graph  # noqa: E402

RUNTIMES = ["onnxruntime", "openvino", "opencv"]
CASE = """
    cases:
      - name: mine
        layer: {type: AbsVal}
        bottoms: [[[1, -2]]]
"""
DOUBLING = """
    from conformance_onnx.runtimes.onnxruntime import OnnxRuntime

    class Doubling(OnnxRuntime):
        def run(self, model, feeds):
            return [2 * values for values in super().run(model, feeds)]
"""


@pytest.fixture
def register(write, tmp_path, monkeypatch):
    """Registers a runtime for the commands that the test starts."""

    def add(name, target):
        (tmp_path / "engine-1.dist-info").mkdir()
        write("Name: engine\nVersion: 1\n", "engine-1.dist-info/METADATA")
        write(f"[conformance.runtimes]\n{name} = {target}\n", "engine-1.dist-info/entry_points.txt")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    return add


def names(run):
    return [backend["name"] for backend in run["backends"]]


def run_graph(port, build, bottom):
    g = Graph()
    g.output("top", build(g, g.input("bottom", bottom.shape)), bottom.shape)
    return port.run_graph(g.model(), {"bottom": bottom})["top"]


@pytest.mark.parametrize(
    ("spec", "backend", "runtime"),
    [
        ("onnx@openvino", "onnx", "openvino"),
        ("port.py:port@onnxruntime:CUDAExecutionProvider", "port.py:port", "onnxruntime:CUDAExecutionProvider"),
        ("job@2/port.py:port", "job@2/port.py:port", None),
        ("port@2.py:port", "port@2.py:port", None),
        ("job@2/port.py:port@opencv", "job@2/port.py:port", "opencv"),
        ("exec:serve user@board", "exec:serve user@board", None),
        ("onnx@engines/mine.py:Mine", "onnx", "engines/mine.py:Mine"),
        ("job@2/port.py:port@job@3/mine.py:Mine:fast", "job@2/port.py:port", "job@3/mine.py:Mine:fast"),
        ("./onnx@2/port.py:port", "./onnx@2/port.py:port", None),
    ],
)
def test_only_the_end_of_a_name_is_a_runtime(spec, backend, runtime):
    assert split_runtime(spec) == (backend, runtime)


def test_a_runtimes_class_is_found_in_a_file(write):
    path = write(DOUBLING, "doubling.py")
    found, option = find_runtime(f"{path}:Doubling")
    assert found.__name__ == "Doubling" and option is None
    assert find_runtime(f"{path}:Doubling:a.py:b") == (found, "a.py:b")
    assert find_runtime("onnxruntime:a.py:b") == (found.__base__, "a.py:b")
    with pytest.raises(Unavailable, match="did you mean 'Doubling'"):
        find_runtime(f"{path}:Dubling")
    with pytest.raises(InputError, match="does not exist"):
        find_runtime("missing.py:Doubling")
    with pytest.raises(InputError, match=r"write doubling\.py:ClassName"):
        find_runtime("doubling.py")


def test_the_option_applies_to_the_backends_that_run_graphs(cli, write, backend):
    backend("onnx@opencv")
    backends = ["-b", "numpy", "-b", "onnx", "-b", "onnx-stock", "-b", "onnx-inference@onnxruntime"]
    done = cli("run", write(CASE), *backends, "--runtime", "opencv", "--profile", "inference")
    assert done.returncode == 0, done.stdout
    assert names(done.run) == ["numpy", "onnx@opencv", "onnx-stock@opencv", "onnx-inference@onnxruntime"]
    assert list(done.run["backends"][1]["versions"]) == ["onnx", "opencv"]
    assert names(cli("run", write(CASE), "--runtime", "opencv").run) == ["onnx@opencv"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run -b numpy --runtime opencv", "numpy runs no ONNX graphs"),
        ("run -b numpy@opencv", "numpy runs no ONNX graphs"),
        ("run -b numpy -b onnx@onnxruntime --runtime opencv", "has nothing to run"),
        ("run -b exec:true --runtime opencv", "has nothing to run"),
        ("fuzz -b numpy --runtime opencv", "numpy runs no ONNX graphs"),
        ("run --runtime openvion", "did you mean 'openvino'"),
        ("run -b onnx@openvion", "did you mean 'openvino'"),
        ("run --runtime onnxruntime:NoSuchProvider", "has no provider 'NoSuchProvider'; it has"),
    ],
)
def test_a_runtime_that_cannot_be_used_is_refused(cli, arguments, message):
    done = cli(*arguments.split(), "--layer", "AbsVal")
    assert done.returncode == 2 and message in done.stdout + done.stderr


def test_a_failure_is_rerun_and_merged_under_the_name_of_its_runtime(cli, write, register):
    write(DOUBLING, "doubling.py")
    register("doubling", "doubling:Doubling")
    done = cli("run", write(CASE), "-b", "onnx-inference", "--runtime", "doubling", "--out", "reports/latest")
    (failure,) = [result for result in done.run["results"] if result["status"] == "fail"]
    assert failure["backend"] == "onnx-inference@doubling"
    rerun = cli(*shlex.split(failure["rerun"])[1:])
    assert rerun.returncode == 1 and "onnx-inference@doubling" in rerun.stdout

    cli("run", "cases.yaml", "-b", "onnx-inference", "--out", "default")
    merged = cli("report", "default", "reports/rerun", "--out", "reports/latest")
    assert names(merged.run) == ["onnx-inference", "onnx-inference@doubling"]

    fuzzed = cli("fuzz", "-b", "onnx", "--runtime", "doubling", "--layer", "AbsVal", "--cases", 3, "--seed", 0, "-j1")
    assert fuzzed.returncode == 1 and "-b onnx@doubling" in fuzzed.stdout


def test_the_example_runtime_runs_and_is_listed(cli, write, register):
    page = (Path(__file__).parents[2] / "docs/runtimes.md").read_text(encoding="utf-8")
    write(re.search(r"(?ms)^```python\n(# my_runtime.py.*?)^```", page)[1], "my_runtime.py")
    register("reference", "my_runtime:Reference")
    assert cli("run", write(CASE), "-b", "onnx-inference", "--runtime", "reference").returncode == 0
    listed = [line.split()[0] for line in cli("list", "runtimes").stdout.splitlines()]
    assert {"reference", *RUNTIMES} <= set(listed)


def test_a_runtime_in_a_file_runs_and_is_rerun(cli, write, tmp_path):
    (tmp_path / "engines").mkdir()
    write(DOUBLING, "engines/doubling.py")
    done = cli("run", write(CASE), "-b", "onnx-inference", "--runtime", "engines/doubling.py:Doubling")
    (failure,) = [result for result in done.run["results"] if result["status"] == "fail"]
    assert failure["backend"] == "onnx-inference@engines/doubling.py:Doubling"
    assert cli(*shlex.split(failure["rerun"])[1:]).returncode == 1


def test_a_users_port_is_left_as_it_was(write, backend):
    backend("onnx@opencv")

    class Port(OnnxPort):
        def close(self):
            pytest.fail("the port is the caller's to close")

    port = Port("mine")
    port.layer("AbsVal")(export_call)
    before = dict(vars(port))
    run = conformance.run([port, "numpy"], write(CASE), runtime="opencv", profile="inference")
    assert [info.name for info in run.backends] == ["mine@opencv", "numpy"]
    assert run.exit_status == 0 and vars(port) == before
    with pytest.raises(InputError, match="runs no ONNX graphs"):
        conformance.run(conformance.ArrayPort(), write(CASE), runtime="opencv")


def test_a_port_can_state_its_runtime(write, backend):
    backend("onnx@opencv")
    port = OnnxPort("mine", runtime="opencv")
    port.layer("AbsVal")(lambda call: export_call(Call(to_layer({"type": "TanH"}), call.bottoms)))
    for runtime, used in ((None, "opencv"), ("onnxruntime", "onnxruntime")):
        run = conformance.run(port, write(CASE), runtime=runtime, profile="inference")
        assert list(run.backends[0].versions) == ["onnx", used]
        assert run.results[0].backend == f"mine@{used}" and f"@{used} -k" in run.results[0].rerun


def test_pytest_takes_a_runtime(pytester, backend):
    backend("onnx@opencv")
    pytester.makefile(".yaml", cases=CASE)
    pytester.makepyfile(
        "from conformance.testing import suite\n"
        "test_it = suite('onnx-stock', 'cases.yaml', profile='inference', runtime='opencv')"
    )
    done = pytester.runpytest_subprocess("--conformance-backend=onnx-inference", "--conformance-runtime=opencv")
    done.assert_outcomes(passed=2, skipped=1)
    assert "onnx-stock@opencv" in done.stdout.str() and "onnx-inference@opencv" in done.stdout.str()
    for backends in ([], ["--conformance-backend=numpy"]):
        done = pytester.runpytest_subprocess(*backends, "--conformance-runtime=opencv")
        assert done.ret == pytest.ExitCode.USAGE_ERROR


def test_torch_export_takes_a_runtime(write, backend):
    backend("onnx@opencv")
    run = conformance.run(backend("torch-export"), write(CASE), runtime="opencv", profile="inference")
    assert run.exit_status == 0 and list(run.backends[0].versions) == ["torch", "onnxscript", "onnx", "opencv"]


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_an_operator_that_a_runtime_lacks_is_unsupported(backend, runtime):
    with pytest.raises(Unsupported, match="NoSuchOperator"):
        run_graph(backend(f"onnx@{runtime}"), lambda g, x: g.NoSuchOperator(x), np.ones((1, 2), np.float32))


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_a_runtime_computes_in_float32(backend, runtime):
    bottom = np.full((8, 64), 1 + 2.0**-20, np.float32)
    top = run_graph(backend(f"onnx@{runtime}"), lambda g, x: x @ np.eye(64, dtype=np.float32), bottom)
    assert np.array_equal(top, bottom)


@pytest.fixture
def listed_cuda(monkeypatch):
    """An ONNX Runtime that lists the CUDA provider. Its sessions run on the CPU, and say that they use `started`."""
    real_session = ort.InferenceSession

    class Session:
        started = ("CUDAExecutionProvider", "CPUExecutionProvider")

        def __init__(self, graph, options, providers, enable_fallback):
            assert providers == [("CUDAExecutionProvider", {"use_tf32": "0"})] and not enable_fallback
            assert options.get_session_config_entry("session.disable_cpu_ep_fallback") == "1"
            if b"Tanh" in graph:
                raise RuntimeError("some nodes are assigned to the CPU")
            self.run = real_session(graph, providers=["CPUExecutionProvider"]).run

        def get_providers(self):
            return self.started

    monkeypatch.setattr(ort, "get_available_providers", lambda: list(Session.started))
    monkeypatch.setattr(ort, "InferenceSession", Session)
    return Session


def test_an_accelerator_states_its_device_and_leaves_no_node_to_the_cpu(listed_cuda):
    port, bottom = OnnxPort(runtime="onnxruntime:CUDAExecutionProvider"), np.ones(2, np.float32)
    assert port.device == "cuda" and run_graph(port, lambda g, x: -x, bottom).tolist() == [-1, -1]
    with pytest.raises(Unsupported, match="assigned to the CPU"):
        run_graph(port, lambda g, x: g.Tanh(x), bottom)


def test_a_provider_that_does_not_start_is_not_replaced_by_the_cpu(listed_cuda, monkeypatch):
    monkeypatch.setattr(listed_cuda, "get_providers", lambda self: ["CPUExecutionProvider"])
    with pytest.raises(Unavailable, match="did not start"):
        OnnxPort(runtime="onnxruntime:CUDAExecutionProvider")


def test_openvino_sends_no_telemetry_and_leaves_the_home_alone(backend, write, tmp_path):
    backend("onnx@openvino")
    write("raise SystemExit('the telemetry was imported')", "openvino_telemetry.py")  # It hides the real one.
    (home := tmp_path / "home").mkdir()
    environment = {key: value for key, value in os.environ.items() if key != "CI" and not key.startswith("XDG_")}
    environment["HOME"] = str(home)

    def python(code):
        command = [sys.executable, "-c", code]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    write(CASE)
    done = python("import conformance; exit(conformance.run('onnx', 'cases.yaml', runtime='openvino').exit_status)")
    assert done.returncode == 0, done.stderr
    assert list(home.iterdir()) == []
    assert "the telemetry was imported" in python("import openvino").stderr  # So the test would have seen it.


def test_the_default_runtime_imports_no_other():
    code = "import sys, conformance_onnx; conformance_onnx.OnnxPort(); print({'cv2', 'openvino'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
