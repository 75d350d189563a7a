"""The public Torch functions of the element-wise layers."""

import numpy as np
import pytest

from conformance import Call, Rejected
from conformance.backends.registry import golden
from conformance.schema.convert import to_layer

torch = pytest.importorskip("torch")
library = pytest.importorskip("conformance_torch")

FUNCTIONS = [
    ("relu", "ReLU", {"negative_slope": 0.1}),
    ("prelu", "PReLU", {}),
    ("prelu", "PReLU", {"channel_shared": True}),
    ("dropout", "Dropout", {"dropout_ratio": 0.3}),
    ("sigmoid", "Sigmoid", {}),
    ("tanh", "TanH", {}),
    ("power", "Power", {"power": 3, "scale": 0.5, "shift": 2}),
    ("elu", "ELU", {"alpha": 0.5}),
    ("abs_val", "AbsVal", {}),
    ("bnll", "BNLL", {}),
    ("exp", "Exp", {"base": 2, "scale": 0.5, "shift": 3}),
    ("log", "Log", {"base": 2, "scale": 0.5, "shift": 3}),
    ("threshold", "Threshold", {"threshold": 0.5}),
    ("clip", "Clip", {"min": -1, "max": 0.5}),
    ("swish", "Swish", {"beta": 2}),
]


@pytest.mark.parametrize(("name", "layer_type", "param"), FUNCTIONS)
def test_function_gives_the_goldens_top_and_gradients(name, layer_type, param):
    x, diff = np.random.default_rng(0).standard_normal((2, 2, 3, 4))
    blobs = [np.array(0.3 if param else [0.1, 0.2, 0.3])] if name == "prelu" else []
    layer = to_layer({"type": layer_type} | ({f"{layer_type.lower()}_param": param} if param else {}))
    answer = golden(Call(layer, [x], blobs, top_diffs=[diff], revision="master"))

    inputs = [torch.tensor(values, requires_grad=True) for values in (x, *blobs)]
    top = getattr(library, name)(*inputs, **param)
    np.testing.assert_allclose(top.detach(), answer.tops[0], rtol=1e-6)
    assert top.requires_grad == (answer.bottom_diffs is not None)
    if top.requires_grad:
        gradients = torch.autograd.grad(top, inputs, torch.tensor(diff))
        for gradient, expected in zip(gradients, answer.bottom_diffs + answer.blob_diffs, strict=True):
            np.testing.assert_allclose(gradient, expected, rtol=1e-6)


def test_dropout_in_training_drops_its_ratio_and_scales_the_rest():
    torch.manual_seed(0)
    x = torch.ones(4000, requires_grad=True)
    top = library.dropout(x, 0.75, phase="TRAIN")
    top.sum().backward()
    assert set(top.tolist()) == {0, 4}
    assert (top == 0).float().mean().item() == pytest.approx(0.75, abs=0.03)
    assert torch.equal(x.grad, top)


def test_prelu_does_not_broadcast_one_slope_unless_it_is_shared():
    with pytest.raises(Rejected, match="shapes"):
        library.prelu(torch.ones(2, 3), torch.ones(1))
