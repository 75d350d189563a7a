"""Times every command and Python entry point on a small job, on a usual one and on ten times that.

Each runs from a cold start in a process of its own. Name `cases`, `tensors` or `models` to time only that part.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from models import fc, layer, normalised, relu
from timing import header, row, time_command

from conformance.model import load_model
from harness import API, CLI, PYTEST

MANY = """cases:
  - name: many
    matrix: {{rows: {rows}, classes: {classes}}}
    layer: {{type: SoftmaxWithLoss}}
    bottoms: [{{shape: [$rows, $classes], normal: {{}}}}, {{shape: [$rows], labels: {{classes: $classes}}}}]
"""
LARGE = "cases: [{{name: large, layer: {{type: Softmax}}, bottoms: [{{shape: [{rows}, 1024], normal: {{}}}}]}}]"
SUITE = "from conformance.testing import suite\ntest_caffe = suite('numpy', 'cases.yaml')\n"
READ = "from conformance.report.load import read_results; read_results('right')"
# It adds the positions' losses up, where Caffe takes their mean.
WRONG_PORT = """
import numpy as np
from conformance import ArrayPort
port = ArrayPort("wrong")
@port.layer("SoftmaxWithLoss")
def loss(call, scores, labels):
    return np.sum(np.log(np.exp(scores).sum(1)) - scores[np.arange(len(labels)), labels.astype(int)])
"""
MODEL = """
import numpy as np
from conformance.model import load_model, load_solver
x, y = np.random.default_rng(0).standard_normal((2, 3, 16, 16), "f4"), np.float32([1, 2])
"""
TORCH = f"""{MODEL}
import torch
from conformance.testing import assert_matches, assert_trains_like
from conformance_torch import Net, Solver
"""
LOOP = f"""{TORCH}
net = Net(load_model("train.prototxt", "weights.npz", phase="TRAIN"))
optimizer = Solver(net, "solver.prototxt")
def step(x, y):
    optimizer.zero_grad()
    net.loss(x, y).backward()
    optimizer.step()
"""


def python(code):
    return sys.executable, "-c", code


def case_commands(count):
    """The commands that read `count` cases or their results, in an order in which each finds its input."""
    rows = max(count // 250, 1)
    classes = list(range(1, min(count, 250) + 1))
    Path("cases.yaml").write_text(MANY.format(rows=np.linspace(100, 1, rows, dtype=int).tolist(), classes=classes))
    Path("test_suite.py").write_text(SUITE)
    Path("wrong.py").write_text(WRONG_PORT)
    return {
        "`list cases`": (*CLI, "list", "cases", "cases.yaml"),
        "`show`": (*CLI, "show", "many[rows=100,classes=1]", "cases.yaml"),
        "`run`": (*CLI, "run", "cases.yaml", "-b", "numpy", "--out", "right"),
        "`run`, failing": (*CLI, "run", "cases.yaml", "-b", "wrong.py:port", "--out", "wrong"),
        "`conformance.run`": (*python(API), "cases.yaml"),
        "pytest, collected": (*PYTEST, "--conformance-backend=numpy", "cases.yaml"),
        "pytest, `suite`": (*PYTEST, "test_suite.py"),
        "`read_results`": python(READ),
        "`report`": (*CLI, "report", "right"),
        "`report --against`, failing": (*CLI, "report", "wrong", "--against", "right"),
        "`draft-failures`": (*CLI, "draft-failures", "wrong", "-o", "failures.yaml"),
        "`record`": (*CLI, "record", "cases.yaml"),
        "`fuzz --cases`": (*CLI, "fuzz", "-b", "numpy", "--cases", count, "--seed", 0),
    }


def tensor_commands(megabytes):
    Path("cases.yaml").write_text(LARGE.format(rows=megabytes * 256))
    return {
        "`run`": (*CLI, "run", "cases.yaml", "-b", "numpy"),
        "`conformance.run`": (*python(API), "cases.yaml"),
        "pytest": (*PYTEST, "--conformance-backend=numpy", "cases.yaml"),
    }


def model_commands(layers):
    """The commands that take a chain of small convolutions, each with its BatchNorm, Scale and ReLU."""
    text, last = layer("Input", "data", "", params="input_param { shape { dim: [2, 3, 16, 16] } }"), "data"
    for block in range(layers // 4):
        text += normalised(f"conv{block}", last, 8, 3) + relu(f"conv{block}")
        last = f"conv{block}"
    text += fc("scores", last, 10)
    # With each batch's own statistics, the gradients of so deep a chain would overflow.
    text = text.replace('type: "BatchNorm"', 'type: "BatchNorm" batch_norm_param { use_global_stats: true }')
    label = layer("Input", "label", "", params="input_param { shape { dim: 2 } }")
    Path("deploy.prototxt").write_text(text + layer("Softmax", "prob", "scores"))
    Path("train.prototxt").write_text(text + label + layer("SoftmaxWithLoss", "loss", "scores label"))
    Path("solver.prototxt").write_text('net: "train.prototxt" base_lr: 1e-6 lr_policy: "fixed" clip_gradients: 0.1')
    blobs = load_model("deploy.prototxt").net().blobs
    np.savez("weights.npz", **{f"{name}/{i}": blob for name, own in blobs.items() for i, blob in enumerate(own)})
    model, files = ("deploy.prototxt", "weights.npz"), "'deploy.prototxt', 'weights.npz'"
    solver = "'solver.prototxt', 'weights.npz'"
    return {
        "`export` to ONNX": (*CLI, "export", *model, "-o", "net.onnx"),
        "`export` of the weights": (*CLI, "export", *model, "-o", "weights.safetensors"),
        "`verify --onnx`": (*CLI, "verify", *model, "--onnx", "net.onnx"),
        "`verify -b torch`": (*CLI, "verify", *model, "-b", "torch"),
        "`load_model`, and a forward pass": python(f"{MODEL}load_model({files}).net().forward(dict(data=x))"),
        "`load_solver`, and a step": python(f"{MODEL}load_solver({solver}).step([dict(data=x, label=y)])"),
        "`Net` and `Solver`, and a step": python(f"{LOOP}step(torch.tensor(x), torch.tensor(y))"),
        "`assert_matches`": python(f"{TORCH}assert_matches(Net(load_model({files})), {files})"),
        "`assert_trains_like`": python(f"{LOOP}assert_trains_like(net, step, {solver})"),
    }


PARTS = {
    "cases": ("Cases", (25, 2500, 25000), case_commands),
    "tensors": ("MiB in one Softmax", (1, 10, 100), tensor_commands),
    "models": ("Layers", (20, 200, 2000), model_commands),
}


def time_part(unit, sizes, commands_for):
    """Print a table with the seconds of each command at each size."""
    runs = {}
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            for label, command in commands_for(size).items():
                runs.setdefault(label, []).append(time_command(*command, expected=int(label.endswith("failing"))))
            os.chdir(tempfile.gettempdir())
    header(unit, *(f"{size:,}" for size in sizes), "Growth", "Peak MiB")
    for label, (*smaller, largest) in runs.items():
        seconds = [f"{run.seconds:.2f}" for run in (*smaller, largest)]
        row(label, *seconds, f"{largest.seconds / smaller[-1].seconds:.1f}", f"{largest.peak_mib:,.0f}")


if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        time_part(*PARTS[name])
