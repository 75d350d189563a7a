"""Hand-ported modules and functions, and the graphs that Torch exports from them."""

import numpy as np
import pytest

from conformance.model import load_model
from conformance.model.verify.graph import verify_graph
from conformance.testing import assert_matches
from model.nets import RESIDUAL, data, fc, layer, save, seeded_weights, write

torch = pytest.importorskip("torch")
nn = torch.nn


class Residual(nn.Module):
    def __init__(self, weights, ceil_mode=True):
        super().__init__()
        self.blocks = nn.ModuleList(nn.Sequential(nn.Conv2d(c, 8, 3, padding=1), nn.BatchNorm2d(8)) for c in (3, 8, 8))
        self.pool, self.fc = nn.MaxPool2d(3, 2, ceil_mode=ceil_mode), nn.Linear(8, 5)
        pairs = list(zip(self.fc.parameters(), weights["fc"]))
        for n, (conv, norm) in enumerate(self.blocks, 1):
            mean, variance, count = weights[f"bn{n}"]
            pairs += [*zip(conv.parameters(), weights[f"conv{n}"]), *zip(norm.parameters(), weights[f"scale{n}"])]
            pairs += [(norm.running_mean, mean / count), (norm.running_var, variance / count)]
        for tensor, values in pairs:
            tensor.data.copy_(torch.from_numpy(values))

    def forward(self, x):
        x = self.pool(self.blocks[0](x).relu_())
        x = (x + self.blocks[2](self.blocks[1](x).relu_())).relu_()
        return self.fc(x.mean((2, 3))).softmax(1)


@pytest.fixture
def model(tmp_path):
    weights = seeded_weights(write(tmp_path, RESIDUAL))
    return weights, save(tmp_path, RESIDUAL, weights)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_a_right_module_passes_and_keeps_its_mode(model, dtype):
    module = Residual(model[0]).to(dtype)
    assert assert_matches(module, *model[1]).exit_status == 0
    assert module.training


def test_a_wrong_module_fails_at_its_layer(model):
    weights, files = model
    with pytest.raises(AssertionError, match=r"guilty layer: pool1 \(Pooling\)"):
        assert_matches(Residual(weights, ceil_mode=False), *files)
    weights["scale2"][1] *= 1.02
    with pytest.raises(AssertionError, match=r"(?s)guilty layer: scale2 .*blob 1 times 1\.02"):
        assert_matches(Residual(weights), *files)


@pytest.mark.parametrize("gain", [1, 30])
def test_a_function_is_held_to_its_outputs(tmp_path, gain):
    text = (
        data(3, 6) + fc("a", "data", 9) + layer("relu", "ReLU", "a") + fc("b", "relu") + layer("prob", "Softmax", "b")
    )
    weights = seeded_weights(write(tmp_path, text))
    weights["b"][0] *= gain
    files = save(tmp_path, text, weights)

    def port(x, factor=1.0):
        hidden = np.maximum(x.astype(np.float64) @ weights["a"][0].T + weights["a"][1], 0)
        scores = hidden @ weights["b"][0].T * factor + weights["b"][1]
        powers = np.exp(scores - scores.max(1, keepdims=True))
        return {"prob": powers / powers.sum(1, keepdims=True)}

    assert assert_matches(port, *files).exit_status == 0
    assert assert_matches(port, *files, inputs={"data": np.ones((7, 6))}).exit_status == 0
    with pytest.raises(AssertionError, match="shows too few of its tensors to say from which"):
        assert_matches(lambda x: port(x, 1.002), *files)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("dynamo", [False, True])
def test_graphs_from_torchs_exporters(model, tmp_path, dynamo):
    weights, files = model

    def verify():
        path = tmp_path / "torch.onnx"
        torch.onnx.export(Residual(weights).eval(), (torch.zeros(2, 3, 10, 12),), path, dynamo=dynamo, verbose=False)
        return verify_graph(load_model(*files), path)

    assert verify().exit_status == 0
    weights["conv2"][0] *= 1.02
    assert verify().networks[0].first_wrong_step.layer == "conv2"
