"""Small training nets with every kind of wiring, solvers for them, and ways to train them."""

import os
import random
import subprocess
from pathlib import Path

import numpy as np

from conformance.backends.caffe_install import caffe_python
from conformance.model import load_model, load_solver
from model.nets import caffemodel, data, fc, layer

SHAPE = (4, 3, 4, 4)
INPUTS = data(*SHAPE) + data(4, name="label")
TYPES = {
    "SGD": "base_lr: 0.02 momentum: 0.9",
    "Nesterov": "base_lr: 0.02 momentum: 0.8",
    "AdaGrad": "base_lr: 0.01 delta: 0.01",
    "RMSProp": "base_lr: 0.003 rms_decay: 0.9 delta: 0.01",
    "AdaDelta": "base_lr: 1 momentum: 0.9 delta: 0.0001",
    "Adam": "base_lr: 0.005 momentum: 0.8 momentum2: 0.99 delta: 0.01",
}
POLICIES = {
    "fixed": "",
    "step": "gamma: 0.5 stepsize: 2",
    "exp": "gamma: 0.8",
    "inv": "gamma: 0.3 power: 0.75",
    "multistep": "gamma: 0.3 stepvalue: 1 stepvalue: 3",
    "poly": "power: 2",
    "sigmoid": "gamma: -1 stepsize: 2",
}
# Layers that keep the shape: the type, its parameters, how many blobs may be given a `param`, and whether in place.
_SAME_SHAPE = [
    ("Convolution", "convolution_param { num_output: 3 kernel_size: 3 pad: 1 }", 2, False),
    ("Convolution", "convolution_param { num_output: 3 kernel_size: 1 }", 2, False),
    ("Pooling", "pooling_param { pool: MAX kernel_size: 3 pad: 1 }", 0, False),
    ("LRN", "lrn_param { local_size: 3 }", 0, False),
    ("LRN", "lrn_param { local_size: 3 norm_region: WITHIN_CHANNEL }", 0, False),
    ("Reshape", "reshape_param { shape { dim: [0, 0, 0, 0] } }", 0, False),
    ("Flatten", "flatten_param { axis: 3 }", 0, False),
    ("AbsVal", "", 0, False),
    ("BatchNorm", "batch_norm_param { moving_average_fraction: 0.9 eps: 0.1 }", 0, True),
    ("Scale", "scale_param { bias_term: true }", 2, True),
    ("Bias", "", 1, True),
    ("PReLU", "", 1, True),
    ("ReLU", "relu_param { negative_slope: 0.1 }", 0, True),
    ("Power", "power_param { scale: 0.5 }", 0, True),
    ("Power", "power_param { power: 2 scale: 0.3 }", 0, True),
    ("Exp", "exp_param { scale: 0.2 }", 0, True),
    ("MVN", "mvn_param { eps: 0.1 }", 0, True),
    ("MVN", "mvn_param { normalize_variance: false }", 0, True),
    ("Dropout", "dropout_param { dropout_ratio: 0 }", 0, True),
    *((kind, "", 0, True) for kind in ("ReLU", "ReLU", "Sigmoid", "TanH", "ELU", "BNLL", "Softmax")),
]


def draw_net(seed):
    """A net with fan-out, layers in place, frozen and shared blobs, stopped gradients and several losses."""
    chance = random.Random(seed)
    text = "force_backward: true\n" * (chance.random() < 0.05) + INPUTS
    text += layer("stem", "Convolution", "data", extra=_SAME_SHAPE[0][1])
    blobs, unread = ["stem"], ["stem"]

    def specs(count):
        choices = ["", "", "lr_mult: 2 decay_mult: 0", "lr_mult: 0", "decay_mult: 3"]
        return "".join(f"param {{ {chance.choice(choices)} }} " for _ in range(count))

    def take():
        name = blobs[-1] if chance.random() < 0.7 else chance.choice(blobs)
        was_unread = name in unread
        if was_unread:
            unread.remove(name)
        return name, was_unread

    for number in range(chance.randint(3, 8)):
        name, (bottom, was_unread) = f"n{number}", take()
        kind, params, count, may_be_in_place = chance.choice(_SAME_SHAPE)
        top = bottom if may_be_in_place and was_unread and chance.random() < 0.5 else name
        params += specs(count) + " propagate_down: false" * (chance.random() < 0.1)
        if chance.random() < 0.15:
            kind, bottom, top = "Eltwise", f"{bottom} {take()[0]}", name
            params = f"eltwise_param {{ operation: {chance.choice(['SUM', 'PROD'])} }}"
        elif chance.random() < 0.15:
            kind, top, params = "Convolution", name, _SAME_SHAPE[1][1] + " param { name: 'w' } param { name: 'b' }"
        text += layer(name, kind, bottom, top, params + " loss_weight: 0.01" * (chance.random() < 0.06))
        blobs += [top] * (top not in blobs)
        unread.append(top)
    for number, bottom in enumerate(dict.fromkeys([blobs[-1], *unread, chance.choice(blobs)])):
        if number and chance.random() < 0.2:
            text += layer(f"quiet{number}", "Silence", bottom, "")
            continue
        weight = chance.choice(["", "loss_weight: 0.3", *["loss_weight: 0"] * bool(number)])
        kind = chance.choice(["SoftmaxWithLoss", "SoftmaxWithLoss", "HingeLoss"])
        text += fc(f"fc{number}", bottom, 3, specs(2)) + layer(f"loss{number}", kind, f"fc{number} label", extra=weight)
        if chance.random() < 0.1:
            text += layer(f"again{number}", "Power", f"loss{number}", extra="power_param { power: 2 } loss_weight: 0.1")
    return text


def draw_solver(seed):
    chance, kind = random.Random(f"solver {seed}"), list(TYPES)[seed % len(TYPES)]
    policy = list(POLICIES)[seed % len(POLICIES)]
    text = f'type: "{kind}" {TYPES[kind]} lr_policy: "{policy}" {POLICIES[policy]} weight_decay: 0.01 '
    options = ('regularization_type: "L1"', "iter_size: 2", "clip_gradients: 1")
    return text + " ".join(option for option in options if chance.random() < 0.4)


def write_task(folder, net, solver, steps=4, weights=None, classes=3):
    """Write what in_caffe.py reads, with seeded weights and batches. Returns the paths of the solver and weights."""
    folder.mkdir(exist_ok=True)
    (folder / "train.prototxt").write_text(net)
    limit = "" if "max_iter" in solver else "max_iter: 10"
    (folder / "solver.prototxt").write_text(f'net: "train.prototxt" solver_mode: CPU {limit} {solver}')
    seeded = load_model(folder / "train.prototxt", phase="TRAIN").net(whole=True)
    (folder / "start.caffemodel").write_bytes(caffemodel(seeded.blobs | (weights or {})))
    generator, count = np.random.default_rng(0), steps * (2 if "iter_size: 2" in solver else 1)
    batches = {
        top.name: generator.normal(size=(count, *top.shape))
        if len(top.shape) > 1
        else generator.integers(classes, size=(count, *top.shape))
        for top in seeded.inputs
    }
    np.savez(folder / "batches.npz", **{name: values.astype(np.float32) for name, values in batches.items()})
    return folder / "solver.prototxt", folder / "start.caffemodel"


def updates_of(folder, iter_size):
    """For each update, its batches."""
    arrays = dict(np.load(folder / "batches.npz"))
    batches = [dict(zip(arrays, values)) for values in zip(*arrays.values())]
    return [batches[start : start + iter_size] for start in range(0, len(batches), iter_size)]


def stacked(history):
    names = [(name, index) for name, blobs in history[0].items() for index in range(len(blobs))]
    return {f"{name}/{index}": np.stack([blobs[name][index] for blobs in history]) for name, index in names}


def train_golden(folder):
    solver, history = load_solver(folder / "solver.prototxt", folder / "start.caffemodel"), []
    for batches in updates_of(folder, solver.settings.iter_size):
        solver.step(batches)
        history.append(solver.blobs)
    return stacked(history)


def train_torch(folder):
    import torch

    from conformance_torch import Net, Solver

    net = Net(load_model(folder / "train.prototxt", folder / "start.caffemodel", phase="TRAIN"))
    solver, history = Solver(net, folder / "solver.prototxt"), []
    for batches in updates_of(folder, solver.settings.iter_size):
        solver.zero_grad()
        for batch in batches:
            net.loss(*map(torch.from_numpy, batch.values())).backward()
        solver.step()
        history.append({name: [blob.detach().numpy().copy() for blob in blobs] for name, blobs in net.blobs.items()})
    return stacked(history)


def train_in_caffe(folders):
    """For each folder the blobs after each step, or None if Caffe aborts."""
    command = [caffe_python(), Path(__file__).with_name("in_caffe.py"), *folders]
    subprocess.run(command, check=True, capture_output=True, env={**os.environ, "GLOG_minloglevel": "2"})
    return [dict(np.load(each / "caffe.npz")) if (each / "caffe.npz").exists() else None for each in folders]


def gap(folder, ours, caffe):
    """The largest difference in any blob, as a share of the largest change that Caffe's steps make."""
    start = load_model(folder / "train.prototxt", folder / "start.caffemodel", phase="TRAIN").net(whole=True)
    assert ours.keys() == caffe.keys()
    moves = [
        np.abs(caffe[f"{node.name}/{index}"] - node.blobs[index]).max()
        for node in start.nodes
        for index in node.definition.gradient_blobs
    ]
    return max(np.abs(ours[name] - caffe[name]).max() / max(*moves, np.abs(caffe[name]).max() / 100) for name in caffe)
