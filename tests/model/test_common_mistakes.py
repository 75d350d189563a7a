"""The mistakes that hand ports make most often fail, in their own layer and with their own cause."""

import re

import numpy as np
import pytest

from conformance.model import load_model
from conformance.model.verify.graph import verify_graph
from conformance.model.verify.sizes import other_sizes
from conformance.testing import assert_matches
from model.nets import block, conv, data, fc, layer, pool, save

torch = pytest.importorskip("torch")
from model.ports import graph_of  # noqa: E402

nn = torch.nn
pytestmark = pytest.mark.filterwarnings("ignore")

GLOBAL = "pool: AVE global_pooling: true"
HALVING = "kernel_size: 3 pad: 1 stride: 2"
SHORTCUT = data(1, 8, 5, 5) + block(1, "data", relu=False) + layer("sum", "Eltwise", "data conv1")


def loaded(module, blobs):
    """The module with blobs in its first parameters."""
    for parameter, blob in zip(module.parameters(), blobs):
        parameter.data = torch.tensor(blob)
    return module


def failure_of(module, files, **options):
    with pytest.raises(AssertionError) as error:
        assert_matches(module, *files, **options)
    return str(error.value)


def only_fault(text):
    """The one guilty layer, and its cause or an empty one."""
    (fault,) = re.findall(r"(?:First guilty layer|Also wrong): (\S+) .*(?:\n  Cause: (.*))?", text)
    return fault


def convolution_and_global_pooling(folder, height, width, method="AVE"):
    text = data(1, 3, height, width) + conv("conv", "data", 4, HALVING)
    files = save(folder, text + pool("pool", "conv", f"pool: {method} global_pooling: true"))
    return files, loaded(nn.Conv2d(3, 4, 3, 2, 1), load_model(*files).net().blobs["conv"])


@pytest.mark.parametrize(
    ("plane", "method", "pooling", "words"),
    [
        ((14, 14), "AVE", nn.AvgPool2d(7), "fixed size of 7x7;"),
        ((13, 13), "AVE", nn.AvgPool2d(7), "fixed size of 7x7;"),
        ((12, 12), "AVE", nn.AvgPool2d(6, 1), "fixed size of 6x6 and a stride of 1;"),
        ((10, 18), "AVE", nn.AvgPool2d((5, 9)), "fixed height of 5;"),
        ((4, 4), "MAX", nn.MaxPool2d(2), "fixed size of 2x2;"),
    ],
)
def test_a_fixed_window_for_a_global_pooling_is_named(tmp_path, plane, method, pooling, words):
    files, convolution = convolution_and_global_pooling(tmp_path, *plane, method)
    name, cause = only_fault(failure_of(nn.Sequential(convolution, pooling), files))
    assert name == "pool" and words in cause


def test_the_size_of_a_fixed_window_is_fitted(tmp_path):
    files, convolution = convolution_and_global_pooling(tmp_path, 60, 60)
    name, cause = only_fault(failure_of(nn.Sequential(convolution, nn.AvgPool2d(19)), files))
    assert name == "pool" and "19x19" in cause


def test_a_layer_whose_top_the_port_has_is_not_blamed_for_a_later_fault(tmp_path):
    """A convolution that pads only the start of each axis would give the same average."""
    files, convolution = convolution_and_global_pooling(tmp_path, 15, 19)
    assert only_fault(failure_of(nn.Sequential(convolution, nn.AvgPool2d((7, 9))), files)) == ("pool", "")


@pytest.mark.parametrize("size", [32, 33, 64, 95])
@pytest.mark.parametrize("window", [HALVING, "kernel_size: 2 stride: 2"])
def test_some_size_enlarges_the_last_plane_on_each_axis(tmp_path, size, window):
    text, top = data(1, 1, size, size), "data"
    for n in range(5):
        text, top = text + conv(f"conv{n}", top, 1, window), f"conv{n}"
    model = load_model(*save(tmp_path, text + pool("pool", top, GLOBAL)))
    declared, *others = (net.nodes[-1].bottoms[0].shape for net in [model.net(), *other_sizes(model, model.net())])
    assert len(others) <= 7 and (np.max(others, 0)[2:] > declared[2:]).all()


