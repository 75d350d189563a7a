"""The short ways in: functions on tensors, ONNX models, and programs."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import conformance
from conformance.backends.program import split_command
from model.nets import data, layer, save

EXAMPLES = Path(__file__).parents[2] / "examples"
CASES = """
    cases:
      - name: c
        matrix: {x: [1, 2, 3]}
        layer: {type: Softmax}
        bottoms: [[[$x, 0]]]
      - {name: refused, layer: {type: Softmax, softmax_param: {axis: -3}}, bottoms: [[[9, 2]]]}
"""


def outcomes(backend, path):
    return [result.status for result in conformance.run(backend, path).results]


def test_torch_functions_get_gradients_and_no_help_with_rejections(write, backend):
    backend("torch")
    from conformance_torch import TorchPort

    port = TorchPort(precision="bfloat16")
    port.layer("Softmax")(lambda call, x: x.softmax(1))
    assert outcomes(port, write(CASES)) == ["pass"] * 6 + ["fail"]
    port.layer("Softmax")(lambda call, x: x.softmax(1).detach())
    detached = conformance.run(port, write(CASES)).results[:2]
    assert [result.status for result in detached] == ["pass", "fail"] and "detached" in detached[1].message
    assert conformance.run(port, write(CASES), profile="inference").exit_status == 0
    port.layer("Softmax")(lambda call, x: x.softmax(1).detach() + x - x.detach())
    assert outcomes(port, write(CASES))[1] == "fail"


TF32 = """
    import torch, conformance
    from conformance.testing import assert_matches
    from conformance_torch import TorchPort

    b = torch.backends
    def state():
        switches = (b.cuda.matmul, b.cudnn.conv, b.cudnn.rnn, b.mkldnn.matmul, b.mkldnn.conv)
        return [switch.fp32_precision for switch in switches]

    def softmax(x):
        seen.add((*state(), b.cuda.matmul.allow_tf32, b.cudnn.allow_tf32))
        return torch.as_tensor(x).softmax(1)

    port = TorchPort()
    port.layer("Softmax")(lambda call, x: softmax(x))
    for setting in (
        "pass",
        "b.fp32_precision = 'tf32'",
        "b.fp32_precision = 'ieee'",
        "b.cudnn.conv.fp32_precision = 'ieee'",
        "torch.set_float32_matmul_precision('medium')",
        "b.cuda.matmul.allow_tf32 = True",
    ):
        exec(setting)
        seen, before = set(), state()
        assert conformance.run(port, "cases.yaml", profile="training").exit_status == 0
        assert_matches(softmax, "net.prototxt", "net.caffemodel")
        assert seen == {(*["ieee"] * 5, False, False)} and state() == before, setting
"""


def test_tf32_is_off_while_checking_however_it_was_set_and_is_restored(write, backend, tmp_path):
    backend("torch")
    write(CASES)
    save(tmp_path, data(2, 3) + layer("prob", "Softmax", "data"))
    subprocess.run([sys.executable, write(TF32, "script.py")], cwd=tmp_path, check=True)


def test_a_function_that_returns_an_onnx_model(write, backend):
    backend("onnx")
    import onnx.parser

    from conformance_onnx import OnnxPort

    port = OnnxPort()
    text = '<ir_version: 8, opset_import: ["": 18]> g (double[n, c] x) => (double[n, c] y) { y = Softmax<axis=1>(x) }'
    port.layer("Softmax")(lambda call: onnx.parser.parse_model(text))
    assert outcomes(port, write(CASES)) == ["pass", "unsupported"] * 3 + ["fail"]


def test_the_example_program_conforms(cli):
    if not shutil.which("node"):
        (pytest.fail if "node" in os.environ.get("CONFORMANCE_REQUIRE", "") else pytest.skip)("Node.js is missing")
    done = cli("run", "-b", f"exec:node {shlex.quote(str(EXAMPLES / 'program/softmax.js'))}", "--layer", "Softmax")
    assert done.returncode == 0 and set(done.statuses.values()) == {"pass"}


PROGRAM = """
    import json, sys
    import numpy as np
    print('{"protocol": 1}', flush=True)
    for line in iter(sys.stdin.buffer.readline, b""):
        x = np.frombuffer(sys.stdin.buffer.read(16 if json.loads(line)["top_diffs"] else 8), "<f4")[:2]
        if x[0] in (2, 9):
            ACTION
        sys.stdout.buffer.write(b'{"tops": [[1, 2]]}\\n' + (np.exp(x) / np.exp(x).sum()).tobytes())
        sys.stdout.flush()
"""


@pytest.mark.parametrize(
    "action",
    [
        "sys.exit(3)",
        "print('debugging', flush=True)",
        """print('{"tops": [[1, "two"]]}', flush=True)""",
        """print('{"tops": [[1000000, 1000000]]}', flush=True)""",
        """print('{"tops": [[1, 2]]}'); sys.exit()""",
    ],
)
def test_a_program_that_breaks_the_protocol_loses_that_case_and_rejects_nothing(write, action):
    program = write(PROGRAM.replace("ACTION", action), "program.py")
    fine = ["pass", "unsupported"]
    assert outcomes(f"exec:{shlex.join([sys.executable, str(program)])}", write(CASES)) == [
        *fine,
        "crash",
        "crash",
        *fine,
        "crash",
    ]


def test_a_program_that_does_not_start_is_unavailable(write):
    for command in ("no-such-program", "true"):
        run = conformance.run(f"exec:{command}", write(CASES))
        assert run.exit_status == 2 and command in run.backends[0].unavailable


@pytest.mark.parametrize("unset", ["null", "false", '""'])
def test_a_program_may_spell_out_the_keys_that_it_does_not_set(write, unset):
    spelled = f'"error": {unset}, "unsupported": {unset}, "crash": {unset}, "blobs": null, "tops"'
    text = PROGRAM.replace("ACTION", "pass").replace('"tops"', spelled)
    program = write(text.replace('"protocol"', '"name": null, "versions": null, "protocol"'), "program.py")
    statuses = outcomes(f"exec:{shlex.join([sys.executable, str(program)])}", write(CASES))
    assert statuses == ["pass", "unsupported"] * 3 + ["fail"]


def test_a_program_that_never_greets_gets_no_more_than_the_timeout(cli, write):
    done = cli("run", write(CASES), "-b", "exec:sh -c 'sleep 600; true'", "--timeout", 1)
    assert done.returncode == 2 and "it wrote no line within 1 s" in done.stdout
    assert "within 0.2 s" in conformance.run("exec:cat", write(CASES), timeout=0.2).backends[0].unavailable


def test_a_command_keeps_its_backslashes():
    words = split_command(r'"C:\Program Files\node.exe" ports\new.js \\host\share #1')
    assert words == [r"C:\Program Files\node.exe", r"ports\new.js", r"\\host\share", "#1"]
