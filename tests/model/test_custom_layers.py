"""A user's own layers, in case files and in models. The example in examples/custom_layer is run as it stands."""

from pathlib import Path

import numpy as np
import pytest

import conformance
from conformance import InputError
from conformance.model import load_model
from model.nets import caffemodel, data, layer

EXAMPLE = Path(__file__).parents[2] / "examples/custom_layer"
FORK = ("--fork", EXAMPLE / "layers.py")
HEAD = "import numpy as np\nfrom typing import Literal\nimport conformance\nlayers = conformance.CustomLayers()\n"
PORT = """
    import numpy as np
    from conformance import ArrayPort

    port = ArrayPort("mine")
    port.layer("HardSwish")(lambda call, x: x * np.clip(x / 6 + 0.5, 0, 1))
"""


def test_the_example_runs_as_cases(cli, write, backend):
    backend("onnx")
    done = cli("run", EXAMPLE / "cases.yaml", *FORK, "-b", "numpy", "-b", "onnx")
    assert done.returncode == 0 and "HardSwish: as your functions in layers.py compute" in done.stdout
    assert "unknown layer type 'HardSwish'" in cli("run", EXAMPLE / "cases.yaml", "-b", "numpy").stderr

    write(PORT, "port.py")
    done = cli("run", EXAMPLE / "cases.yaml", *FORK, "-b", "port.py:port", "--profile", "inference")
    assert [case for (case, _), status in done.statuses.items() if status == "fail"] == ["widths[width=2]"]
    assert "--fork" in next(result["rerun"] for result in done.run["results"] if result["status"] == "fail")


def test_the_example_verifies_and_exports(cli, tmp_path, backend):
    backend("onnx")
    prototxt = EXAMPLE / "net.prototxt"
    assert cli("verify", prototxt, *FORK, "-b", "numpy", "--backward", "--skip", "descriptor").returncode == 0
    (tmp_path / "w.caffemodel").write_bytes(caffemodel(load_model(prototxt, forks=FORK[1]).net().blobs))
    refused = cli("export", prototxt, "w.caffemodel", *FORK, "-o", "net.onnx")
    assert refused.returncode == 2 and "'descriptor' cannot be exported" in refused.stderr
    assert cli("export", prototxt, "w.caffemodel", *FORK, "--output", "conv", "-o", "net.onnx").returncode == 0


def test_the_examples_gradient_is_the_derivative():
    definition = conformance.define('type: "HardSwish"', [(9,)], forks=FORK[1])
    x = np.linspace(-4.1, 4.1, 9)
    slopes = (definition.run(x + 1e-6)[0][0] - definition.run(x - 1e-6)[0][0]) / 2e-6
    np.testing.assert_allclose(definition.run(x)[1](np.ones(9))[0], slopes, atol=1e-6)


def test_parameters_of_every_type_and_blobs(write):
    fork = write(
        HEAD + "@layers.layer('MyOp', blob_shapes=lambda x, **parameters: [x[1:]])\n"
        "def op(x, w, *, flag=False, sizes: list[int] = (), mode: Literal['A', 'B'] = 'A', text='', shift=0.0):\n"
        "    assert (flag, sizes, mode, text) == (True, [1, 2], 'B', 'hi')\n"
        "    x += shift\n"
        "    return x * w\n",
        "layers.py",
    )
    fields = "my_op_param { flag: true sizes: 1 sizes: 2 mode: B text: 'hi' shift: 1 weight_filler { type: 'msra' } }"
    prototxt = write(data(1, 2) + layer("op", "MyOp", "data", extra=fields), "net.prototxt")
    net, x = load_model(prototxt, forks=[fork], blobs={"op": [[2, 3]]}).net(), np.ones((1, 2), "f4")
    assert net.forward({"data": x})["op"].tolist() == [[4, 6]] and x.tolist() == [[1, 1]]


def test_a_field_of_bvlcs_that_the_function_would_ignore_is_refused(write):
    fork = write(HEAD + "layers.layer('Blur', param='pooling_param')(lambda x, *, kernel_size=1: x)", "layers.py")
    text = data(1, 2) + layer("op", "Blur", "data", extra="pooling_param { kernel_size: 2 stride: 2 }")
    with pytest.raises(
        InputError, match=r"it sets stride, for which the function for Blur in layers\.py has no keyword"
    ):
        load_model(write(text, "net.prototxt"), forks=fork).net()


def test_a_bug_in_the_function_is_bad_input_and_no_refusal_of_caffes(cli, write):
    write(HEAD + "layers.layer('Odd')(lambda x: x @ x)", "layers.py")
    cases = write("cases: [{name: a, layer: {type: Odd}, bottoms: [[[1, 2]]]}]")
    done = cli("run", cases, "--fork", "layers.py", "-b", "numpy")
    assert done.returncode == 2 and "the function for Odd in layers.py raised ValueError" in done.stderr


def test_nothing_that_a_prototxt_or_a_case_names_is_run(cli, write, tmp_path):
    write("open('ran', 'w')", "evil.py")
    write(
        data(1, 2) + layer("op", "Python", "data", extra="python_param { module: 'evil' layer: 'X' }"), "net.prototxt"
    )
    assert cli("verify", "net.prototxt", "-b", "numpy").returncode == 2
    cases = write("cases: [{name: a, fork: evil.py, layer: {type: ReLU}, bottoms: [[1]]}]")
    assert "cannot have code run" in cli("run", cases, "-b", "numpy").stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("builder", "message"),
    [("lambda g, x: x", "unexpected keyword argument 'k'"), ("lambda g, x, *, k: None", "returns nothing")],
)
def test_a_bug_in_the_onnx_builder_is_bad_input(cli, write, backend, builder, message):
    backend("onnx")
    write(f"{HEAD}layers.layer('my.Op')(lambda x, *, k=1.0: x * k).onnx({builder})", "layers.py")
    python = "python_param { module: 'my' layer: 'Op' param_str: 'k: 1e-3' }"
    write(data(1, 2) + layer("op", "Python", "data", extra=python), "net.prototxt")
    np.savez(write("", "empty.npz"), **{"unused/0": [0]})
    done = cli("export", "net.prototxt", "empty.npz", "--fork", "layers.py", "-o", "net.onnx")
    assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr
