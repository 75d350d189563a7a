"""`load_solver`: how it finds the net, what it refuses, and that it trains as the real Caffe does."""

import numpy as np
import pytest

from conformance.errors import InputError
from conformance.model import load_solver
from model.nets import conv, data, fc, layer, save, write
from train.generated import (
    INPUTS,
    TYPES,
    draw_net,
    draw_solver,
    gap,
    train_golden,
    train_in_caffe,
    train_torch,
    write_task,
)

PLAIN = 'base_lr: 0.1 lr_policy: "fixed" '
FILLED = 'inner_product_param { num_output: 3 weight_filler { type: "xavier" } }'
BODY = layer("fc", "InnerProduct", "data", extra=FILLED) + layer("loss", "SoftmaxWithLoss", "fc label")
LINEAR = data(2, 4) + data(2, name="label") + BODY
BATCH = {"data": np.arange(8).reshape(2, 4) / 8, "label": [0, 2]}
STEM = INPUTS + conv("x", "data", 3)


def head(bottom, name="fc", spec=""):
    return fc(name, bottom, 3, spec) + layer(f"{name}_loss", "SoftmaxWithLoss", f"{name} label")


def in_place(*kinds):
    return STEM + "".join(layer(kind.lower(), kind, "x", "x") for kind in kinds) + head("x")


# What Caffe gets right, or wrong in a way that the golden follows.
FOLLOWED = {
    "in place": in_place("BatchNorm", "Scale", "TanH", "ReLU"),
    "a stop that Softmax ignores": STEM
    + layer("y", "Softmax", "x", extra="propagate_down: false")
    + head("y")
    + head("x", "b"),
    "a silenced loss": STEM + head("x") + head("x", "b") + layer("quiet", "Silence", "b_loss", ""),
    "a weight that a Split clears": STEM
    + layer("cut", "Slice", "x", "a b", "slice_param { axis: 2 } loss_weight: 0.1 loss_weight: 0.2")
    + layer("y", "Tile", "a", extra="tile_param { tiles: 2 }")
    + head("y"),
    "a Parameter": STEM
    + layer("p", "Parameter", "", extra="parameter_param { shape { dim: [4, 3, 4, 4] } }")
    + layer("y", "Eltwise", "x p", extra="eltwise_param { operation: PROD }")
    + head("y"),
    "frozen here and shared": STEM
    + head("x", spec="param { name: 'w' lr_mult: 0 }")
    + head("x", "b", "param { name: 'w' }"),
    "forced": "force_backward: true\n" + STEM + head("x", spec="propagate_down: false param { lr_mult: 0 }"),
}
# What Caffe corrupts, with the layer to name.
CORRUPT = {
    "'batchnorm' (BatchNorm) runs in place and overwrites 'x'": in_place("ReLU", "BatchNorm"),
    "which the backward pass of layer 'sigmoid'": in_place("Sigmoid", "Scale"),
    "'bnll' (BNLL) runs in place": in_place("BNLL"),
    "'flat' (Flatten) passes no gradient": STEM
    + layer("y", "Reshape", "x", extra="reshape_param { shape { dim: [0, 0, -1] } }")
    + layer("flat", "Flatten", "y")
    + head("flat"),
    "'hinge' (HingeLoss) passes no gradient down": STEM
    + head("x")
    + layer("hinge", "HingeLoss", "fc label", extra="loss_weight: 0"),
}


@pytest.mark.caffe
@pytest.mark.filterwarnings("ignore:.*Net gives the true gradient")
def test_the_golden_and_the_library_train_as_the_real_caffe_does(tmp_path, backend):
    backend("caffe"), backend("torch")
    solver = f"{PLAIN} momentum: 0.9 weight_decay: 0.01 iter_size: 2 clip_gradients: 2"
    tasks = {name: (text, solver) for name, text in (FOLLOWED | CORRUPT).items()}
    tasks |= {seed: (draw_net(seed), draw_solver(seed)) for seed in range(42)}  # Each type with each policy.
    folders = {}
    for number, (name, task) in enumerate(tasks.items()):
        folders[name] = write_task(tmp_path / str(number), *task)[0].parent
    compared = []
    for (name, folder), caffe in zip(folders.items(), train_in_caffe(list(folders.values()))):
        try:
            golden = train_golden(folder)
        except InputError:
            assert name not in FOLLOWED
            assert name not in CORRUPT or gap(folder, train_torch(folder), caffe) > 1e-2, name
            continue
        assert gap(folder, golden, caffe) < 1e-4 and gap(folder, train_torch(folder), caffe) < 1e-4, name
        compared.append(name)
    seeds = [name for name in compared if name not in FOLLOWED]
    assert len(seeds) >= 28 and len({seed % len(TYPES) for seed in seeds}) == len(TYPES)


@pytest.mark.parametrize(("words", "text"), CORRUPT.items(), ids=range(len(CORRUPT)))
def test_a_corrupt_gradient_is_named(tmp_path, words, text):
    with pytest.raises(InputError) as raised:
        load_solver(write(tmp_path, f"{PLAIN} net_param {{ {text} }}"))
    assert words in str(raised.value)


