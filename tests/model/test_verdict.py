"""Right graphs pass however they are arranged, and wrong ones fail at the layer that is wrong."""

import re

import numpy as np
import onnx
import onnxruntime as ort
import pytest
from onnx import helper, numpy_helper

from conformance import InputError
from conformance.model import load_model
from conformance.model.verify.graph import verify_graph
from conformance.model.verify.inputs import Inputs
from conformance.report.terminal import summary
from conformance_onnx.export import export_net
from model.nets import CLASSIC, RESIDUAL, block, conv, data, fc, layer, pool, save, seeded_weights, write

FUSED, BLOCKED = ort.GraphOptimizationLevel.ORT_ENABLE_EXTENDED, ort.GraphOptimizationLevel.ORT_ENABLE_ALL


class Conversion:
    """A model, and graphs that are made from it or from a changed copy."""

    def __init__(self, folder, text, **factors):
        self.folder, self.text = folder, text
        self.weights = seeded_weights(write(folder, text))
        for name, factor in factors.items():
            self.weights[name] = [blob * np.float32(factor) for blob in self.weights[name]]

    def graph(self, text=None, weights=None):
        files = save(self.folder, text or self.text, weights or self.weights, "converted")
        return onnx.load_from_string(export_net(load_model(*files).net()))

    def off(self, name, index):
        blobs = [blob * np.float32(1.02) if i == index else blob for i, blob in enumerate(self.weights[name])]
        return self.graph(weights=self.weights | {name: blobs})

    def verify(self, graph, level=None, shapes=None, **saving):
        path = self.folder / "graph.onnx"
        onnx.save(graph, path, **saving)
        if level:
            options = ort.SessionOptions()
            options.graph_optimization_level, options.log_severity_level = level, 4
            options.optimized_model_filepath = str(path)
            ort.InferenceSession(graph.SerializeToString(), options)
        return verify_graph(load_model(*save(self.folder, self.text, self.weights)), path, Inputs(shapes or {}))


def guilty(run):
    step = run.networks[0].first_wrong_step
    assert run.exit_status == (step is not None)
    return step and step.layer


def printed(run):
    return "\n".join(line for line, _ in summary(run))


def rename(graph, names):
    for node in graph.graph.node:
        node.input[:], node.output[:] = ([names.get(name, name) for name in each] for each in (node.input, node.output))
    for entry in (*graph.graph.input, *graph.graph.output):
        entry.name = names.get(entry.name, entry.name)
    return graph


def insert_after(graph, tensor, op, *constants, **attributes):
    """Put an operator between a tensor and all that reads it."""
    at, node = next((i, node) for i, node in enumerate(graph.graph.node) if tensor in node.output)
    node.output[0], names = f"{tensor}.in", [f"{tensor}.{i}" for i in range(len(constants))]
    graph.graph.initializer.extend(map(numpy_helper.from_array, map(np.asarray, constants), names))
    graph.graph.node.insert(at + 1, helper.make_node(op, [node.output[0], *names], [tensor], **attributes))
    return graph


@pytest.mark.parametrize("level", [None, FUSED, BLOCKED])
@pytest.mark.parametrize("gain", [1, 1e6, 1e-10], ids=["plain", "saturated", "flat"])
@pytest.mark.parametrize(("text", "last"), [(RESIDUAL, "fc"), (CLASSIC, "fc7")], ids=["residual", "classic"])
def test_a_right_graph_passes(tmp_path, text, last, gain, level):
    conversion = Conversion(tmp_path, text, **{last: gain})
    assert guilty(conversion.verify(conversion.graph(), level)) is None


def test_a_deep_graph_passes_when_fused(tmp_path):
    text = data(1, 8, 6, 6) + block(0, "data") + "".join(block(n + 1, f"conv{n}") for n in range(60))
    conversion = Conversion(tmp_path, text + fc("fc", "conv60") + layer("prob", "Softmax", "fc"))
    assert guilty(conversion.verify(conversion.graph(), FUSED)) is None
    assert guilty(conversion.verify(conversion.off("conv55", 0), FUSED)) == "conv55"


