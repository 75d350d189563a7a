"""The ports that are built from the frameworks' own operators and exporter, and what the suite finds in them."""

import json
import subprocess
import sys
from importlib import resources

import numpy as np
import pytest

import conformance
from conformance.schema.convert import to_layer

MEASURED = {"torch": "2.13.", "onnxruntime": "1.32."}  # Other releases have other faults.


def run_with_its_file(backend, name, out, *arguments):
    versions = backend(name).versions
    if not all(versions.get(library, release).startswith(release) for library, release in MEASURED.items()):
        pytest.skip(f"the expected failures are those of {MEASURED}")
    failures = resources.files(f"conformance_{name.replace('-', '_')}") / "expected-failures.yaml"
    command = ["run", "-b", name, "--expected-failures", str(failures), "--out", str(out), *arguments]
    done = subprocess.run([sys.executable, "-m", "conformance", *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    run = json.loads((out / "results.json").read_text())
    assert run["notes"] == []
    return run["results"]


@pytest.mark.parametrize("name", ["torch-stock", "onnx-stock"])
@pytest.mark.slow
def test_a_stock_port_fails_only_as_its_file_says(backend, name, tmp_path):
    results = run_with_its_file(backend, name, tmp_path)
    blamed = {result.get("rule") for result in results}
    assert {"accuracy.ties", "softmax_with_loss.floor", "softmax_with_loss.all-ignored"} <= blamed
    plain = {result.get("cause") for result in results if result.get("rule", "").endswith((".forward", ".backward"))}
    assert all("as if eps were 0;" in cause for cause in plain - {None})  # ONNX Runtime's MVN has none.


def test_the_exported_library_conforms_forward(backend, tmp_path):
    results = run_with_its_file(backend, "torch-export", tmp_path, "-k", "/two-pixels", "--jobs", "1")
    assert {(result["check"], result["status"]) for result in results} == {
        ("forward", "pass"),
        ("backward", "unsupported"),
    }


@pytest.mark.parametrize(
    "case",
    [
        "batch_norm/moving-sums",
        "batch_norm/eps-cancels-the-variance",
        "batch_norm/eps-values[eps=1e-08,weight=50]",
        "multinomial_logistic_loss/non-finite[p=inf,label=0]",
        "arg_max/best-first[k=2]",
    ],
)
def test_layers_with_a_path_for_export_conform(backend, case):
    assert conformance.run(backend("torch-export"), filter=case).exit_status == 0


def test_another_port_is_run_as_exported_and_not_eagerly(backend):
    exporter = type(backend("torch-export"))
    import torch

    from conformance_torch import TorchPort

    port = TorchPort()
    port.layer("AbsVal")(lambda call, x: x * (2 if torch.onnx.is_in_onnx_export() else 1))
    call = conformance.Call(to_layer({"type": "AbsVal"}), [np.array([3], np.float32)])
    assert exporter(port).run(call).tops[0].tolist() == [6]
    with pytest.raises(conformance.Unsupported):
        exporter(port).run(conformance.Call(to_layer({"type": "TanH"}), call.bottoms))
