"""`verify` and `export` as users call them."""

import json
import subprocess
import sys

import numpy as np
import onnx
import onnxruntime
import pytest

from model.nets import CLASSIC, RESIDUAL, data, fc, layer, save, seeded_weights

WRONG_BACKEND = """
import os
from dataclasses import replace
from conformance import Backend, Unsupported
from conformance.backends.registry import golden

class Port(Backend):
    def run(self, call):
        outputs = golden(call)
        if call.layer.type == "LRN":
            raise Unsupported("LRN")
        if call.layer.type == "Softmax":
            os._exit(3)
        if call.layer.convolution_param.group > 1:
            return replace(outputs, tops=[outputs.tops[0] * 1.002])
        return outputs
"""


@pytest.fixture
def command(tmp_path):
    def call(*arguments, start=("-m", "conformance")):
        done = subprocess.run([sys.executable, *start, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        return done.returncode, done.stdout + done.stderr

    return call


def test_export_writes_a_clean_graph_that_verifies(command, tmp_path):
    files = save(tmp_path, RESIDUAL)
    assert command("export", *files, "-o", "net.onnx")[0] == 0
    model = onnx.load(tmp_path / "net.onnx")
    onnx.checker.check_model(model, full_check=True)
    assert [entry.name for entry in (*model.graph.input, *model.graph.output)] == ["data", "prob"]
    ordinary = {"Conv", "BatchNormalization", "Mul", "Add", "Sum", "Relu", "MaxPool", "GlobalAveragePool", "Flatten"}
    assert {node.op_type for node in model.graph.node} <= ordinary | {"Gemm", "Softmax"}
    session = onnxruntime.InferenceSession(tmp_path / "net.onnx")
    assert session.run(None, {"data": np.ones((7, 3, 10, 12), "f4")})[0].shape == (7, 5)

    np.save(tmp_path / "x.npy", np.ones((3, 3, 10, 12), np.uint8))
    status, text = command("verify", *files, "--onnx", "net.onnx", "--input", "x.npy")
    assert status == 0 and "Compared on 1 input" in text

    weights = seeded_weights(files[0])
    weights["scale3"][0] *= 1.02
    status, text = command("verify", *save(tmp_path, RESIDUAL, weights), "--onnx", "net.onnx", "--out", "out")
    assert status == 1 and "First guilty layer: scale3 (Scale)" in text
    steps = json.loads((tmp_path / "out/results.json").read_text())["networks"][0]["steps"]
    assert [step["status"] for step in steps[10:13]] == ["pass", "fail", "downstream"]


def test_a_net_that_fixes_its_batch_keeps_it(command, tmp_path):
    text = (
        data(2, 6) + layer("all", "Reshape", "data", extra="reshape_param { shape { dim: [1, 12] } }") + fc("fc", "all")
    )
    assert command("export", *save(tmp_path, text), "-o", "net.onnx")[0] == 0
    assert onnxruntime.InferenceSession(tmp_path / "net.onnx").get_inputs()[0].shape == [2, 6]


def test_export_writes_nothing_that_fails(command, tmp_path):
    broken = "import conformance_onnx.layers.softmax as s; s.probabilities = lambda g, x, axis: g.Sigmoid(x)"
    start = ("-c", f"{broken}; from conformance.cli import main; main()")
    status, text = command("export", *save(tmp_path, CLASSIC), "-o", "net.onnx", start=start)
    assert status == 1 and "First guilty layer: prob" in text
    assert not (tmp_path / "net.onnx").exists()


def test_a_backend_on_seeded_weights(command, tmp_path):
    status, text = command("verify", save(tmp_path, RESIDUAL)[0], "-b", "onnx", "--backward", "--shape", "3,3,8,9")
    assert status == 0 and "the weights are seeded" in text and "batch size" not in text
    results = json.loads((tmp_path / "reports/latest/results.json").read_text())["results"]
    assert {result["check"] for result in results} == {"forward", "backward"}
    status, text = command("verify", save(tmp_path, data(10, 3) + fc("fc", "data"))[0], "-b", "numpy")
    assert status == 0 and "The batch size is 2, not 10" in text


def test_a_failing_layer_is_named_and_saved(command, tmp_path):
    (tmp_path / "port.py").write_text(WRONG_BACKEND)
    status, text = command("verify", *save(tmp_path, CLASSIC), "-b", "port.py:Port", "--save", "failing.yaml")
    assert status == 1 and "First guilty layer: right (Convolution)" in text
    assert "would leave out: 1 LRN" in text and "3 crash" in text
    assert command("run", "failing.yaml", "-b", "port.py:Port")[0] == 1
    assert command("run", "failing.yaml", "-b", "numpy")[0] == 0


def test_bad_graphs_and_bad_usage(command, tmp_path):
    files = save(tmp_path, CLASSIC)
    (tmp_path / "junk.onnx").write_text("not a graph")
    without_onnx = ("-c", "import sys; sys.modules['onnxruntime'] = None; from conformance.cli import main; main()")
    for arguments, options, expected, words in (
        (["--onnx", "junk.onnx"], {}, 1, "the graph does not load"),
        (["--onnx", "absent.onnx"], {}, 2, "absent.onnx: cannot read it"),
        (["--onnx", "junk.onnx"], {"start": without_onnx}, 2, "the extra [onnx]"),
        (["-b", "numpy", "--shape", "dta=1,2"], {}, 2, "did you mean 'data'"),
        ([], {}, 2, "either --onnx FILE or -b BACKEND"),
    ):
        status, text = command("verify", *files, *arguments, **options)
        assert status == expected and words in text