@pytest.mark.parametrize(
    "naming",
    [
        'net: "{folder}/net.prototxt"',
        'train_net: "net.prototxt"',
        'net: "examples/elsewhere/net.prototxt"',
        "net_param {{ {net} }} test_net_param {{ layer {{ type: 'Unknown' unknown_param {{ }} }} }}",
        'train_net_param {{ {net} }}\neval_type: "detection"',
    ],
)
def test_each_way_of_naming_the_net(tmp_path, naming):
    weights = save(tmp_path, LINEAR, {"fc": [np.zeros((3, 4)), np.zeros(3)]})[1]
    solver = load_solver(write(tmp_path, PLAIN + naming.format(folder=tmp_path, net=LINEAR), "solver"), weights)
    assert solver.step([BATCH]) == pytest.approx(np.log(3)) and solver.iteration == 1
    np.testing.assert_allclose(solver.diffs["fc"][1], [-1 / 6, 1 / 3, -1 / 6], rtol=1e-6)
    np.testing.assert_allclose(solver.blobs["fc"][1], [1 / 60, -1 / 30, 1 / 60], rtol=1e-6)


def test_the_state_comes_from_the_net_and_then_from_the_solver(tmp_path):
    rules = {"a": "stage: 'one' stage: 'two' min_level: 2", "b": "phase: TEST", "c": "max_level: 1"}
    text = LINEAR + "".join(fc(name, "data", spec=f"include {{ {rule} }}") for name, rule in rules.items())
    state = "train_state { stage: 'two' level: 2 }"
    solver = load_solver(write(tmp_path, f"{PLAIN} {state} net_param {{ state {{ stage: 'one' level: 1 }} {text} }}"))
    assert list(solver.blobs) == ["fc", "a"]


def test_a_data_layer_takes_its_shapes_from_the_batches(tmp_path):
    text = layer("source", "Data", "", "data label") + layer("drop", "Dropout", "data", "data") + BODY
    path = write(tmp_path, f"{PLAIN} net_param {{ {text} }}")
    solver, again = load_solver(path), load_solver(path, shapes={"data": (2, 4)})
    with pytest.raises(InputError, match="the input 'data' has no shape"):
        _ = solver.blobs
    assert again.blobs["fc"][0].any() and solver.step(BATCH) == again.step(BATCH)
    solver.step({"data": np.ones((5, 4)), "label": np.zeros(5)})
    with pytest.raises(InputError, match=r"need fc/0 as \[3, 6\]"):
        solver.step({"data": np.ones((2, 6)), "label": [0, 1]})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (PLAIN, "it names no net"),
        (PLAIN + 'net: "gone.prototxt"', "its net 'gone.prototxt' is missing"),
        (PLAIN + 'net: "net.prototxt" train_net: "net.prototxt"', "names its net twice"),
        ('net: "net.prototxt" lr_policy: "plateau"', "there is no lr_policy 'plateau'"),
        (
            PLAIN + 'net: "net.prototxt"\nrampup_interval: 5',
            r"solver:2: .*no field 'rampup_interval'.*\n.*fork's field",
        ),
        (PLAIN + f"net_param {{ {data(2, 4) + fc('fc', 'data')} }}", "the net has no loss"),
        (PLAIN + f"net_param {{\n{LINEAR + layer('x', 'Foo', 'fc')} }}", "line 6, layer 'x'"),
        (LINEAR, "this is a net's prototxt"),
        (PLAIN + 'net: "net.prototxt" iter_size: 2', "a step takes 2 batches, not 1"),
    ],
)
def test_a_bad_solver_is_refused(tmp_path, text, words):
    write(tmp_path, LINEAR)
    with pytest.raises(InputError, match=words):
        load_solver(write(tmp_path, text, "solver")).step([BATCH])


@pytest.mark.parametrize(
    ("batch", "words"),
    [
        ({"data": BATCH["data"]}, "lacks the input 'label'"),
        ({**BATCH, "labels": [0, 1]}, "no input 'labels'"),
        ({**BATCH, "label": [0, 7]}, "at iteration 0, layer 'loss'"),
    ],
)
def test_a_bad_batch_is_refused_and_changes_nothing(tmp_path, batch, words):
    solver, fresh = (load_solver(write(tmp_path, f"{PLAIN} net_param {{ {LINEAR} }}")) for _ in range(2))
    with pytest.raises(InputError, match=words):
        solver.step([batch])
    assert solver.step([BATCH]) == fresh.step([BATCH])


def test_a_recurrent_layer_must_start_each_batch_afresh(tmp_path):
    text = data(2, 1, 3) + data(2, 1, name="cont")
    text += layer("rnn", "LSTM", "data cont", extra="recurrent_param { num_output: 2 } loss_weight: 1")
    solver = load_solver(write(tmp_path, f"{PLAIN} net_param {{ {text} }}"))
    for first in 1, 0:
        solver.step({"data": np.ones((2, 1, 3)), "cont": [[first], [1]]})
    with pytest.raises(InputError, match="goes on from the previous batch's state"):
        solver.step({"data": np.ones((2, 1, 3)), "cont": [[1], [1]]})
