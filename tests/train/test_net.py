"""`Net` is a module like any other, and `Solver` an optimizer like any other."""

import copy
import io

import numpy as np
import pytest
import torch

from conformance.errors import InputError
from conformance.model import load_model
from conformance_torch import Layer, Net, Solver
from model.nets import CLASSIC, RESIDUAL, data, fc, layer, save, write
from train.generated import POLICIES, TYPES
from train.loops import NET, SGD, files

pytestmark = pytest.mark.usefixtures("seeded_torch")
STEADY = NET.replace("dropout_ratio: 0.3", "dropout_ratio: 0")
FILLED = (
    'inner_product_param { num_output: 50 weight_filler { type: "gaussian" std: 0.0001 } bias_filler { value: 3 } }'
)
FROM_DATA = layer("source", "Data", "", "data label") + layer("fc", "InnerProduct", "data", extra=FILLED)
FROM_DATA += layer("loss", "SoftmaxWithLoss", "fc label")


def batch():
    return torch.randn(8, 3, 12, 12), torch.randint(5, (8,))


def training_net(folder, solver=SGD):
    solver, weights, _ = files(folder, solver, STEADY)
    net = Net(load_model(folder / "net.prototxt", weights, phase="TRAIN"))
    return net, Solver(net, solver)


def train(net, solver, batches):
    for inputs in batches:
        solver.zero_grad()
        net.loss(*inputs).backward()
        solver.step()


@pytest.mark.parametrize("text", [CLASSIC, RESIDUAL])
def test_a_deployed_net_gives_the_goldens_outputs_at_any_batch_size(tmp_path, text):
    model, x = load_model(*save(tmp_path, text)), torch.randn(5, 3, 10, 12)
    net, golden = Net(model), model.net({"data": x.shape})
    assert not net.training and list(net.blobs) == list(golden.blobs)
    torch.testing.assert_close(net(data=x)["prob"], torch.tensor(golden.forward({"data": x.numpy()})["prob"]))


def test_it_compiles_to_one_graph(tmp_path):
    torch.compiler.reset()
    (net, _), inputs = training_net(tmp_path), batch()
    other = copy.deepcopy(net)
    torch.compile(other.loss, fullgraph=True, backend="aot_eager")(*inputs).backward()
    net.loss(*inputs).backward()
    torch.testing.assert_close(other.state_dict(), net.state_dict())
    torch.testing.assert_close([each.grad for each in other.parameters()], [each.grad for each in net.parameters()])
    torch.testing.assert_close(torch.compile(net.eval(), fullgraph=True, backend="eager")(*inputs), net(*inputs))
    torch.testing.assert_close(torch.export.export(net, inputs).module()(*inputs), net(*inputs))


def test_it_moves_to_another_type_and_device(tmp_path):
    net, solver = training_net(tmp_path)
    x, y = batch()
    assert net.double().loss(x.double(), y).dtype == torch.float64
    train(net.to("meta", torch.float32), Solver(net, tmp_path / "solver.prototxt"), [(x.to("meta"), y.to("meta"))])
    assert all(blob.is_meta for blobs in net.blobs.values() for blob in blobs) and solver.iteration == 0


@pytest.mark.parametrize(("kind", "policy"), list(zip(TYPES, list(POLICIES)[1:])))
def test_training_resumes_exactly(tmp_path, kind, policy):
    text = f'type: "{kind}" {TYPES[kind]} lr_policy: "{policy}" {POLICIES[policy]} max_iter: 9'
    batches, saved = [batch() for _ in range(4)], io.BytesIO()
    net, solver = training_net(tmp_path, text)
    train(net, solver, batches[:2])
    torch.save([net.state_dict(), solver.state_dict()], saved)
    copies = copy.deepcopy((net, solver))
    train(net, solver, batches[2:])
    resumed = training_net(tmp_path, text)
    for part, state in zip(resumed, torch.load(io.BytesIO(saved.getvalue()))):
        part.load_state_dict(state)
    for other in resumed, copies:
        train(*other, batches[2:])
        torch.testing.assert_close(other[0].state_dict(), net.state_dict(), rtol=0, atol=0)
        assert other[1].iteration == 4


