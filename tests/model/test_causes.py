"""A wrong port is told its layer and its cause, as a module and as a graph."""

import re

import numpy as np
import onnx
import pytest

from conformance import InputError
from conformance.model import load_model
from conformance.model.verify.export import export_graph
from conformance.model.verify.graph import verify_graph
from conformance.model.verify.inputs import Inputs, read_inputs
from conformance.testing import assert_matches
from model.nets import conv, data, fc, layer, save, seeded_weights, write

torch = pytest.importorskip("torch")
from model.ports import NET, Port, graph_of  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return save(tmp_path_factory.mktemp("model"), NET)


@pytest.fixture(scope="module")
def blobs(files):
    return load_model(*files).net().blobs


@pytest.fixture(params=["module", "graph"])
def said(request, files, tmp_path):
    """What is said of a module, or of its graph. It is empty for a pass."""

    def of_module(module, **options):
        try:
            assert_matches(module, *files, fixed_size=True, **options)
        except AssertionError as error:
            return str(error)
        return ""

    def of_graph(module, conventions=(), inputs=None):
        (tmp_path / "port.onnx").write_bytes(graph_of(module))
        model = load_model(*files)
        run = verify_graph(
            model, tmp_path / "port.onnx", read_inputs(model, {}, [*(inputs or {}).items()], conventions)
        )
        return "\n".join(run.notes) if run.exit_status else ""

    return of_module if request.param == "module" else of_graph


def faults_in(text):
    """Each guilty layer with its cause, or with an empty one."""
    return re.findall(r"(?:First guilty layer|Also wrong): (\S+) .*(?:\n  Cause: (.*))?", text)


def test_the_right_port_passes(said, blobs):
    assert said(Port(blobs)) == ""


@pytest.mark.parametrize(
    ("fault", "name", "words"),
    [
        ("transposed conv2", "conv2", "transposes the kernel"),
        ("mirrored conv1", "conv1", "mirrors the kernel"),
        ("swapped conv2", "conv2", "first two axes swapped"),
        ("transposed fc4", "fc4", "(inputs, outputs)"),
        ("channels last", "fc4", "channels last"),
        ("unbiased conv2", "conv2", "adds no bias"),
        ("unbiased fc5", "fc5", "adds no bias"),
        ("no relu", "relu2", "leaves this layer out"),
        ("same", "conv3", "SAME"),
        ("shifted", "pool1", "shifts the windows"),
        ("floor", "pool1", "rounds the top's size down"),
        ("eps1", "bn1", "eps were 0.001;"),
        ("factor bn2", "bn2", "as they are"),
        ("dropout", "drop4", "multiplies by 1 - dropout_ratio"),
        ("unloaded conv2", "conv2", "never loaded"),
        ("unloaded fc4", "fc4", "never loaded"),
        ("unloaded bn1", "bn1", "never loaded"),
    ],
)
def test_one_fault_has_one_layer_and_its_cause(said, blobs, fault, name, words):
    ((layer, cause),) = faults_in(said(Port(blobs, fault)))
    assert layer == name and words in cause


def test_a_fault_that_no_mistake_gives_gets_no_cause(said, blobs):
    assert faults_in(said(Port(blobs, "odd fc4"))) == [("fc4", "")]


def test_every_fault_is_found_in_one_run(said, blobs):
    text = said(Port(blobs, "eps", "odd conv3", "transposed fc4", "dropout"))
    assert [name for name, _ in faults_in(text)] == ["bn1", "conv3", "fc4", "drop4"]
    assert "The same in 1 more layer: bn2." in text and "nothing else differs" in text


def test_the_users_own_names_are_given(said, blobs):
    assert re.search(
        r"In the port: .*(attribute conv2 \(Conv2d\)|node '/conv2/Conv')", said(Port(blobs, "mirrored conv2"))
    )


def test_a_module_that_raises_is_searched_up_to_there(tmp_path):
    text = (
        data(1, 3, 12, 12)
        + conv("conv", "data")
        + layer("pool", "Pooling", "conv", extra="pooling_param { kernel_size: 3 stride: 2 }")
    )
    files = save(tmp_path, text + fc("fc", "pool"))
    nn = torch.nn
    module = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1), nn.MaxPool2d(3, 2), nn.Flatten(), nn.Linear(288, 5))
    for parameter, blob in zip(module[0].parameters(), load_model(*files).net().blobs["conv"]):
        parameter.data = torch.from_numpy(blob)
    with pytest.raises(
        AssertionError, match=r"(?s)layer: pool .*rounds the top's size down.*raised in the attribute 3"
    ) as error:
        assert_matches(module, *files)
    assert len(faults_in(str(error.value))) == 1 and isinstance(error.value.__cause__, RuntimeError)
    assert not module[3]._forward_hooks and not module[3]._forward_pre_hooks


