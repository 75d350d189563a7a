"""Times a training step of `Net` and `Solver` beside the same net written by hand and the real Caffe.

The nets have the shapes of LeNet and of the quick CIFAR-10 net.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from models import layer, pool, relu, time_script
from timing import header, row
from torch import nn

from conformance.backends.caffe_install import caffe_python
from conformance.model import load_model
from conformance.testing import assert_trains_like
from conformance_torch import Net, Solver

SOLVER = 'base_lr: 0.001 momentum: 0.9 weight_decay: 0.0005 lr_policy: "inv" gamma: 0.0001 power: 0.75 max_iter: 10000'
CAFFE = """
import caffe, numpy as np
solver = caffe.get_solver(solver)
solver.net.blobs["data"].data[...] = np.random.RandomState(0).normal(size=solver.net.blobs["data"].data.shape)
print(best(lambda: solver.step(1), 3))
"""


def learned(kind, name, bottom, sizes):
    field = "convolution_param" if kind == "Convolution" else "inner_product_param"
    params = f'param {{ lr_mult: 1 }} param {{ lr_mult: 2 }} {field} {{ {sizes} weight_filler {{ type: "xavier" }} }}'
    return layer(kind, name, bottom, params=params)


def conv(name, bottom, outputs, pad=0):
    return learned("Convolution", name, bottom, f"num_output: {outputs} kernel_size: 5 pad: {pad}")


def fc(name, bottom, outputs):
    return learned("InnerProduct", name, bottom, f"num_output: {outputs}")


def lenet():
    """The input's shape, the layers as prototxt, and the same as a module."""
    text = conv("conv1", "data", 20) + pool("pool1", "conv1", "MAX", 2, 2)
    text += conv("conv2", "pool1", 50) + pool("pool2", "conv2", "MAX", 2, 2)
    text += fc("fc1", "pool2", 500) + relu("fc1") + fc("scores", "fc1", 10)
    features = nn.Conv2d(1, 20, 5), nn.MaxPool2d(2), nn.Conv2d(20, 50, 5), nn.MaxPool2d(2)
    classifier = nn.Flatten(), nn.Linear(800, 500), nn.ReLU(True), nn.Linear(500, 10)
    return (64, 1, 28, 28), text, nn.Sequential(*features, *classifier)


def cifar10_quick():
    text = conv("conv1", "data", 32, 2) + pool("pool1", "conv1", "MAX", 3, 2) + relu("pool1")
    text += conv("conv2", "pool1", 32, 2) + relu("conv2") + pool("pool2", "conv2", "AVE", 3, 2)
    text += conv("conv3", "pool2", 64, 2) + relu("conv3") + pool("pool3", "conv3", "AVE", 3, 2)
    text += fc("fc1", "pool3", 64) + fc("scores", "fc1", 10)
    module = nn.Sequential(
        *(nn.Conv2d(3, 32, 5, padding=2), nn.MaxPool2d(3, 2, ceil_mode=True), nn.ReLU(True)),
        *(nn.Conv2d(32, 32, 5, padding=2), nn.ReLU(True), nn.AvgPool2d(3, 2, ceil_mode=True)),
        *(nn.Conv2d(32, 64, 5, padding=2), nn.ReLU(True), nn.AvgPool2d(3, 2, ceil_mode=True)),
        *(nn.Flatten(), nn.Linear(1024, 64), nn.Linear(64, 10)),
    )
    return (100, 3, 32, 32), text, module


def write_files(folder, shape, text):
    shapes = f"input_param {{ shape {{ dim: {list(shape)} }} shape {{ dim: {shape[0]} }} }}"
    source = f'layer {{ name: "data" type: "Input" top: "data" top: "label" {shapes} }}\n'
    net, solver = Path(folder, "train.prototxt"), Path(folder, "solver.prototxt")
    net.write_text(source + text + layer("SoftmaxWithLoss", "loss", "scores label"))
    solver.write_text(f'net: "{net}" solver_mode: CPU {SOLVER}')
    return net, solver


def loop_body(loss, optimizer, scheduler=None):
    def step(x, y):
        optimizer.zero_grad()
        loss(x, y).backward()
        optimizer.step()
        if scheduler:
            scheduler.step()

    return step


def by_hand(module):
    weights, biases = ([each for each in module.parameters() if (each.dim() > 1) == wide] for wide in (True, False))
    optimizer = torch.optim.SGD([{"params": weights}, {"params": biases, "lr": 0.002}], 0.001, 0.9, weight_decay=0.0005)
    scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda iteration: (1 + 0.0001 * iteration) ** -0.75)
    return loop_body(lambda x, y: F.cross_entropy(module(x), y), optimizer, scheduler)


def interleaved(steps, *arguments, seconds=6):
    """The shortest time of each step. They take turns, so that a busy machine slows them alike."""
    times = [[] for _ in steps]
    while sum(map(sum, times)) < seconds:
        for step, own in zip(steps, times):
            began = time.perf_counter()
            step(*arguments)
            own.append(time.perf_counter() - began)
    return [min(own) for own in times]


def main():
    print(f"\nTorch threads: {torch.get_num_threads()}")
    header("One step, ms", "Caffe", "By hand", "Net and Solver", "Caffe / Net", "Net / by hand", "Check, seconds")
    for build in lenet, cifar10_quick:
        shape, text, module = build()
        with tempfile.TemporaryDirectory() as folder:
            prototxt, solver = write_files(folder, shape, text)
            caffe = float(time_script(caffe_python(), CAFFE, {"solver": str(solver)}).output)
            net, weights = Net(load_model(prototxt, phase="TRAIN")), Path(folder, "start.npz")
            np.savez(weights, **net.state_dict())
            step, began = loop_body(net.loss, Solver(net, solver)), time.perf_counter()
            assert_trains_like(net, step, solver, weights)
            check = time.perf_counter() - began
            hand, own = interleaved([by_hand(module), step], torch.randn(shape), torch.randint(10, shape[:1]))
        milliseconds = (f"{seconds * 1e3:.1f}" for seconds in (caffe, hand, own))
        row(build.__name__, *milliseconds, f"{caffe / own:.2f}", f"{own / hand:.2f}", f"{check:.1f}")


if __name__ == "__main__":
    main()
