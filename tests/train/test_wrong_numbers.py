"""A loop that has another number for one of the solver's settings gets that number as its cause."""

import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch.optim import SGD, Adadelta, Adagrad, Adam, RMSprop

from conformance.testing import assert_trains_like
from model.nets import data, fc, layer
from train.loops import files

NET = data(4, 6) + data(4, name="label") + fc("fc", "data", 3) + layer("loss", "SoftmaxWithLoss", "fc label")
USUAL = "momentum: 0.9 weight_decay: 0.0005"
ADAM = 'type: "Adam" momentum: 0.9'
LOOPS = [
    (USUAL, SGD, {"momentum": 0.9, "weight_decay": 1e-4}, "weight_decay is 0.0001;"),
    (USUAL, SGD, {"momentum": 0.9, "weight_decay": 0.0035}, "weight_decay is 0.0035;"),
    (USUAL, SGD, {"momentum": 0.85, "weight_decay": 5e-4}, "momentum is 0.85;"),
    (USUAL, SGD, {"momentum": 0.9, "weight_decay": 5e-4, "lr": 0.03}, "rate is 0.6 times"),
    ("", SGD, {"momentum": 0.8}, "momentum of 0.8;"),
    ("", SGD, {"weight_decay": 0.002}, "weight_decay of 0.002;"),
    (ADAM, Adam, {"betas": (0.8, 0.999)}, "beta1 is 0.8;"),
    (ADAM, Adam, {"betas": (0.9, 0.98)}, "beta2 is 0.98;"),
    (ADAM, Adam, {"eps": 2e-4}, "eps of 0.0002;"),
    ('type: "RMSProp" rms_decay: 0.99', RMSprop, {"alpha": 0.97}, "rms_decay is 0.97;"),
    ('type: "AdaGrad"', Adagrad, {"eps": 0.003}, "delta is 0.003;"),
    ('type: "AdaDelta" momentum: 0.9 delta: 1e-6', Adadelta, {"eps": 1e-4}, "delta is 0.0001;"),
]


@pytest.mark.usefixtures("seeded_torch")
@pytest.mark.parametrize(("solver", "kind", "settings", "cause"), LOOPS, ids=[loop[3] for loop in LOOPS])
def test_the_number_is_named(tmp_path, solver, kind, settings, cause):
    *paths, weights = files(tmp_path, f'base_lr: 0.05 lr_policy: "fixed" max_iter: 50 {solver}', NET)
    module = nn.Linear(6, 3)
    module.weight.data, module.bias.data = map(torch.tensor, weights["fc"])
    optimizer = kind(module.parameters(), **{"lr": 0.05} | settings)

    def step(x, y):
        optimizer.zero_grad()
        F.cross_entropy(module(x), y.long()).backward()
        optimizer.step()

    with pytest.raises(AssertionError) as raised:
        assert_trains_like(module, step, *paths)
    causes = [line for line in str(raised.value).splitlines() if line.startswith("Cause: ")]
    assert causes and cause in causes[0], raised.value
    assert all("torch.optim.Adam" in other for other in causes[1:]), raised.value
