"""A hand port of a small net in which faults can be switched on, and its graph."""

import io

import torch
import torch.nn.functional as F
from torch import nn

from model.nets import block, conv, data, fc, layer, pool

NET = "".join(
    [
        data(1, 3, 12, 12) + block(1, "data") + pool("pool1", "conv1") + block(2, "pool1"),
        conv("conv3", "conv2", 6, "kernel_size: 3 stride: 2 pad: 1") + layer("relu3", "ReLU", "conv3", "conv3"),
        fc("fc4", "conv3", 54) + layer("relu4", "ReLU", "fc4", "fc4") + layer("drop4", "Dropout", "fc4", "fc4"),
        fc("fc5", "fc4") + layer("prob", "Softmax", "fc5"),
    ]
)


class Port(nn.Module):
    def __init__(self, blobs, *faults, before=lambda x: x):
        super().__init__()
        torch.manual_seed(0)
        self.faults, self.before = faults, before
        self.conv1, self.conv2 = nn.Conv2d(3, 8, 3, padding=1), nn.Conv2d(8, 8, 3, padding=1)
        self.conv3, self.fc4, self.fc5 = nn.Conv2d(8, 6, 3, stride=2), nn.Linear(54, 54), nn.Linear(54, 5)
        self.bn1 = nn.BatchNorm2d(8, eps=1e-3 if {"eps", "eps1"} & set(faults) else 1e-5)
        self.bn2 = nn.BatchNorm2d(8, eps=1e-3 if "eps" in faults else 1e-5)
        for name, part in self.named_children():
            if f"unloaded {name}" in faults:
                continue
            if name.startswith("bn"):
                mean, variance, count = blobs[name]
                count = 1 if f"factor {name}" in faults else count
                pairs = zip(part.state_dict().values(), [*blobs[f"scale{name[2:]}"], mean / count, variance / count])
            else:
                pairs = zip(part.state_dict().values(), blobs[name])
            for tensor, values in pairs:
                tensor.copy_(torch.from_numpy(values))
        for fault in faults:
            change, _, name = fault.partition(" ")
            if change in CHANGES:
                CHANGES[change](getattr(self, name))

    def forward(self, x):
        x = self.bn1(self.conv1(self.before(x))).relu()
        x = F.max_pool2d(
            x, 3, 2, padding=int("shifted" in self.faults), ceil_mode=not {"floor", "shifted"} & {*self.faults}
        )
        x = self.bn2(self.conv2(x))
        x = x if "no relu" in self.faults else x.relu()
        x = self.conv3(F.pad(x, (0, 1, 0, 1) if "same" in self.faults else (1, 1, 1, 1))).relu()
        x = x.permute(0, 2, 3, 1) if "channels last" in self.faults else x
        x = x.transpose(2, 3) if "turned back" in self.faults else x
        x = F.dropout(self.fc4(x.flatten(1)).relu(), 0.5, self.training)
        return self.fc5(x * 0.5 if "dropout" in self.faults else x).softmax(1)


def _set_weight(part, values):
    part.weight.data = values.contiguous()


CHANGES = {
    "transposed": lambda part: _set_weight(part, part.weight.data.transpose(-1, -2)),
    "mirrored": lambda part: _set_weight(part, part.weight.data.flip(2, 3)),
    "swapped": lambda part: _set_weight(part, part.weight.data.transpose(0, 1)),
    "rgb": lambda part: _set_weight(part, part.weight.data.flip(1)),
    "shrunk": lambda part: _set_weight(part, part.weight.data / 255),
    "unbiased": lambda part: part.bias.data.zero_(),
    "odd": lambda part: part.bias.data[:2].add_(0.5),
}


def graph_of(module, shape=(1, 3, 12, 12), **options):
    """Torch's exporter folds each BatchNorm into its convolution."""
    saved, example = io.BytesIO(), torch.zeros(shape).to(next(module.parameters()))
    torch.onnx.export(module.eval(), (example,), saved, dynamo=False, input_names=["data"], **options)
    return saved.getvalue()
