"""`assert_matches(backward=True)` passes faithful modules, and names the layer nearest the loss in others."""

import pytest
import torch
import torch.nn.functional as F
from torch import nn

from conformance.errors import InputError
from conformance.testing import assert_matches
from model.nets import CLASSIC, RESIDUAL, conv, data, fc, layer, pool, save, seeded_weights
from train.loops import NET, Port, files

pytestmark = pytest.mark.usefixtures("seeded_torch")


def check(folder, prepare=None, **parts):
    _, caffemodel, weights = files(folder)
    port = Port(weights, **parts)
    if prepare:
        prepare(port)
    return assert_matches(port, folder / "net.prototxt", caffemodel, phase="TRAIN", backward=True, fixed_size=True)


def with_gradient(right, wrong):
    """The values of one function with the gradient of another."""
    return lambda x: right(x).detach() + (wrong(x) - wrong(x).detach())


@pytest.mark.parametrize("prepare", [None, Port.double])
def test_a_faithful_module_passes(tmp_path, prepare):
    assert check(tmp_path, prepare).notes[-1] == "Compared on 3 inputs: the gradients of 11 blobs and 1 input."


def test_the_module_is_left_as_it_was(tmp_path):
    seen = []
    check(tmp_path, lambda port: seen.append(port.eval()))
    assert not seen[0].training and not seen[0].bn.running_mean.any()
    assert all(each.grad is None and not each._backward_hooks for each in seen[0].parameters())


def max_pool(x):
    return F.max_pool2d(x, 3, 2, ceil_mode=True)


@pytest.mark.parametrize(
    ("parts", "guilty", "words"),
    [
        ({"stop": nn.Identity()}, "side", "Cause: the gradient passes through"),
        ({"into_fc1": torch.detach}, "fc1", "Cause: layer 'fc1' (InnerProduct): no gradient reaches"),
        ({"tanh": with_gradient(torch.tanh, F.softsign)}, "tanh", "Seen: "),
        ({"relu1": with_gradient(F.relu, F.softplus)}, "relu1", "Seen: "),
        ({"relu2": with_gradient(F.relu, lambda x: 1.01 * F.relu(x))}, "relu2", "1.01 times"),
        ({"pool": with_gradient(max_pool, nn.AvgPool2d(3, 2, ceil_mode=True))}, "pool1", ""),
        ({"drop": with_gradient(lambda x: F.dropout(x, 0.3), nn.Identity())}, "drop", ""),
        ({"tanh": with_gradient(torch.tanh, torch.sin), "relu1": with_gradient(F.relu, F.silu)}, "tanh", ""),
    ],
)
def test_the_layer_nearest_the_loss_is_named(tmp_path, parts, guilty, words):
    with pytest.raises(AssertionError, match=f"Guilty layer nearest the loss: {guilty} ") as raised:
        check(tmp_path, **parts)
    assert words in str(raised.value)


def test_a_blob_that_should_learn_and_does_not_is_named(tmp_path):
    with pytest.raises(AssertionError, match=r"(?s)nearest the loss: conv2 .*the port's conv2.weight"):
        check(tmp_path, lambda port: port.conv2.weight.requires_grad_(False))


@pytest.mark.parametrize("drop", [nn.Dropout(0.5), nn.Identity(), lambda x: x / 0.7])
def test_a_wrong_dropout_fails_going_forward(tmp_path, drop):
    with pytest.raises(AssertionError, match="First guilty layer: drop"):
        check(tmp_path, drop=drop)


@pytest.mark.parametrize("text", [CLASSIC, RESIDUAL, NET], ids=["classic", "residual", "losses"])
@pytest.mark.parametrize("phase", ["TEST", "TRAIN"])
def test_the_library_passes(tmp_path, text, phase):
    from conformance.model import load_model
    from conformance_torch import Net

    paths = save(tmp_path, text)
    assert_matches(Net(load_model(*paths, phase=phase)), *paths, phase=phase, backward=True, fixed_size=True)


class Rearranged(nn.Module):
    """It pools before its ReLU, splits ties evenly, flattens with the channels last and stores a weight transposed."""

    def __init__(self, weights):
        super().__init__()
        self.kernel = nn.Parameter(torch.tensor(weights["conv"][0]).permute(2, 3, 1, 0).contiguous())
        matrix = torch.tensor(weights["fc"][0]).view(5, 16, 16, 16).permute(2, 3, 1, 0).reshape(-1, 5)
        self.matrix = nn.Parameter(matrix)
        self.biases = nn.ParameterList(torch.tensor(weights[name][1]) for name in ("conv", "fc"))

    def forward(self, x):
        x = F.conv2d(x, self.kernel.permute(3, 2, 0, 1), self.biases[0], padding=1)
        x = x.view(-1, 16, 16, 2, 16, 2).amax((3, 5)).relu()
        return x.permute(0, 2, 3, 1).flatten(1) @ self.matrix + self.biases[1]


@pytest.mark.parametrize("flat", [False, True])
def test_layouts_kinks_and_ties_raise_no_alarm(tmp_path, flat):
    text = data(16, 3, 32, 32) + conv("conv", "data", 16) + layer("relu", "ReLU", "conv", "conv")
    paths = save(tmp_path, text + pool("pool", "conv", "kernel_size: 2 stride: 2") + fc("fc", "pool"))
    inputs = {"data": F.pad(torch.randn(16, 3, 16, 16), [8] * 4).numpy()} if flat else {}
    assert_matches(Rearranged(seeded_weights(paths[0])), *paths, inputs=inputs, backward=True, fixed_size=True)


def test_what_cannot_be_checked_is_refused(tmp_path):
    paths = save(tmp_path, data(2, 3) + layer("tanh", "TanH", "data"))
    with pytest.raises(InputError, match=r"needs an nn\.Module"):
        assert_matches(lambda x: torch.tanh(torch.tensor(x)), *paths, backward=True)
    assert "0 blobs and 1 input" in assert_matches(nn.Tanh(), *paths, backward=True).notes[-1]
    paths = save(tmp_path, data(2, 3) + layer("power", "Power", "data", "data", "power_param { scale: 1 }"))
    with pytest.raises(InputError, match=r"'power' \(Power\) runs in place"):
        assert_matches(nn.Identity(), *paths, backward=True)
