"""Caffe's layers as an engineer would port them with PyTorch's own operators. docs/porting.md says how they differ."""

from conformance_torch import TorchPort
from conformance_torch_stock import (
    elementwise,
    linear,
    losses,
    normalization,
    rearranging,
    recurrent,
    training,
    windows,
)


class TorchStock(TorchPort):
    name = "torch-stock"
    extras = tuple(training.EXTRAS)

    def __init__(self) -> None:
        super().__init__()
        for family in (elementwise, linear, losses, normalization, rearranging, recurrent, windows):
            self.functions |= family.LAYERS
        self.functions |= training.EXTRAS
