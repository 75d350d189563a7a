"""The short ways in: functions on tensors, ONNX models, and programs."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import conformance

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
    assert outcomes(port, write(CASES))[:2] == ["pass", "unsupported"]
    port.layer("Softmax")(lambda call, x: x.softmax(1).detach() + x - x.detach())
    assert outcomes(port, write(CASES))[1] == "fail"


def test_tf32_is_off_while_checking_and_restored(write, backend):
    backend("torch")
    import torch

    from conformance_torch import TorchPort

    port, seen, before = TorchPort(), [], torch.backends.cudnn.allow_tf32
    port.layer("Softmax")(lambda call, x: seen.append(torch.backends.cudnn.allow_tf32) or x.softmax(1))
    outcomes(port, write(CASES))
    assert set(seen) == {False} and torch.backends.cudnn.allow_tf32 == before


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