def test_the_solver_takes_any_groups_of_parameters(tmp_path):
    first, second = (torch.ones(1, requires_grad=True) for _ in range(2))
    path = write(tmp_path, 'base_lr: 0.25 weight_decay: 0.5 lr_policy: "exp" gamma: 0.5', "solver.prototxt")
    solver = Solver([{"params": [first]}, {"params": [second], "lr_mult": 2, "decay_mult": 0}], path)
    second.backward()
    solver.step()
    assert [first.item(), second.item()] == [0.875, 0.5]
    assert [group["lr"] for group in solver.param_groups] == [0.125, 0.25]


def test_a_net_with_a_data_layer_takes_its_shapes_from_the_first_call(tmp_path):
    net = Net(load_model(write(tmp_path, FROM_DATA), phase="TRAIN")).double()
    solver = Solver(net, write(tmp_path, SGD, "solver.prototxt"))
    with pytest.raises(InputError, match="until it knows its inputs' shapes"):
        net.state_dict()
    net(torch.randn(4, 200).double(), torch.arange(4))
    weight, bias = net.blobs["fc"]
    assert 0.9e-4 < weight.std() < 1.1e-4 and (bias == 3).all() and weight.dtype == torch.float64
    train(net, solver, [(torch.randn(4, 200).double(), torch.arange(4))])
    assert weight.std() > 1e-3 and list(net.state_dict()) == ["fc/0", "fc/1"]
    assert Net(load_model(tmp_path / "net.prototxt"), shapes={"data": (4, 7)}).blobs["fc"][0].shape == (50, 7)


def test_only_a_training_net_fills_what_its_weights_lack(tmp_path):
    text = data(2, 3) + fc("old", "data") + layer("new", "InnerProduct", "old", extra=FILLED)
    paths = save(tmp_path, text, {"old": [np.ones((5, 3)), np.ones(5)]})
    with pytest.warns(UserWarning, match="no weights for new"):
        assert (Net(load_model(*paths, phase="TRAIN")).blobs["new"][1] == 3).all()
    with pytest.raises(InputError, match="'new': its weights are missing"):
        Net(load_model(*paths))


def test_a_layer_starts_from_its_fillers_and_is_frozen_by_lr_mult():
    weight, bias = Layer(f'type: "InnerProduct" param {{ lr_mult: 0 }} {FILLED}', [(2, 200)]).blobs
    assert 0.9e-4 < weight.std() < 1.1e-4 and (bias == 3).all() and not weight.requires_grad and bias.requires_grad
    text = 'type: "Deconvolution" convolution_param { num_output: 1 kernel_size: 4 weight_filler { type: "bilinear" } }'
    assert Layer(text, [(1, 1, 2, 2)]).blobs[0][0, 0, 1].tolist() == [0.1875, 0.5625, 0.5625, 0.1875]


def test_a_users_layer_needs_a_torch_function(tmp_path):
    source = (
        "import conformance\nlayers = conformance.CustomLayers()\n@layers.layer('Twice')\ndef twice(x): return 2 * x\n"
    )
    prototxt = write(tmp_path, data(2) + layer("mine", "Twice", "data"))
    with pytest.raises(InputError, match=r"layer 'mine' \(Twice\) has no Torch function"):
        Net(load_model(prototxt, forks=write(tmp_path, source, "without.py")))
    net = Net(load_model(prototxt, forks=write(tmp_path, source + "twice.torch(lambda x: x + x)", "with.py")))
    assert net(torch.ones(2))["mine"].tolist() == [2, 2]


def test_it_warns_where_caffes_gradient_is_corrupt(tmp_path):
    text = data(2, 3) + fc("fc", "data") + layer("soft", "BNLL", "fc", "fc") + fc("out", "fc", spec="loss_weight: 1")
    with pytest.warns(UserWarning, match=r"'soft' \(BNLL\) runs in place"):
        Net(load_model(write(tmp_path, text), phase="TRAIN"))


def test_wrong_inputs_are_refused(tmp_path):
    net, _ = training_net(tmp_path)
    with pytest.raises(TypeError, match="takes the inputs data, label"):
        net(batch()[0])
    with pytest.raises(ValueError, match="layer 'conv1'"):
        net(torch.randn(8, 2, 12, 12), batch()[1])
