"""A small net and its training loop as people write them in PyTorch, with switches for their usual mistakes."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

from model.nets import conv, data, fc, layer, pool, save, seeded_weights, write

BIASED = "param { lr_mult: 1 } param { lr_mult: 2 decay_mult: 0 }"
NET = "".join(
    [
        data(8, 3, 12, 12) + data(8, name="label") + conv("conv1", "data", 6, spec=BIASED),
        layer("bn", "BatchNorm", "conv1", "conv1", "batch_norm_param { moving_average_fraction: 0.9 }"),
        layer("scale", "Scale", "conv1", "conv1", "scale_param { bias_term: true }"),
        layer("relu1", "ReLU", "conv1", "conv1") + pool("pool1", "conv1"),
        conv("conv2", "pool1", 6, spec=BIASED) + layer("relu2", "ReLU", "conv2", "conv2"),
        fc("fc1", "conv2", 32, BIASED) + layer("tanh", "TanH", "fc1"),
        layer("drop", "Dropout", "tanh", extra="dropout_param { dropout_ratio: 0.3 }") + fc("fc2", "drop", 5, BIASED),
        layer("loss", "SoftmaxWithLoss", "fc2 label"),
        fc("side", "conv2", 5, "propagate_down: false param { } param { lr_mult: 0 }"),
        layer("side_loss", "SoftmaxWithLoss", "side label", extra="loss_weight: 0.3"),
    ]
)
SGD = 'base_lr: 0.05 momentum: 0.9 weight_decay: 0.0005 lr_policy: "step" stepsize: 3 gamma: 0.1 max_iter: 50'


class Port(nn.Module):
    """`changes` replace some of its parts. The layers are not declared in Caffe's order."""

    def __init__(self, weights, **changes):
        super().__init__()
        self.fc2, self.side, self.fc1 = nn.Linear(32, 5), nn.Linear(216, 5), nn.Linear(216, 32)
        self.conv2, self.bn = nn.Conv2d(6, 6, 3, padding=1), nn.BatchNorm2d(6, momentum=0.1)
        self.conv1, self.drop, self.tanh = nn.Conv2d(3, 6, 3, padding=1), nn.Dropout(0.3), nn.Tanh()
        self.relu1, self.relu2 = nn.ReLU(inplace=True), nn.ReLU(inplace=True)
        self.pool, self.stop, self.into_fc1 = nn.MaxPool2d(3, 2, ceil_mode=True), torch.detach, nn.Identity()
        for name, part in changes.items():
            delattr(self, name)
            setattr(self, name, part)
        for name in ("conv1", "conv2", "fc1", "fc2", "side", "bn"):
            part = getattr(self, name)
            part.weight.data, part.bias.data = map(torch.tensor, weights["scale" if name == "bn" else name])
        self.side.bias.requires_grad_(False)

    def forward(self, x, y):
        x = self.relu2(self.conv2(self.pool(self.relu1(self.bn(self.conv1(x)))))).flatten(1)
        scores, y = self.fc2(self.drop(self.tanh(self.fc1(self.into_fc1(x))))), y.long()
        return {"loss": F.cross_entropy(scores, y), "side_loss": F.cross_entropy(self.side(self.stop(x)), y)}


def files(folder, solver=SGD, net=NET):
    """The solver's path, the weights' path, and the weights, which are as at the start of a training: the biases 0."""
    weights = seeded_weights(write(folder, net), phase="TRAIN")
    for name, blobs in weights.items():
        blobs[1:] = map(np.zeros_like, blobs[1:])
        if name in ("bn", "scale"):
            blobs[0] = np.full_like(blobs[0], name == "scale")
    return write(folder, f'net: "net.prototxt" {solver}', "solver.prototxt"), save(folder, net, weights)[1], weights


def groups(port, rate, lr_mult=2, bias_decay=0.0):
    biases = [part.bias for part in (port.conv1, port.conv2, port.fc1, port.fc2)]
    others = [each for each in port.parameters() if all(each is not bias for bias in biases)]
    return [{"params": others}, {"params": biases, "lr": rate * lr_mult, "weight_decay": bias_decay}]


def body(port, optimizer, scheduler=None, rescales=True, total=lambda out: out["loss"] + 0.3 * out["side_loss"]):
    """The body of the loop. With `rescales` it keeps the rate inside torch.optim.SGD's momentum."""

    def step(x, y):
        optimizer.zero_grad()
        total(port(x, y)).backward()
        optimizer.step()
        old = optimizer.param_groups[0]["lr"]
        if scheduler:
            scheduler.step()
        for state in optimizer.state.values() if rescales else ():
            if "momentum_buffer" in state:
                state["momentum_buffer"] *= old / optimizer.param_groups[0]["lr"]

    return step