def test_onnx_functions_are_looked_into(files, blobs, tmp_path):
    module = Port(blobs, "mirrored conv2")
    graph = onnx.load_from_string(graph_of(module))
    body, constants = list(graph.graph.node), [tensor.name for tensor in graph.graph.initializer]
    inputs, outputs = ["data", *constants], [graph.graph.output[0].name]
    graph.functions.append(onnx.helper.make_function("mine", "Whole", inputs, outputs, body, graph.opset_import))
    graph.graph.ClearField("node")
    graph.graph.node.append(onnx.helper.make_node("Whole", inputs, outputs, domain="mine"))
    graph.opset_import.add(domain="mine", version=1)
    onnx.save(graph, tmp_path / "port.onnx")
    ((name, cause),) = faults_in("\n".join(verify_graph(load_model(*files), tmp_path / "port.onnx").notes))
    assert name == "conv2" and "mirrors" in cause


MEAN = torch.tensor([104.0, 117, 123]).view(3, 1, 1)
DEVIATIONS = torch.tensor([0.25, 0.2, 0.5]).view(3, 1, 1)


@pytest.mark.parametrize(
    ("faults", "before", "declared"),
    [
        (["rgb conv1"], lambda x: x, ["reversed-channels"]),
        ([], lambda x: x.flip(1), ["reversed-channels"]),
        (["shrunk conv1"], lambda x: x, ["scale=0.00392157"]),
        ([], lambda x: x * 255, ["scale=255"]),
        ([], lambda x: (x.flip(1) - MEAN) * 0.017, ["reversed-channels", "mean=104,117,123", "scale=0.017"]),
        ([], lambda x: (x - 0.5) / DEVIATIONS, ["mean=0.5", "scale=4,5,2"]),
        ([], lambda x: x.transpose(2, 3), ["transposed"]),
        (["transposed conv1", "transposed conv2", "transposed conv3", "turned back"], lambda x: x, ["transposed"]),
    ],
)
def test_an_input_convention_is_blamed_on_the_input_and_can_be_declared(said, blobs, faults, before, declared):
    text = said(Port(blobs, *faults, before=before))
    assert [name for name, _ in faults_in(text)] == ["data"]
    proposed = re.findall(r"--convention ([^\s,]+(?:,[\d.]+)*)", text)
    assert [word[:14] for word in proposed] == [word[:14] for word in declared]
    assert said(Port(blobs, *faults, before=before), conventions=proposed) == ""
    assert [
        name for name, _ in faults_in(said(Port(blobs, *faults, "unbiased fc4", before=before), conventions=proposed))
    ] == ["fc4"]


def test_a_graph_that_takes_the_width_first(tmp_path):
    files = save(tmp_path, data(1, 3, 6, 9) + conv("conv", "data"))
    module = torch.nn.Conv2d(3, 8, 3, padding=1)
    weight, bias = map(torch.from_numpy, load_model(*files).net().blobs["conv"])
    module.weight.data, module.bias.data = weight.transpose(2, 3).contiguous(), bias
    (tmp_path / "port.onnx").write_bytes(graph_of(module, (1, 3, 9, 6)))
    model = load_model(*files)
    run = verify_graph(model, tmp_path / "port.onnx")
    assert run.exit_status == 1 and "--convention transposed" in run.notes[-1]
    assert verify_graph(model, tmp_path / "port.onnx", read_inputs(model, {}, [], "transposed")).exit_status == 0


@pytest.mark.parametrize("word", ["rgb", "mean", "mean=1,x", "scale=0", "mean=1,2", "transposed=1"])
def test_a_bad_convention_is_bad_input(files, word):
    with pytest.raises(InputError, match=r"convention|channels"):
        read_inputs(load_model(*files), {}, [], [word])


