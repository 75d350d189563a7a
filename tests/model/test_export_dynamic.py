"""`export --dynamic`: one graph against the golden at many sizes, and the layers that prevent one."""

import itertools

import numpy as np
import pytest

from conformance import InputError
from conformance.model import load_model
from conformance.model.verify.export import export_graph
from model.nets import RESIDUAL, caffemodel, conv, data, fc, layer, pool, seeded_weights, write

onnx = pytest.importorskip("onnx")
ort = pytest.importorskip("onnxruntime")

PRIORS = "prior_box_param { min_size: 4 max_size: 9 aspect_ratio: 2 }"
DETECTION = """detection_output_param { num_classes: 3 code_type: CENTER_SIZE keep_top_k: 20 confidence_threshold: 0.3
    nms_param { nms_threshold: 0.45 top_k: 30 } }"""


def head(name, outputs):
    permute = layer(f"{name}_last", "Permute", name, extra="permute_param { order: [0, 2, 3, 1] }")
    return conv(name, "pool", outputs) + permute + layer(f"{name}_flat", "Flatten", f"{name}_last")


def reshape(name, bottom, dims, extra=""):
    return layer(name, "Reshape", bottom, extra=f"reshape_param {{ shape {{ dim: {dims} }} {extra} }}")


def unpooling(extra):
    pooling = layer("pool", "Pooling", "data", "pool mask", "pooling_param { kernel_size: 3 stride: 2 }")
    return pooling + conv("c", "pool", 3) + layer("up", "Upsample", "c mask", extra=f"upsample_param {{ {extra} }}")


UP = layer("up", "Deconvolution", "pool", extra="convolution_param { num_output: 2 kernel_size: 8 stride: 2 }")
# For each net, its forks and its layers after the input.
NETS = {
    "fcn": ([], pool("pool", "data") + UP + layer("crop", "Crop", "up data", extra="crop_param { offset: 1 }")),
    "hed": (["hed"], pool("pool", "data", "kernel_size: 2 stride: 2") + UP + layer("crop", "Crop", "up data")),
    "resnet": ([], RESIDUAL.partition("\n")[2]),
    "spp": ([], layer("spp", "SPP", "data", extra="spp_param { pyramid_height: 2 pool: AVE }") + fc("fc", "spp")),
    "norms": (
        [],
        layer("lrn", "LRN", "data", extra="lrn_param { norm_region: WITHIN_CHANNEL }") + layer("mvn", "MVN", "lrn"),
    ),
    "rearranging": (
        [],
        layer("slice", "Slice", "data", "upper lower", "slice_param { axis: 2 slice_point: 1 }")
        + reshape("split", "lower", [3, 1], "axis: 1 num_axes: 1")
        + layer("flat", "Flatten", "split", extra="flatten_param { axis: 2 end_axis: 3 }"),
    ),
    "interp": (
        ["pspnet"],
        pool("pool", "data") + layer("up", "Interp", "pool", extra="interp_param { zoom_factor: 2 }"),
    ),
    "yolo": (
        ["mobilenet-yolo"],
        pool("pool", "data") + layer("up", "Upsample", "pool", extra="upsample_param { scale: 2 }"),
    ),
    "segnet": (["segnet"], unpooling("scale: 3")),
    "ssd": (
        ["ssd"],
        pool("pool", "data")
        + head("loc", 16)
        + head("conf", 12)
        + layer("priors", "PriorBox", "pool data", extra=PRIORS)
        + reshape("rows", "conf_flat", [0, -1, 3])
        + layer("prob", "Softmax", "rows", extra="softmax_param { axis: 2 }")
        + layer("scores", "Flatten", "prob")
        + layer("found", "DetectionOutput", "loc_flat scores priors", extra=DETECTION),
    ),
}


def sizes_checked(model, sizes):
    """Compare one graph with the golden at each of the sizes that Caffe takes, with and without optimisations."""
    from conformance_onnx.export import export_net
    from conformance_onnx.session import Session

    shapes = [{name: (*shape[:2], *size) for name, shape in model.inputs.items()} for size in sizes]
    nets = []
    for each in shapes:
        try:
            nets.append(model.net({**each, "data": (1, 2, 24, 25)} if "like" in each else each))
        except InputError:
            continue
    grown = model.net({name: (*shape[:2], shape[2] + 1, shape[3] + 2) for name, shape in model.inputs.items()})
    graph = export_net(model.net(), [grown, *nets], dynamic=True)
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    plain, optimised = Session(onnx.load_from_string(graph), small=True), ort.InferenceSession(graph, options)
    random = np.random.default_rng(0)
    for net in nets:
        feeds = {top.name: random.integers(-4, 4, top.shape).astype(np.float32) for top in net.inputs}
        with np.errstate(all="ignore"):
            expected = net.forward(feeds)
        for outputs in (plain.run(feeds).values(), optimised.run(None, feeds)):
            for actual, wanted in zip(outputs, expected.values(), strict=True):
                np.testing.assert_allclose(actual, wanted, rtol=1e-6, atol=1e-6, strict=True, err_msg=str(model.layers))
    return len(nets)


