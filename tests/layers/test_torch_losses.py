"""The public Torch functions of the losses, ArgMax and the recurrent layers give the golden's answer."""

import numpy as np
import pytest

from conformance import Call
from conformance.backends.registry import golden
from conformance.schema.convert import to_layer

torch = pytest.importorskip("torch")
library = pytest.importorskip("conformance_torch")


def normal(*shape):
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


def assert_golden(result, layer, bottoms, blobs=()):
    tops = result if isinstance(result, tuple) else (result,)
    for top, expected in zip(tops, golden(Call(to_layer(layer), bottoms, blobs, len(tops))).tops, strict=True):
        torch.testing.assert_close(top, torch.tensor(expected))


X, Y, LABELS = normal(3, 4), normal(4, 3).T, np.float32([0, 2, 0])
LOSS_PARAM = {"ignore_label": 2, "normalization": "FULL"}


@pytest.mark.parametrize(
    ("name", "layer_type", "bottoms", "params"),
    [
        ("arg_max", "ArgMax", [X], {"argmax_param": {"top_k": 2, "axis": 0, "out_max_val": True}}),
        ("euclidean_loss", "EuclideanLoss", [X, Y], {}),
        ("hinge_loss", "HingeLoss", [X, LABELS], {"hinge_loss_param": {"norm": "L2"}}),
        ("multinomial_logistic_loss", "MultinomialLogisticLoss", [np.abs(X), LABELS], {}),
        (
            "infogain_loss",
            "InfogainLoss",
            [normal(3, 1, 4), LABELS, normal(4, 4)],
            {"infogain_loss_param": {"axis": 2}, "loss_param": LOSS_PARAM},
        ),
        ("sigmoid_cross_entropy_loss", "SigmoidCrossEntropyLoss", [X[:, 0], LABELS], {"loss_param": LOSS_PARAM}),
        ("sigmoid_cross_entropy_loss", "SigmoidCrossEntropyLoss", [X, np.abs(Y)], {}),
        (
            "contrastive_loss",
            "ContrastiveLoss",
            [X, Y, LABELS],
            {"contrastive_loss_param": {"margin": 20, "legacy_version": True}},
        ),
        ("lstm_unit", "LSTMUnit", [normal(1, 3, 1), X[None], LABELS[None]], {}),
    ],
)
def test_function(name, layer_type, bottoms, params):
    options = {key: value for param in params.values() for key, value in param.items()}
    result = getattr(library, name)(*map(torch.tensor, bottoms), **options)
    assert_golden(result, {"type": layer_type, **params}, bottoms)


@pytest.mark.parametrize("full", [False, True], ids=["plain", "static-and-state"])
@pytest.mark.parametrize("layer_type", ["LSTM", "RNN"])
def test_recurrent_function(layer_type, full):
    is_lstm = layer_type == "LSTM"
    x, cont, static = normal(4, 3, 5), np.float32(Y.T > -0.5), normal(3, 6)
    states = [normal(1, 3, 2), normal(3, 2)[None]] if is_lstm else [normal(1, 3, 2)]
    width = 8 if is_lstm else 2
    shapes = [(width, 5), (width,), (width, 2)]
    if full:
        shapes.insert(2, (width, 6))
    if not is_lstm:
        shapes += [(2, 2), (2,)]
    blobs = [normal(*shape) for shape in shapes]

    state = tuple(map(torch.tensor, states)) if is_lstm else torch.tensor(states[0])
    options = {"static": torch.tensor(static), "state": state} if full else {}
    function = getattr(library, layer_type.lower())
    result = function(torch.tensor(x), torch.tensor(cont), list(map(torch.tensor, blobs)), **options)
    layer = {"type": layer_type, "recurrent_param": {"num_output": 2, "expose_hidden": full}}
    assert_golden(result, layer, [x, cont, static, *states] if full else [x, cont], blobs)