def test_dropout_in_training_is_checked_with_the_ports_mask(tmp_path):
    files = save(tmp_path, data(4, 50) + layer("drop", "Dropout", "data") + layer("tanh", "TanH", "drop"))
    nn = torch.nn
    assert_matches(nn.Sequential(nn.Dropout(0.5), nn.Tanh()), *files, phase="TRAIN")
    for wrong in (nn.Dropout(0.2), nn.Identity()):
        with pytest.raises(AssertionError, match="guilty layer: drop"):
            assert_matches(nn.Sequential(wrong, nn.Tanh()), *files, phase="TRAIN")


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_16_bit_module_is_held_to_its_precision(files, blobs, dtype):
    run = assert_matches(Port(blobs).to(dtype), *files, fixed_size=True)
    assert run.backends[0].precision == str(dtype).removeprefix("torch.")
    with pytest.raises(AssertionError, match=r"guilty layer: conv2 .*\n.*transposes the kernel"):
        assert_matches(Port(blobs, "transposed conv2").to(dtype), *files)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_16_bit_graph_is_held_to_its_precision(files, blobs, tmp_path, dtype):
    def verify(*faults):
        (tmp_path / "port.onnx").write_bytes(graph_of(Port(blobs, *faults).to(dtype)))
        return verify_graph(load_model(*files), tmp_path / "port.onnx")

    run = verify()
    assert run.exit_status == 0 and f"computes in {str(dtype).removeprefix('torch.')}" in " ".join(run.notes)
    ((name, cause),) = faults_in("\n".join(verify("transposed conv2").notes))
    assert name == "conv2" and "transposes" in cause


def test_an_overflow_is_named_with_its_layer(tmp_path):
    weights = seeded_weights(write(tmp_path, NET))
    weights["conv3"][0] *= 3e4
    weights["fc4"][0] /= 3e4
    files, module = save(tmp_path, NET, weights), Port(weights).half()
    with pytest.raises(AssertionError, match=r"guilty layer: conv3 .*\n.*overflows float16"):
        assert_matches(module, *files)
    (tmp_path / "port.onnx").write_bytes(graph_of(module))
    ((name, cause),) = faults_in("\n".join(verify_graph(load_model(*files), tmp_path / "port.onnx").notes))
    assert name == "conv3" and "overflows float16" in cause


@pytest.mark.parametrize("per_channel", [False, True])
@pytest.mark.parametrize("form", ["QDQ", "QOperator"])
def test_an_int8_graph_is_held_to_its_own_scales(files, blobs, tmp_path, form, per_channel):
    from onnxruntime import quantization

    images = np.random.default_rng(0).standard_normal((21, 1, 3, 12, 12), "f4")

    class Reader(quantization.CalibrationDataReader):
        def __init__(self):
            self.left = [{"data": image} for image in images[1:]]

        def get_next(self):
            return self.left.pop() if self.left else None

    def verify(*faults, given=images[0]):
        source, path = tmp_path / "float.onnx", tmp_path / "int8.onnx"
        source.write_bytes(graph_of(Port(blobs, *faults)))
        options = {"per_channel": per_channel, "activation_type": quantization.QuantType.QUInt8, "reduce_range": True}
        quantization.quantize_static(source, path, Reader(), quantization.QuantFormat[form], **options)
        return verify_graph(load_model(*files), path, Inputs(given={} if given is None else {"data": [given]}))

    run = verify()
    assert run.exit_status == 0 and run.backends[0].precision == "int8"
    assert all(10 < step.snr < 60 for step in run.networks[0].steps if step.layer in ("relu2", "fc5"))
    assert faults_in("\n".join(verify("transposed conv2").notes))[0][0] == "conv2"
    assert "cuts off" in " ".join(verify(given=images[0] * 50).notes)
    with pytest.raises(InputError, match="give a real one with --input"):
        verify(given=None)


def test_a_module_may_take_its_channels_last(files, blobs):
    run = assert_matches(Port(blobs, before=lambda x: x.permute(0, 3, 1, 2)), *files, fixed_size=True)
    assert "The port takes its images with the channels last." in run.notes


def test_a_layer_that_reads_only_a_shape_vouches_for_no_values(tmp_path):
    text = (
        data(1, 3, 6, 6)
        + conv("conv", "data", 3)
        + layer("crop", "Crop", "data conv")
        + layer("sum", "Eltwise", "crop conv")
    )
    files = save(tmp_path, text)
    weight, bias = map(torch.from_numpy, load_model(*files).net().blobs["conv"])
    with pytest.raises(AssertionError, match=r"guilty layer: conv .*\n.*mirrors"):
        assert_matches(lambda x: torch.tensor(x) + torch.conv2d(torch.tensor(x), weight.flip(2, 3), bias, 1, 1), *files)