@pytest.mark.parametrize("method", ["MAX", "AVE", "mask"])
@pytest.mark.parametrize("mode", ["CEIL", "FLOOR"])
@pytest.mark.slow
def test_one_pooling_graph_is_exact_at_every_size(tmp_path, method, mode):
    random, checked = np.random.default_rng(1), 0
    sides = [(k, s, p) for k, s in itertools.product(range(1, 6), repeat=2) for p in range(k)]
    for rows in sides:  # Each with itself, or with another along the columns.
        columns = sides[random.integers(len(sides))] if random.random() < 0.5 else rows
        fields = zip(("kernel", "stride", "pad"), rows, columns)
        extra = " ".join(f"{name}_h: {height} {name}_w: {width}" for name, height, width in fields)
        extra = f"pooling_param {{ pool: {method.replace('mask', 'MAX')} round_mode: {mode} {extra} }}"
        text = data(1, 2, 9, 9) + layer("pool", "Pooling", "data", "pool mask" if method == "mask" else None, extra)
        checked += sizes_checked(load_model(write(tmp_path, text)), zip(range(1, 12), random.permutation(11) + 1))
    assert checked > 8 * len(sides)


@pytest.mark.parametrize(
    "text",
    [
        pool("pool", "data", "pool: AVE global_pooling: true"),
        layer("pool", "Pooling", "data", "pool mask", "pooling_param { global_pooling: true }"),
        pool("pool", "data", "pool: AVE kernel_size: 10"),  # It covers the plane at the declared size alone.
        layer("spp", "SPP", "data", extra="spp_param { pyramid_height: 3 pool: AVE }"),
        layer("spp", "SPP", "data", extra="spp_param { pyramid_height: 3 pool: MAX }"),
    ],
)
def test_windows_that_follow_the_plane_are_exact_at_every_size(tmp_path, text):
    model = load_model(write(tmp_path, data(1, 2, 10, 10) + text))
    assert sizes_checked(model, itertools.product(range(1, 15), repeat=2)) >= 25


@pytest.mark.parametrize("extra", ["", "offset: 3", "offset: [0, 5]", "axis: 3 offset: 2", "axis: -2", "axis: 0"])
def test_one_crop_graph_is_exact_at_every_size(tmp_path, extra):
    text = data(1, 2, 20, 20) + data(1, 2, 9, 9, name="like")
    model = load_model(write(tmp_path, text + layer("crop", "Crop", "data like", extra=f"crop_param {{ {extra} }}")))
    assert sizes_checked(model, itertools.product(range(1, 26, 2), range(1, 26, 3))) > 50


@pytest.mark.parametrize("opset", [11, None])
@pytest.mark.parametrize("name", NETS)
def test_fully_convolutional_nets_are_verified_at_several_sizes(tmp_path, name, opset):
    forks, text = NETS[name]
    model = load_model(write(tmp_path, data(1, 3, 10, 12) + text), forks=forks)
    run = export_graph(model, tmp_path / "net.onnx", dynamic=True, opset=opset)
    assert run.exit_status == 0 and not run.networks[0].unchecked
    assert {"[3, 3, 10, 12]", "[1, 3, 266, 12]", "[1, 3, 10, 268]"} < set(run.networks[0].sizes)
    graph = onnx.load(tmp_path / "net.onnx")
    onnx.checker.check_model(graph, full_check=True)
    assert [dim.dim_param or dim.dim_value for dim in graph.graph.input[0].type.tensor_type.shape.dim] == [
        "N",
        3,
        "H",
        "W",
    ]


@pytest.mark.parametrize(
    ("text", "forks", "message"),
    [
        (pool("pool", "data", "kernel_size: 8 stride: 8") + fc("dense", "pool"), [], "layer 'dense'"),
        (reshape("fixed", "data", [0, 360]), [], "layer 'fixed'"),
        (layer("columns", "Im2col", "data", extra="convolution_param { kernel_size: 2 }"), [], "layer 'columns'"),
        (unpooling("upsample_h: 10 upsample_w: 12"), ["segnet"], "layer 'up' prevents --dynamic: upsample_h"),
    ],
)
def test_the_layer_that_fixes_the_size_is_named(tmp_path, text, forks, message):
    model = load_model(write(tmp_path, data(1, 3, 10, 12) + text), forks=forks)
    with pytest.raises(InputError, match=message):
        export_graph(model, tmp_path / "net.onnx", dynamic=True)
    assert not (tmp_path / "net.onnx").exists()


def test_the_command_frees_the_size_unless_the_graph_has_to_crop(cli, tmp_path):
    source = layer("images", "Data", "", "data", "transform_param { crop_size: 8 mean_value: 100 }")
    prototxt = write(tmp_path, source + conv("conv", "data") + pool("pool", "conv"))
    weights = seeded_weights(write(tmp_path, data(1, 3, 8, 8) + conv("conv", "data"), "shaped.prototxt"))
    (tmp_path / "net.caffemodel").write_bytes(caffemodel(weights))
    command = ["export", prototxt, "net.caffemodel", "--shape", "1,3,10,10", "--dynamic", "-o"]
    refused = cli(*command, "net.onnx", "--transform", "include")
    assert refused.returncode == 2 and "crop_size of layer 'images'" in refused.stderr
    assert cli(*command, "net.npz").returncode == 2
    done = cli(*command, "net.onnx", "--transform", "omit", "--opset", 12)
    assert done.returncode == 0 and "The height and the width of 'data' are free." in done.stdout
    assert onnx.load(tmp_path / "net.onnx").opset_import[0].version == 12
