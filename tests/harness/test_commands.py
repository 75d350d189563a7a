"""`run`, `list` and `show` as a user meets them."""

import shlex
import subprocess
import sys

import pytest

from conformance.check.judge import SMALL_CASE
from conformance.report.load import read_results

WRONG = """
    import numpy as np
    from conformance import ArrayPort

    port = ArrayPort("mine")

    @port.layer("Softmax")
    def softmax(call, x):
        powers = np.exp(x - x.max(-1, keepdims=True))
        return powers / powers.sum(-1, keepdims=True)
"""
CASES = """
    cases:
      - {name: flat, layer: {type: Softmax}, bottoms: [[[1, 2]]]}
      - {name: "it's $(deep)", layer: {type: Softmax}, bottoms: [[[[0, 1], [2, 1]]]]}
      - {name: "it's $(deep) too", layer: {type: Softmax}, bottoms: [[[[0, 1, 2], [2, 1, 2]]]]}
"""


def test_a_failure_is_explained_and_its_rerun_command_runs_it_alone(cli, write, tmp_path):
    write(WRONG, "my port.py")
    done = cli("run", write(CASES), "-b", "my port.py:port")
    assert done.returncode == 1
    for words in ("mine breaks softmax.spatial", "tops[0]: 4 of 4 values differ", "index [0, ", "expected", "allowed"):
        assert words in done.stdout
    assert "it's $(deep)" in (tmp_path / "reports/latest/index.html").read_text().replace("\\u0027", "'")
    rerun = next(line for line in done.stdout.splitlines() if "rerun: " in line).partition("rerun: conformance")[2]
    assert cli(*shlex.split(rerun)).run == done.run, "the report that it was copied from stays"
    again = [(r.case, r.check, r.status) for r in read_results(tmp_path / "reports/rerun").results]
    assert again == [("it's $(deep)", "forward", "fail"), ("it's $(deep)", "backward", "unsupported")]


def test_a_backend_that_passes_nothing_does_not_conform(cli, write):
    write(WRONG, "port.py")
    done = cli("run", "-b", "port.py:port", "--layer", "Accuracy")
    assert done.returncode == 1 and "mine passed nothing" in done.stdout


def test_the_default_backends_run_or_say_why_not(cli, write):
    done = cli("run", write(CASES))
    assert done.returncode == 0
    assert [backend["name"] for backend in done.run["backends"]] == ["numpy", "torch", "torch-cuda", "onnx"]
    for backend in done.run["backends"]:
        ran = any(result["backend"] == backend["name"] for result in done.run["results"])
        assert ran != (f"{backend['name']} cannot run: " in done.stdout)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run -b nunpy", "did you mean 'numpy'"),
        ("run --layer Acuracy", "did you mean 'Accuracy'"),
        ("run --layer Softmax -k no-such-case", "no case matches"),
        ("run missing.yaml", "missing.yaml: cannot read it"),
        ("run .", "no .yaml case files"),
        ("run --shard 3/2", "I/N"),
        ("run --layer Softmax -b numpy --out /dev/null/x", "cannot write"),
        ("rnu", "did you mean 'run'"),
        ("show softmax/", "name one of them"),
    ],
)
def test_bad_usage_exits_2(cli, arguments, words):
    done = cli(*arguments.split())
    assert done.returncode == 2 and words in done.stderr


def test_list_and_show(cli):
    assert "accuracy.ties" in cli("list", "rules", "--layer", "Accuracy").stdout
    assert "SoftmaxWithLoss" in cli("list", "layers").stdout
    backends = cli("list", "backends").stdout
    assert "float32, cpu, numpy" in backends and "torch-cuda" in backends
    first = cli("list", "cases", "--layer", "Softmax").stdout.splitlines()[0]
    shown = cli("show", first).stdout
    assert 'type: "Softmax"' in shown and "a recording of Caffe 1.0" in shown and "tops[0]" in shown


def test_shards_and_jobs_give_the_results_of_a_single_run(cli, write, tmp_path):
    write(WRONG, "port.py")
    run = ("run", "-b", "port.py:port", "--layer", "Softmax")
    single = cli(*run, "--jobs", 1).run["results"]
    assert cli(*run, "--jobs", 3).run["results"] == single
    for i in (1, 2, 3):
        cli(*run, "--shard", f"{i}/3", "--out", f"shard{i}")

    def in_order(results):
        """A run looks for the causes of only a few of its larger failures, so a shard may explain more of them."""
        diagnosis = dict.fromkeys(("rule", "cause", "observations"))
        comparable = [result | diagnosis if result["size"] > SMALL_CASE else result for result in results]
        return sorted(comparable, key=lambda result: (result["case"], result["check"]))

    merged = cli("report", "shard1", "shard2", "shard3", "--out", "reports/latest")
    assert in_order(merged.run["results"]) == in_order(single) and merged.run["complete"]
    assert not cli("report", "shard1", "shard3", "--out", "reports/latest").run["complete"]


def test_the_harness_imports_no_framework():
    code = (
        "import sys, conformance; conformance.run('numpy', layers='Softmax');"
        "print({'torch', 'onnx', 'onnxruntime', 'cv2', 'hypothesis', 'rich', 'pytest'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize(("error", "words"), [("MemoryError()", "not enough memory"), ("KeyError(1)", "this is a bug")])
def test_a_fault_of_the_harness_is_no_verdict(tmp_path, error, words):
    broken = f"import conformance.running.runner as runner\ndef run(*a, **k): raise {error}\nrunner.run = run"
    code = f"{broken}\nfrom conformance.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code, "run"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and words in done.stderr


def test_caffe_install_names_the_platform_that_it_cannot_serve(cli, tmp_path):
    done = cli("caffe", "install", env={"XDG_CACHE_HOME": str(tmp_path), "CONDA_SUBDIR": "osx-arm64"})
    assert done.returncode == 2 and "osx-arm64" in done.stderr and "CONFORMANCE_CAFFE_PYTHON" in done.stderr


def test_show_prints_the_parameters_that_a_port_can_read(cli, write):
    layer = "{type: Pooling, pooling_param: {kernel_size: 2, stride_h: 2, stride_w: 1}}"
    cases = write(f"cases: [{{name: a, layer: {layer}, bottoms: [{{shape: [1, 1, 4, 4], normal: {{}}}}]}}]")
    [line] = [line for line in cli("show", cases).stdout.splitlines() if line.startswith("call.definition: Pooling(")]
    assert "kernel=2, stride=1" in line and "top_shapes=[(1, 1, 2, 3)]" in line