def test_a_fault_that_only_another_input_shows_is_listed_too(tmp_path):
    files = save(tmp_path, data(2, 6) + layer("relu", "ReLU", "data") + fc("fc", "relu"))
    module = torch.nn.Sequential(torch.nn.ReLU6(), torch.nn.Linear(6, 5, bias=False))
    module[1].weight.data = torch.from_numpy(load_model(*files).net().blobs["fc"][0])
    with pytest.raises(AssertionError) as error:
        assert_matches(module, *files)
    assert [name for name, cause in faults_in(str(error.value)) if cause] == ["relu", "fc"]


def test_a_factor_that_a_later_normalisation_removes_is_blamed_on_its_layer(tmp_path):
    unbiased = "kernel_size: 3 bias_term: false"
    text = data(1, 3, 8, 8) + conv("first", "data", 4, unbiased) + conv("second", "first", 4, unbiased)
    files = save(tmp_path, text + layer("norm", "Normalize", "second", extra="norm_param { across_spatial: false }"))
    blobs = {name: torch.from_numpy(own[0]) for name, own in load_model(*files).net().blobs.items()}

    def port(x):
        x = torch.conv2d(2 * torch.conv2d(torch.tensor(x), blobs["first"]), blobs["second"])
        return x / (x.square().sum(1, keepdim=True) + 1e-10).sqrt() * blobs["norm"].reshape(-1, 1, 1)

    inputs = {"data": np.random.default_rng(0).uniform(0, 255, (1, 3, 8, 8))}
    with pytest.raises(AssertionError, match=r"guilty layer: (first|second) .*\n.*2 times|times 2"):
        assert_matches(port, *files, inputs=inputs, fixed_size=True)


