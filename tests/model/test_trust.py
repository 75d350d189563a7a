"""A model's verdict flatters no port and accuses none: other sizes, extra outputs, odd inputs, endless graphs."""

import signal
import subprocess
import sys
import time

import numpy as np
import onnx
import onnx.parser
import pytest

from conformance import InputError
from conformance.model import load_model
from conformance.model.verify.graph import verify_graph
from conformance.model.verify.sizes import other_sizes
from conformance.report.terminal import summary
from conformance.testing import assert_matches
from model.nets import data, fc, layer, pool, save

SOFTMAX = data(1, 4) + layer("prob", "Softmax", "data")
POOLING = data(1, 2, 8, 8) + pool("pool", "data", "pool: MAX kernel_size: 2 stride: 2")
ACROSS_THE_BATCH = "f = Flatten<axis=0>(data) p = Softmax(f) s = Shape(data) prob = Reshape(p, s)"
MAX_POOL = "pool = MaxPool<kernel_shape=[2, 2], strides=[2, 2], ceil_mode=CEIL>(data)"


def graph_file(folder, text):
    onnx.save(onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": 18]> g {text}'), folder / "graph.onnx")
    return folder / "graph.onnx"


@pytest.fixture
def verify(tmp_path):
    def exit_status_and_summary(net, graph, **options):
        run = verify_graph(load_model(*save(tmp_path, net)), graph_file(tmp_path, graph), **options)
        return run.exit_status, " ".join(" ".join(line.split()) for line, _ in summary(run))

    return exit_status_and_summary


def test_a_free_batch_is_tried_at_another_size(verify):
    free = f"(float[N, 4] data) => (float[N, 4] prob) {{ {ACROSS_THE_BATCH} }}"
    status, text = verify(SOFTMAX, free)
    assert status == 1 and "right at [1, 4] and wrong at [3, 4]" in text and "guilty layer: prob" in text
    assert verify(SOFTMAX, free, fixed_size=True)[0] == 0
    status, text = verify(SOFTMAX, free.replace("N", "1"))
    assert status == 0 and text.endswith("Conforms to Caffe 1.0 at [1, 4].")


@pytest.mark.parametrize("dims", ["1, 2, H, W", "1, 2, 8, W", "1, 2, H, 8"])
def test_free_heights_and_widths_are_tried_at_odd_sizes(verify, dims):
    graph = f"(float[{dims}] data) => (float[1, 2, A, B] pool) {{ {MAX_POOL} }}"
    status, text = verify(POOLING, graph.replace("CEIL", "0"))
    assert status == 1 and "guilty layer: pool" in text
    status, text = verify(POOLING, graph.replace("CEIL", "1"))
    assert status == 0 and "Conforms to Caffe 1.0 at [1, 2, 8, 8]" in text and "9" in text.rpartition("Conforms")[2]


def test_every_pooling_of_a_deep_net_meets_a_size_that_it_does_not_divide(tmp_path):
    text, top = data(1, 1, 64, 48), "data"
    for n, kernel in enumerate([2, 3, 2, 2]):
        text, top = text + pool(f"p{n}", top, f"kernel_size: {kernel} stride: 2"), f"p{n}"
    model = load_model(*save(tmp_path, text))
    nets = [model.net(), *other_sizes(model, model.net())]
    assert len(nets) <= 7
    for position in range(4):
        assert np.any([net.nodes[position].definition.window_remainders() for net in nets], axis=0).all()


def test_a_graph_that_cannot_run_at_another_size_is_of_a_fixed_size(verify):
    body = "shape = Constant<value_ints=[1, 4]>() x = Reshape(data, shape) prob = Softmax(x)"
    status, text = verify(SOFTMAX, f"(float[N, 4] data) => (float[N, 4] prob) {{ {body} }}")
    assert status == 0 and "Not checked: [3, 4], at which the port cannot run." in text


@pytest.mark.parametrize("outputs", ["float[1, 4] a, float[1, 4] b", "float[1, 4] b, float[1, 4] a"])
def test_a_right_extra_output_does_not_excuse_a_wrong_one(verify, outputs):
    status, text = verify(SOFTMAX, f"(float[1, 4] data) => ({outputs}) {{ a = Sigmoid(data) b = Softmax(data) }}")
    assert status == 1 and "output 'a' could be Caffe's 'prob'" in text and "'b' [1, 4], paired by value" in text
    assert verify(SOFTMAX, f"(float[1, 4] data) => ({outputs}) {{ a = Identity(data) b = Softmax(data) }}")[0] == 0


def test_a_named_output_leaves_no_doubt(verify):
    graph = "(float[1, 4] data) => (float[1, 4] a, float[1, 4] prob) { a = Sigmoid(data) prob = Softmax(data) }"
    assert verify(SOFTMAX, graph)[0] == 0


@pytest.mark.parametrize("kind", ["uint8", "int8", "int64", "float16"])
def test_a_graph_gets_inputs_that_its_type_holds(verify, kind):
    graph = f"({kind}[N, 4] data) => (float[N, 4] prob) {{ x = Cast<to=1>(data) prob = OP(x) }}"
    assert verify(SOFTMAX, graph.replace("OP", "Softmax"))[0] == 0
    assert verify(SOFTMAX, graph.replace("OP", "Sigmoid"))[0] == 1


@pytest.mark.parametrize(
    ("values", "words"),
    [(np.ones(4), "add the batch axis"), (np.ones((2, 4)), "in the graph [1, 4]"), (np.full((1, 4), 0.5), "as uint8")],
)
def test_an_input_that_does_not_suit_is_bad_input(cli, tmp_path, values, words):
    graph = graph_file(tmp_path, "(uint8[1, 4] data) => (float[1, 4] prob) { x = Cast<to=1>(data) prob = Softmax(x) }")
    np.save(tmp_path / "x.npy", values)
    done = cli("verify", *save(tmp_path, SOFTMAX), "--onnx", graph, "--input", "x.npy")
    assert done.returncode == 2 and words in done.stderr


ENDLESS = """(float[1, 4] data) => (float[1, 4] prob) {
    yes = Constant<value=bool {1}>()
    prob = Loop<body = body (int64 i, bool go, float[1, 4] x) => (bool on, float[1, 4] y) {
        on = Identity(go) y = Identity(x)
    }>("", yes, data)
}"""


def test_an_endless_graph_obeys_the_timeout_and_ctrl_c(cli, tmp_path):
    arguments = ["verify", *save(tmp_path, SOFTMAX), "--onnx", graph_file(tmp_path, ENDLESS)]
    done = cli(*arguments, "--timeout", 1)
    assert done.returncode == 1 and set(done.statuses.values()) == {"timeout"}
    announced = "import conformance_onnx.session as s; old = s.Session.run; "
    announced += "s.Session.run = lambda *a: print('running', flush=True) or old(*a); "
    command = [sys.executable, "-c", announced + "from conformance.cli import main; main()", *arguments]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"running\n"
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


def test_a_model_that_asks_for_cudnn_exports_and_verifies(cli, tmp_path):
    files = save(tmp_path, data(1, 4) + layer("prob", "Softmax", "data", extra="softmax_param { engine: CUDNN }"))
    assert cli("export", *files, "-o", "net.onnx").returncode == 0
    assert cli("verify", *files, "-b", "numpy").returncode == 0


PORT = """
    import numpy as np
    from conformance import ArrayPort

    def softmax(x, axis):
        powers = np.exp(x - x.max(axis, keepdims=True))
        return powers / powers.sum(axis, keepdims=True)

    port, fixed, whole = ArrayPort("mine"), ArrayPort("fixed"), ArrayPort("whole")
    port.layer("Softmax")(lambda call, x: softmax(x, 1))
    fixed.layer("Softmax")(lambda call, x: softmax(x.reshape(1, 4), 1))
    whole.layer("Softmax")(lambda call, x: softmax(x, None))
"""


def test_a_backend_is_tried_at_other_sizes(cli, write, tmp_path):
    write(PORT, "port.py")
    files = save(tmp_path, SOFTMAX)
    done = cli("verify", *files, "-b", "port.py:whole")
    assert done.returncode == 1 and "right at [1, 4] and wrong at [3, 4]" in done.stdout
    assert cli("verify", *files, "-b", "port.py:whole", "--fixed-size").returncode == 0
    done = cli("verify", *files, "-b", "port.py:fixed")
    assert done.returncode == 0 and "Conforms to Caffe 1.0 at [1, 4]." in done.stdout


def test_a_backend_must_cover_what_it_is_asked_for(cli, write, tmp_path):
    write(PORT, "port.py")
    verify = ("verify", *save(tmp_path, data(1, 3) + fc("fc", "data") + layer("prob", "Softmax", "fc")), "-b")
    done = cli(*verify, "port.py:port")
    assert done.returncode == 1 and "1 InnerProduct" in done.stdout
    done = cli(*verify, "port.py:port", "--skip", "InnerProduct")
    assert done.returncode == 0 and "--skip names: InnerProduct" in done.stdout
    assert cli(*verify, "port.py:port", "--skip", "fc", "--backward").returncode == 1
    assert cli(*verify, "port.py:port", "--skip", "fc1").returncode == 2
    done = cli("verify", *save(tmp_path, data(1, 3) + layer("best", "ArgMax", "data")), "-b", "numpy", "--backward")
    assert done.returncode == 1 and "no layer that has a gradient" in done.stdout


def test_a_module_is_tried_at_other_sizes(tmp_path):
    nn = pytest.importorskip("torch").nn
    files = save(tmp_path, POOLING)
    assert len(assert_matches(nn.MaxPool2d(2, ceil_mode=True), *files).networks[0].sizes) > 3
    with pytest.raises(AssertionError, match=r"(?s)guilty layer: pool.*wrong at \[1, 2, 9, 8\]"):
        assert_matches(nn.MaxPool2d(2), *files)
    assert_matches(nn.MaxPool2d(2), *files, fixed_size=True)
    fixed = assert_matches(lambda x: x.reshape(1, 2, 4, 2, 4, 2).max((3, 5)), *files).networks[0]
    assert fixed.sizes == ("[1, 2, 8, 8]",) and fixed.unchecked
    with pytest.raises(InputError, match="add the batch axis"):
        assert_matches(nn.MaxPool2d(2), *files, inputs={"data": np.ones((2, 8, 8))})


def test_a_module_trains_under_the_phase_train_and_is_left_as_it_was(tmp_path):
    nn = pytest.importorskip("torch").nn
    files = save(tmp_path, data(4, 3, 2, 2) + layer("bn", "BatchNorm", "data"))
    module = nn.BatchNorm2d(3, affine=False).eval()
    assert_matches(module, *files, phase="TRAIN")
    assert not module.training and not module.running_mean.any() and module.num_batches_tracked == 0