@pytest.mark.parametrize("level", [None, FUSED])
@pytest.mark.parametrize("gain", [1e6, 1e-10], ids=["saturated", "flat"])
@pytest.mark.parametrize(
    ("name", "index"), [("conv1", 0), ("conv2", 1), ("bn2", 0), ("bn3", 1), ("scale1", 1), ("fc", 0), ("fc", 1)]
)
def test_one_blob_that_is_two_percent_off(tmp_path, name, index, gain, level):
    conversion = Conversion(tmp_path, RESIDUAL, fc=gain)
    run = conversion.verify(conversion.off(name, index), level)
    assert guilty(run) == name
    assert f"its blob {index} times 1.02 " in printed(run)
    without_node_names = re.sub(r"In the port: .*", "", printed(run))
    assert not [other for other in ("conv3", "pool1", "relu1", "prob") if other in without_node_names]


def test_a_bias_too_small_to_show_is_found_among_the_weights(tmp_path):
    conversion = Conversion(tmp_path, CLASSIC)
    conversion.weights["fc6"][1] *= 1e-9
    assert guilty(conversion.verify(conversion.graph())) is None
    assert guilty(conversion.verify(conversion.off("fc6", 1))) == "fc6"


def test_a_saturated_sigmoid_that_is_fused_hides_nothing(tmp_path):
    conversion = Conversion(tmp_path, data(2, 6) + fc("fc", "data") + layer("sigmoid", "Sigmoid", "fc"), fc=1e6)
    assert guilty(conversion.verify(conversion.graph(), FUSED)) is None
    assert guilty(conversion.verify(conversion.off("fc", 0), FUSED)) == "fc"


def test_a_dead_relu_hides_nothing(tmp_path):
    conversion = Conversion(tmp_path, CLASSIC)
    conversion.weights["fc6"][0] *= 1e-4
    conversion.weights["fc6"][1] -= 10
    assert guilty(conversion.verify(conversion.graph())) is None
    assert guilty(conversion.verify(conversion.off("fc6", 0))) == "fc6"


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        (layer("relu6", "ReLU", "fc6", "fc6"), "", "relu6"),
        (layer("prob", "Softmax", "fc7"), "", "prob"),
        ('type: "LRN"', 'type: "Dropout"', "norm1"),
        ("pool: MAX", "pool: AVE", "pool1"),
        ('bottom: "left" bottom: "right"', 'bottom: "right" bottom: "left"', "both"),
    ],
)
def test_a_dropped_or_changed_layer(tmp_path, old, new, name):
    conversion = Conversion(tmp_path, CLASSIC)
    assert guilty(conversion.verify(conversion.graph(CLASSIC.replace(old, new)))) == name


def test_a_layer_dropped_before_a_saturated_softmax(tmp_path):
    start, end = data(2, 6) + fc("fc", "data"), layer("prob", "Softmax", "fc")
    conversion = Conversion(
        tmp_path, start + layer("twice", "Power", "fc", "fc", "power_param { scale: 2 }") + end, fc=1e6
    )
    run = conversion.verify(conversion.graph(start + end))
    assert guilty(run) == "twice" and "The outputs agree" in printed(run)


@pytest.mark.parametrize("text", [CLASSIC, data(1, 3, 10, 12) + conv("c", "data") + pool("pool1", "c")])
def test_pooling_that_rounds_down_is_named_even_if_the_graph_then_cannot_run(tmp_path, text):
    conversion = Conversion(tmp_path, text)
    graph = conversion.graph()
    node = next(node for node in graph.graph.node if node.op_type == "MaxPool")
    node.CopyFrom(helper.make_node("MaxPool", node.input, node.output, kernel_shape=[3, 3], strides=[2, 2]))
    run = conversion.verify(graph)
    assert guilty(run) == "pool1" and "8, 5, 6]" in printed(run) and "8, 4, 5]" in printed(run)


def test_a_lookalike_excuses_nothing(tmp_path):
    classic = Conversion(tmp_path, CLASSIC)
    assert guilty(classic.verify(insert_after(classic.graph(), "relu6/fc6", "Mul", np.float32(0.5)))) == "drop6"
    twins = Conversion(tmp_path, data(2, 6) + fc("a", "data") + fc("b", "data") + layer("both", "Concat", "a b"))
    twins.weights["b"] = twins.weights["a"]
    assert [guilty(twins.verify(twins.off(name, 0))) for name in "ab"] == ["a", "b"]
    identity = Conversion(tmp_path, RESIDUAL)
    identity.weights["scale2"] = [np.ones(8), np.zeros(8)]
    assert guilty(identity.verify(identity.off("scale2", 0))) == "scale2"


