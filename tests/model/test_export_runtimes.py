"""`verify --runtime` on exported graphs: a right engine passes, and a wrong one is caught at its layer."""

import pytest

from conformance import Unavailable, Unsupported
from conformance.model import load_model
from conformance.model.verify.export import export_graph
from conformance.model.verify.graph import verify_graph
from model.nets import CLASSIC, conv, data, layer, pool, write
from model.test_export_dynamic import NETS

onnx = pytest.importorskip("onnx")


def exported(folder, text, forks=(), **options):
    model = load_model(write(folder, text), forks=forks)
    assert export_graph(model, folder / "net.onnx", **options).exit_status == 0
    return model, folder / "net.onnx"


def leaks_in_prelu(graph):
    for node in graph.node:
        if node.op_type == "PRelu":
            node.op_type = "LeakyRelu"
            del node.input[1]


def fuses_without_the_bias(graph):
    """As in a real engine, a Conv and its Relu are fused only if nothing asks for the tensor between them."""
    rectified = {node.input[0] for node in graph.node if node.op_type == "Relu"}
    for node in graph.node:
        if node.op_type == "Conv" and node.output[0] in rectified - {entry.name for entry in graph.output}:
            del node.input[2]


def lacks_lrn(graph):
    if any(node.op_type == "LRN" for node in graph.node):
        raise Unsupported("no LRN here")


@pytest.mark.parametrize(
    ("fault", "guilty"),
    [
        (lambda graph: None, []),
        (leaks_in_prelu, ["prelu"]),
        (fuses_without_the_bias, ["conv1"]),
        (lacks_lrn, ["norm1"]),
    ],
)
def test_the_layer_at_which_an_engine_goes_wrong_is_named(tmp_path, monkeypatch, fault, guilty):
    assert guilty_layers(tmp_path, monkeypatch, CLASSIC, fault) == guilty


def test_a_fused_fault_in_one_branch_is_not_blamed_on_the_join(tmp_path, monkeypatch):
    text = data(1, 3, 6, 6) + conv("left", "data") + layer("relu", "ReLU", "left", "left") + conv("right0", "data")
    text += "".join(conv(f"right{i + 1}", f"right{i}") for i in range(6)) + layer("both", "Concat", "left right6")
    assert guilty_layers(tmp_path, monkeypatch, text, fuses_without_the_bias) == ["left"]


def test_a_missing_operator_is_not_blamed_on_a_branch_that_has_not_run(tmp_path, monkeypatch):
    text = data(1, 3, 6, 6) + conv("left", "data") + conv("right", "data") + layer("norm", "LRN", "left")
    text += conv("later", "right") + layer("both", "Concat", "norm later")
    assert guilty_layers(tmp_path, monkeypatch, text, lacks_lrn) == ["norm"]


def guilty_layers(folder, monkeypatch, text, fault):
    """What `verify` blames on an engine that changes each graph by `fault` before it runs it."""
    from conformance_onnx.runtimes.onnxruntime import OnnxRuntime

    class Engine(OnnxRuntime):
        def run(self, model, feeds):
            changed = onnx.ModelProto()
            changed.CopyFrom(model)
            fault(changed.graph)
            return super().run(changed, feeds)

    monkeypatch.setattr("conformance_onnx.exposing.load_runtime", lambda name: Engine())
    run = verify_graph(*exported(folder, text), runtime="engine")
    guilty = [result.case for result in run.results if result.status == "fail"]
    assert run.exit_status == bool(guilty)
    return guilty


@pytest.mark.parametrize("runtime", ["openvino", "opencv"])
@pytest.mark.parametrize("name", ["fcn", "ssd", "average"])
def test_dynamic_graphs_agree_on_other_engines(tmp_path, runtime, name):
    from conformance_onnx.runtimes import load_runtime

    try:
        version = load_runtime(runtime).versions[runtime]
    except Unavailable as reason:
        pytest.skip(str(reason))
    if runtime == "opencv" and version.startswith("4."):
        pytest.skip("OpenCV 4 cannot take the Shape of a tensor whose size is free")
    forks, text = NETS.get(name, ([], pool("pool", "data", "pool: AVE kernel_size: 3 stride: 2 pad: 1")))
    run = verify_graph(*exported(tmp_path, data(1, 3, 10, 12) + text, forks, dynamic=True), runtime=runtime)
    assert run.exit_status == 0 and len(run.networks[0].sizes) > 3 and not run.networks[0].unchecked
