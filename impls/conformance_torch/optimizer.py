"""Caffe's solver as a `torch.optim.Optimizer`."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from conformance.model.train.solver_file import read_solver
from conformance_torch.layers.solver import learning_rate, new_history, update
from conformance_torch.net import Net


class Solver(torch.optim.Optimizer):
    """The solver of a prototxt, with its schedule, decay, clipping and division by `iter_size`.

    `net` is a `Net`, which knows each blob's multipliers. Any other module or parameters will do too, and a group of
    parameters may have an `lr_mult` and a `decay_mult`. A group's `lr` shows the rate of its next update, and setting
    it has no effect. `state_dict` holds the history and the iteration.
    """

    def __init__(self, net: nn.Module | Iterable[Any], solver: str | Path) -> None:
        self._file = read_solver(solver)
        self.settings = self._file.settings()
        module = getattr(net, "_orig_mod", net)  # What `torch.compile` has wrapped.
        self._net = module if isinstance(module, Net) else None
        parameters = module.parameters() if isinstance(module, nn.Module) else module
        defaults = {"lr": 0.0, "lr_mult": 1.0, "decay_mult": 1.0, "iteration": 0}
        super().__init__([{"params": []}] if self._net else parameters, defaults)
        if self._net:
            self._take_parameters()
        else:
            self._read_settings("1.0")
        self._show_rates()

    @property
    def iteration(self) -> int:
        """The number of updates so far, which decides the rate."""
        return int(self.param_groups[0]["iteration"])

    @iteration.setter
    def iteration(self, iteration: int) -> None:
        for group in self.param_groups:
            group["iteration"] = iteration
        self._show_rates()

    def _show_rates(self) -> None:
        """Set each group's `lr` to the rate of its next update."""
        is_over = self.settings.lr_policy == "poly" and self.iteration > self.settings.max_iter
        rate = 0.0 if is_over else learning_rate(self.settings, self.iteration)
        for group in self.param_groups:
            group["lr"] = rate * group["lr_mult"]

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """One update from the gradients, which are the sum over `iter_size` batches.

        As in Caffe, a parameter without a gradient still decays and keeps its momentum, unless it requires none.
        """
        with torch.enable_grad():
            loss = closure() if closure else None
        self._take_parameters()
        blobs, diffs, history, lr_mults, decay_mults = [], [], [], [], []
        for group in self.param_groups:
            for blob in group["params"]:
                if not blob.requires_grad:
                    continue
                if blob not in self.state:
                    self.state[blob] = {"history": new_history(self.settings, blob)}
                blobs.append(blob)
                diffs.append(torch.zeros_like(blob) if blob.grad is None else blob.grad)
                history.append(self.state[blob]["history"])
                lr_mults.append(group["lr_mult"])
                decay_mults.append(group["decay_mult"])
        if blobs:
            update(self.settings, self.iteration, blobs, diffs, history, lr_mults, decay_mults)
        self.iteration += 1
        return loss

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._take_parameters()
        super().load_state_dict(state_dict)
        for state in self.state.values():  # Torch's copy may share its tensors with the solver that saved them.
            state["history"] = [tensor.clone() for tensor in state["history"]]

    def _take_parameters(self) -> None:
        """Group a `Net`'s parameters by their multipliers. That happens once, as soon as it has any."""
        net = self._net
        if not net or not net.multipliers:
            return
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for name, (lr_mult, decay_mult, adds_diffs) in net.multipliers.items():
            blob = net.get_parameter(name)
            groups.setdefault((lr_mult, decay_mult), []).append(blob)
            if blob.requires_grad and not adds_diffs and self.settings.iter_size > 1:
                blob.register_hook(partial(_forget_diff, blob))
        iteration = self.iteration
        self.param_groups.clear()
        for (lr_mult, decay_mult), blobs in groups.items():
            self.add_param_group({"params": blobs, "lr_mult": lr_mult, "decay_mult": decay_mult})
        self._net = None
        self._read_settings(net.revision)
        self.iteration = iteration

    def _read_settings(self, revision: str) -> None:
        """What Caffe refuses in a solver depends on the revision, and on whether any blob decays."""
        self.settings = self._file.settings([group["decay_mult"] for group in self.param_groups], revision)

    def zero_grad(self, set_to_none: bool = True) -> None:
        self._take_parameters()
        super().zero_grad(set_to_none)

    def __getstate__(self) -> dict[str, Any]:
        self._take_parameters()
        return {**super().__getstate__(), "settings": self.settings, "_net": self._net}


def _forget_diff(blob: Tensor, diff: Tensor) -> None:
    """Runs before a new diff is added, for a blob whose diff Caffe overwrites."""
    blob.grad = None
