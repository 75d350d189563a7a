"""Plain functions on Torch tensors as a backend, with gradients from autograd."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from conformance import ArrayPort, Call, Outputs, Unavailable
from conformance.backends.functions import as_list, input_roles
from conformance.schema.blobs import Array
from conformance_torch.precision import full_float32


def to_array(tensor: Any) -> Any:
    """A tensor as a NumPy array. Anything else is left for the harness to judge."""
    if not isinstance(tensor, Tensor):
        return tensor
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy(force=True)


class TorchPort(ArrayPort):
    """Register `function(call, *bottoms, *blobs)` per layer type; it returns the top or a list of tops.

    The tensors are on `device` and have the type `precision`, except that labels stay float32.
    """

    def __init__(self, name: str | None = None, precision: str = "float32", device: str = "cpu") -> None:
        super().__init__(name, precision)
        self.target = torch.device(device)
        self.device = device
        self.versions = {"torch": str(torch.__version__)}
        if self.target.type == "cuda":
            if not torch.cuda.is_available():
                raise Unavailable(f"PyTorch {torch.__version__} finds no CUDA device")
            self.device = f"{device} ({torch.cuda.get_device_name(self.target)})"
            self.versions = {**self.versions, "cuda": str(torch.version.cuda)}

    def tensor(self, values: Array, is_label: bool = False) -> Tensor:
        dtype = torch.float32 if is_label else getattr(torch, self.precision)
        return torch.from_numpy(values).to(self.target, dtype)

    def run(self, call: Call) -> Outputs:
        function = self.function(call)
        labels, wanted = input_roles(call)
        inputs = [self.tensor(x, i in labels) for i, x in enumerate([*call.bottoms, *call.blobs])]
        for i in wanted:
            inputs[i].requires_grad_()
        try:
            with full_float32(), torch.set_grad_enabled(bool(wanted)):
                values = as_list(function(call, *inputs))
                gradients = self.gradients(values, call.top_diffs or (), [inputs[i] for i in wanted])
        finally:
            if self.target.type == "cuda":  # A kernel's failed assert surfaces here, and not in the next case.
                torch.cuda.synchronize(self.target)
        arrays = [to_array(value) for value in values]
        if gradients is None:
            return self.forward_outputs(call, arrays)
        return call.definition.outputs(arrays, [to_array(gradient) for gradient in gradients])

    def gradients(self, tops: list[Any], diffs: Sequence[Array], leaves: list[Tensor]) -> Sequence[Tensor] | None:
        """The gradients of the leaves, which are zero where no top is connected to them.

        None if no gradient is wanted, or if a top has the wrong shape, which the forward check reports.
        """
        pairs = [(top, diff) for top, diff in zip(tops, diffs) if getattr(top, "requires_grad", False)]
        if not leaves or any(top.shape != diff.shape for top, diff in pairs):
            return None
        if not pairs:
            return [torch.zeros_like(leaf) for leaf in leaves]
        seeds = [torch.from_numpy(diff).to(top.device, top.dtype) for top, diff in pairs]
        return torch.autograd.grad([top for top, _ in pairs], leaves, seeds, materialize_grads=True)