@pytest.mark.parametrize("kind", ["Convolution", "InnerProduct"])
@pytest.mark.parametrize(
    ("bias_term", "words"), [("false", "it adds a bias;"), ("true", "bias that bears no relation")]
)
def test_a_bias_that_is_not_caffes_is_named(tmp_path, kind, bias_term, words):
    torch.manual_seed(0)
    if kind == "Convolution":
        text = data(1, 3, 5, 5) + conv("mine", "data", 8, f"kernel_size: 3 bias_term: {bias_term}")
        module = nn.Conv2d(3, 8, 3)
    else:
        text, module = data(1, 6) + fc("mine", "data", f"8 bias_term: {bias_term}"), nn.Linear(6, 8)
    files = save(tmp_path, text)
    model = load_model(*files)
    loaded(module, model.net().blobs["mine"][:1])
    (tmp_path / "port.onnx").write_bytes(graph_of(module, model.inputs["data"]))
    for said in (failure_of(module, files), "\n".join(verify_graph(model, tmp_path / "port.onnx").notes)):
        name, cause = only_fault(said)
        assert name == "mine" and words in cause


def test_the_folded_bias_of_a_later_layer_is_not_called_a_stray_one(tmp_path):
    text = data(1, 3, 5, 5) + conv("conv", "data", 8, "kernel_size: 3 bias_term: false")
    files = save(tmp_path, text + layer("bias", "Bias", "conv"))
    module = loaded(nn.Conv2d(3, 8, 3), load_model(*files).net().blobs["conv"])
    assert "adds a bias" not in failure_of(module, files)


class Shortcut(nn.Module):
    """A port of SHORTCUT in which one tensor of the BatchNorm2d is not loaded."""

    def __init__(self, blobs, unloaded=None):
        super().__init__()
        self.conv, self.bn = loaded(nn.Conv2d(8, 8, 3, padding=1), blobs["conv1"]), nn.BatchNorm2d(8)
        (mean, variance, count), (weight, bias) = blobs["bn1"], blobs["scale1"]
        state = {"running_mean": mean / count, "running_var": variance / count, "weight": weight, "bias": bias}
        self.bn.load_state_dict({key: torch.tensor(x) for key, x in state.items() if key != unloaded}, strict=False)

    def forward(self, x):
        return self.bn(self.conv(x)) + x


@pytest.mark.parametrize(
    ("unloaded", "guilty", "words"),
    [
        ("running_var", "bn1", "takes 1 for the variance"),
        ("running_mean", "bn1", "takes 0 for the mean"),
        ("weight", "scale1", "blob 0 held only 1,"),
        ("bias", "scale1", "bias"),
    ],
)
def test_a_blob_at_its_initial_value_is_named(tmp_path, unloaded, guilty, words):
    files = save(tmp_path, SHORTCUT)
    text = failure_of(Shortcut(load_model(*files).net().blobs, unloaded), files)
    name, cause = only_fault(text)
    assert name == guilty and words in cause and "in the attribute bn " in text


def test_a_large_fault_without_a_cause_is_placed_before_the_shortcut(tmp_path):
    files = save(tmp_path, SHORTCUT)
    module = Shortcut(load_model(*files).net().blobs)
    module.bn.running_var *= torch.linspace(3, 30, 8)
    values = np.random.default_rng(0).normal(0, 9, (1, 8, 5, 5))
    text = failure_of(module, files, inputs={"data": values})
    assert only_fault(text) == ("bn1", "") and "in the attribute bn " in text and "Eltwise as one" not in text


@pytest.mark.parametrize("flatten", ["", layer("flat", "Flatten", "data")], ids=["alone", "after Flatten"])
@pytest.mark.parametrize("order", ["WHC", "HCW", "WCH"])
def test_the_order_of_flattening_is_named(tmp_path, flatten, order):
    files = save(tmp_path, data(1, 4, 2, 3) + flatten + fc("fc", "flat" if flatten else "data"))
    linear = loaded(nn.Linear(24, 5), load_model(*files).net().blobs["fc"])
    text = failure_of(lambda x: linear(torch.einsum(f"NCHW->N{order}", torch.tensor(x)).flatten(1)), files)
    name, cause = only_fault(text)
    assert name == ("flat" if flatten else "fc") and f"in the order {', '.join(order)};" in cause