def test_an_underflow_is_named_with_its_layer(tmp_path):
    files = save(tmp_path, data(1, 8, 4, 4) + layer("norm", "Normalize", "data", extra="norm_param { eps: 0 }"))
    scales = torch.from_numpy(load_model(*files).net().blobs["norm"][0]).reshape(-1, 1, 1)

    class Norm(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.scales = torch.nn.Parameter(scales.half())

        def forward(self, x):
            return x / (x * x).sum((1, 2, 3), keepdim=True).sqrt() * self.scales

    values = np.random.default_rng(0).standard_normal((1, 8, 4, 4))
    assert_matches(Norm(), *files, inputs={"data": values})
    with pytest.raises(AssertionError, match=r"guilty layer: norm .*\n.*underflow float16"):
        assert_matches(Norm(), *files, inputs={"data": values * 2e-4})


def test_what_follows_from_a_cause_that_a_later_input_shows_is_no_fault_of_its_own(tmp_path):
    text, last = data(6, 3, 8, 8), "data"
    for name in "ab":
        text += conv(name, last, 4, "kernel_size: 3 pad: 1 bias_term: false") + layer(
            f"bn_{name}", "BatchNorm", name, name
        )
        text, last = text + layer(f"relu_{name}", "ReLU", name, name), name
    text += layer("sum", "Eltwise", "a b") + layer(
        "mean", "Pooling", "sum", extra="pooling_param { pool: AVE kernel_size: 8 }"
    )
    files = save(tmp_path, text)
    blobs = load_model(*files).net().blobs

    def block(x, name):
        x = torch.conv2d(x, torch.from_numpy(blobs[name][0]), padding=1)
        return torch.nn.functional.batch_norm(x, None, None, training=True, eps=1e-3).relu()

    def port(x):
        a = block(torch.tensor(x), "a")
        return (a + block(a, "b")).mean((2, 3))

    with pytest.raises(AssertionError) as error:
        assert_matches(port, *files, phase="TRAIN", fixed_size=True)
    ((name, cause),) = faults_in(str(error.value))
    assert name == "bn_a" and "eps were 0.001" in cause


@pytest.mark.parametrize(("ignored", "highest"), [(0, 4), (255, 1)])
def test_seeded_labels_reach_every_class_and_the_ignored_label(tmp_path, ignored, highest):
    loss = layer("loss", "SoftmaxWithLoss", "fc label", extra="loss_param { ignore_label: 255 }")
    files = save(tmp_path, data(16, 6) + data(16, name="label") + fc("fc", "data") + loss)
    net = load_model(*files).net()

    def port(ignored, highest):
        return lambda x, y: net.forward({"data": x, "label": np.where(y == 255, ignored, np.minimum(y, highest))})

    assert_matches(port(255, 4), *files, fixed_size=True)
    with pytest.raises(AssertionError):
        assert_matches(port(ignored, highest), *files, fixed_size=True)


def test_a_fault_on_seeded_values_is_not_blamed_on_the_size(tmp_path):
    files = save(tmp_path, data(2, 6) + fc("fc", "data"))
    net = load_model(*files).net()

    def port(x):
        return load_model(*files).net({"data": x.shape}).forward({"data": np.abs(x)})

    with pytest.raises(AssertionError) as error:
        assert_matches(port, *files, inputs={"data": np.ones(net.inputs[0].shape)})
    assert "fixed_size" not in str(error.value) and "on the input 'unit', " in str(error.value)


def write_int8(folder, model, image, form=None):
    """The model's graph as int8.onnx, calibrated on one image. With a `form`, its activations are unsigned."""
    from onnxruntime import quantization

    batches = iter([{"data": image}])

    class Reader(quantization.CalibrationDataReader):
        def get_next(self):
            return next(batches, None)

    options = {}
    if form:
        unsigned = quantization.QuantType.QUInt8
        options = {"quant_format": quantization.QuantFormat[form], "activation_type": unsigned, "reduce_range": True}
    export_graph(model, folder / "float.onnx")
    quantization.quantize_static(folder / "float.onnx", folder / "int8.onnx", Reader(), **options)
    return folder / "int8.onnx"


@pytest.mark.parametrize("relu", ["", layer("relu", "ReLU", "conv", "conv")], ids=["alone", "merged"])
def test_an_int8_grid_that_is_too_coarse_for_the_input_shows_nothing(tmp_path, relu):
    text = data(1, 3, 8, 8) + conv("conv", "data", 4, "kernel_size: 3 bias_term: false") + relu
    model, image = load_model(*save(tmp_path, text)), np.random.default_rng(0).standard_normal((1, 3, 8, 8), "f4")
    write_int8(tmp_path, model, image)
    assert verify_graph(model, tmp_path / "int8.onnx", Inputs(given={"data": [image]})).exit_status == 0
    run = verify_graph(model, tmp_path / "int8.onnx", Inputs(given={"data": [image / 300]}))
    assert run.exit_status == 1 and "could hide any fault" in run.backends[0].gaps[0]


def normalizing(channels):
    text = data(1, 3, 12, 12) + conv("conv", "data", channels, "kernel_size: 1 bias_term: false")
    text += layer("relu", "ReLU", "conv", "conv")
    return text + layer("norm", "Normalize", "conv", extra="norm_param { across_spatial: false channel_shared: false }")


@pytest.mark.parametrize("form", ["QDQ", "QOperator"])
@pytest.mark.parametrize("heads", [["scores"], ["scores", "boxes"]], ids=["hidden", "shown"])
def test_an_int8_normalize_that_divides_by_zero_is_blamed_behind_a_saturated_softmax(tmp_path, form, heads):
    text = normalizing(8) + "".join(conv(head, "norm", 2) for head in heads)
    text += layer("last", "Permute", "scores", extra="permute_param { order: [0, 2, 3, 1] }")
    text += layer("flat", "Flatten", "last")
    text += layer("pairs", "Reshape", "flat", extra="reshape_param { shape { dim: [0, -1, 2] } }")
    text += layer("prob", "Softmax", "pairs", extra="softmax_param { axis: 2 }")
    weights = seeded_weights(write(tmp_path, text))
    weights["scores"][1][:] = [4, -4]
    model = load_model(*save(tmp_path, text, weights))
    image = np.random.default_rng(0).uniform(0, 255, (1, 3, 12, 12)).astype("f4")
    image[:, :, 0, 0] *= 0.03  # The squares at this place round to 0.
    run = verify_graph(model, write_int8(tmp_path, model, image, form), Inputs(given={"data": [image]}))
    [(name, cause)] = faults_in("\n".join(run.notes))
    assert name == "norm" and "rounded to 0" in cause


def test_a_step_within_a_later_int8_layer_is_not_taken_for_a_merged_top(tmp_path):
    model = load_model(*save(tmp_path, normalizing(32) + conv("head", "norm", 4)))
    image = np.random.default_rng(0).uniform(0, 255, (1, 3, 12, 12)).astype("f4")
    run = verify_graph(model, write_int8(tmp_path, model, image, "QOperator"), Inputs(given={"data": [image]}))
    assert run.exit_status == 0