def test_outputs_may_be_renamed_but_not_swapped_or_reshaped(tmp_path):
    conversion = Conversion(tmp_path, data(2, 6) + fc("a", "data") + fc("b", "data"))
    run = conversion.verify(rename(conversion.graph(), {"data": "input.1", "a": "7", "b": "3"}))
    assert guilty(run) is None and "output 'a' [2, 5] is the port's '7'" in printed(run)
    assert guilty(conversion.verify(rename(conversion.graph(), {"a": "b", "b": "a"}))) == "a"
    assert guilty(conversion.verify(insert_after(conversion.graph(), "b", "Reshape", [5, 2]))) == "b"
    assert guilty(conversion.verify(insert_after(conversion.graph(), "b", "Softmax"))) == "b"


def test_graphs_in_other_dress(tmp_path):
    conversion = Conversion(tmp_path, data(2, 3, 6, 7) + conv("c", "data") + layer("relu", "ReLU", "c"))
    assert guilty(conversion.verify(conversion.graph(), save_as_external_data=True, size_threshold=0)) is None
    old = conversion.graph()
    old.ir_version, old.opset_import[0].version = 3, 6
    old.graph.input.extend(helper.make_tensor_value_info(t.name, t.data_type, t.dims) for t in old.graph.initializer)
    assert guilty(conversion.verify(old)) is None
    assert "fixes the batch size" in printed(conversion.verify(conversion.graph(conversion.text.replace("[2,", "[1,"))))

    last = insert_after(conversion.graph(), "relu", "Transpose", perm=[0, 2, 3, 1])
    last.graph.output[0].type.tensor_type.ClearField("shape")
    assert guilty(conversion.verify(last)) == "relu"
    last.graph.input[0].CopyFrom(helper.make_tensor_value_info("image", 1, ["N", 6, 7, 3]))
    last.graph.node.insert(0, helper.make_node("Transpose", ["image"], ["data"], perm=[0, 3, 1, 2]))
    assert guilty(conversion.verify(last)) is None


def test_the_input_shape_is_the_declared_or_the_given_one(tmp_path):
    conversion = Conversion(tmp_path, data(1, 3, 6, 6) + conv("c", "data"))
    larger = conversion.graph(conversion.text.replace("6, 6", "9, 9"))
    run = conversion.verify(larger)
    assert run.exit_status == 1 and "[1, 3, 6, 6], and in the graph [1, 3, 9, 9]" in printed(run)
    assert guilty(conversion.verify(larger, shapes={"data": (1, 3, 9, 9)})) is None


@pytest.mark.parametrize("end", ["", layer("prob", "Softmax", "fc")])
def test_a_train_val_net_takes_its_shapes_from_the_graph(tmp_path, end):
    conversion = Conversion(tmp_path, data(2, 6) + fc("fc", "data") + end)
    right, wrong = conversion.graph(), conversion.off("fc", 0)
    conversion.text = (
        layer("d", "Data", "", "data label") + fc("fc", "data") + layer("loss", "SoftmaxWithLoss", "fc label")
    )
    assert (guilty(conversion.verify(right)), guilty(conversion.verify(wrong))) == (None, "fc")


def test_ties_and_labels_raise_no_false_alarm(tmp_path):
    text = data(8, 6) + data(8, name="label") + fc("fc", "data") + layer("loss", "SoftmaxWithLoss", "fc label")
    conversion = Conversion(tmp_path, text + layer("accuracy", "Accuracy", "fc label") + layer("best", "ArgMax", "fc"))
    conversion.weights["fc"] = [np.ones((5, 6)) + 1e-7 * conversion.weights["fc"][0], np.zeros(5)]
    assert guilty(conversion.verify(conversion.graph())) is None


def test_inputs_without_an_answer_are_skipped_and_never_passed(tmp_path):
    logarithm = Conversion(tmp_path, data(2, 6) + fc("fc", "data") + layer("log", "Log", "data"))
    run = logarithm.verify(logarithm.graph())
    assert guilty(run) is None and "Compared on 1 input:" in printed(run)
    overflow = Conversion(tmp_path, data(2, 6) + fc("fc", "data") + layer("exp", "Exp", "fc"), fc=1e9)
    with pytest.raises(InputError, match="layer 'exp': its values are not finite"):
        overflow.verify(overflow.graph())
