"""Watches a PyTorch module while it trains. The harness finds this module through an entry point."""

import copy
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from conformance.errors import InputError
from conformance.model.train.recording import Recording
from conformance.schema.blobs import Array
from conformance_torch.observing import float_tensors, in_mode, snapshot
from conformance_torch.precision import full_float32

_DROPOUTS = (nn.functional.dropout, torch.dropout, torch.dropout_)


class _Recorder(TorchFunctionMode):
    """Keeps each operator's result, and later its diff."""

    def __init__(self, recording: Recording) -> None:
        super().__init__()
        self.recording = recording
        self._hooked: set[tuple[Any, int]] = set()

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, recording = kwargs or {}, self.recording
        if recording.gradients and not torch.is_grad_enabled():  # This is the update.
            return function(*args, **kwargs)
        for argument in args:  # The result of an `autograd.Function` shows only as the next operator's argument.
            for tensor in float_tensors(argument):
                self.watch(tensor)
        if function in _DROPOUTS and args:
            with _generators_kept(args[:1]):
                self._keep("mask", function(torch.ones_like(args[0]), *args[1:], **kwargs))
        result = function(*args, **kwargs)
        for tensor in float_tensors(result):
            self._keep(getattr(function, "__name__", "tensor"), tensor)
            self.watch(tensor)
        return result

    def watch(self, tensor: Tensor) -> None:
        if tensor.grad_fn is not None and (tensor.grad_fn, tensor.output_nr) not in self._hooked:
            self._hooked.add((tensor.grad_fn, tensor.output_nr))
            tensor.register_hook(partial(_add, self.recording.diffs, f"diff {len(self._hooked)}"))

    def _keep(self, operator: str, tensor: Tensor) -> None:
        self.recording.tensors[f"{operator} {len(self.recording.tensors)}"] = snapshot(tensor)


def _add(sums: dict[str, Array], name: str, diff: Tensor | None) -> None:
    """Add a diff to the sum of this name."""
    if diff is not None:
        sums[name] = sums[name] + snapshot(diff) if name in sums else snapshot(diff)


def _generators_kept(tensors: Sequence[Tensor]) -> Any:
    """A context after which the random generators of the CPU and of these tensors' GPUs are as they were before."""
    return torch.random.fork_rng(list({tensor.get_device() for tensor in tensors if tensor.is_cuda}))


class Watched:
    """The tensors that a port trains: a module's parameters and buffers, or tensors in a mapping or a list."""

    def __init__(self, module: Any) -> None:
        self.module = module
        if not (self._tensors() or isinstance(module, nn.Module)):
            raise InputError(f"the {type(module).__name__} holds no tensors; give the module that the loop trains")
        if any(tensor.element_size() < 4 for tensor in self._tensors().values()):
            raise InputError("16-bit parameters lose most of an update to rounding; check the training in float32")

    def _tensors(self) -> dict[str, Tensor]:
        """They are looked up each time, since a loop may replace one."""
        module = self.module
        if isinstance(module, nn.Module):
            named = [*module.named_parameters(), *module.named_buffers()]
            for prefix, part in module.named_modules():  # Plain attributes too.
                named += [(f"{prefix}.{name}".lstrip("."), value) for name, value in vars(part).items()]
        elif isinstance(module, Mapping):
            named = list(module.items())
        else:
            self.module = list(module) if hasattr(module, "__iter__") else []
            named = [(f"tensor {index}", tensor) for index, tensor in enumerate(self.module)]
        return {str(name): tensor for name, tensor in named if isinstance(tensor, Tensor) and float_tensors(tensor)}

    def state(self) -> dict[str, Array]:
        return {name: snapshot(tensor) for name, tensor in self._tensors().items()}

    def trainable(self) -> set[str]:
        return {name for name, tensor in self._tensors().items() if tensor.requires_grad}

    def as_tensor(self, values: Any) -> Tensor:
        """An input on the parameters' device, and in their type unless it holds integers."""
        if isinstance(values, Tensor):
            return values
        tensor, like = torch.tensor(np.asarray(values)), next(iter(self._tensors().values()), torch.empty(0))
        return tensor.to(like.device, like.dtype if tensor.is_floating_point() else torch.int64)

    @contextmanager
    def _recording(self) -> Iterator[Recording]:
        recording = Recording()
        with ExitStack() as stack:
            for name, tensor in self._tensors().items():
                if tensor.requires_grad:
                    stack.enter_context(tensor.register_hook(partial(_add, recording.gradients, name)))
            if "torch._dynamo" in sys.modules:  # Compiled code would hide its tensors.
                stack.enter_context(torch.compiler.set_stance("force_eager"))
            stack.enter_context(full_float32())
            stack.enter_context(torch.enable_grad())
            yield recording

    def run_step(self, step: Any, inputs: Sequence[Any], gain: float) -> Recording:
        """Call the body of a training loop once. It gets its gradients times `gain`, and the recording without."""
        arguments = [self.as_tensor(values) for values in inputs]
        with self._recording() as recording, ExitStack() as stack:
            for tensor in set(self._tensors().values()):
                if tensor.requires_grad and gain != 1:
                    stack.enter_context(tensor.register_hook(lambda diff: None if diff is None else diff * gain))
            with _Recorder(recording):
                step(*arguments)
        return recording

    @contextmanager
    def run_forward(self, inputs: Mapping[str, Array], training: bool) -> Iterator[tuple[Recording, Any]]:
        """Call the module. Gives the recording, and a function that goes backward from diffs of the outputs by name.

        The module is left as it was, with its `grad`s.
        """
        leaves = {f"input {name}": self.as_tensor(values).requires_grad_() for name, values in inputs.items()}
        outputs: dict[str, Tensor] = {}
        with ExitStack() as stack:
            for context in torch.no_grad(), in_mode(self.module, training), _generators_kept(list(leaves.values())):
                stack.enter_context(context)
            recording = stack.enter_context(self._recording())
            with _Recorder(recording) as recorder:
                returned = self.module(*(leaf.clone() for leaf in leaves.values()))  # It may work in place.
            if not isinstance(returned, Mapping):
                returned = {f"output {index}": tensor for index, tensor in enumerate(float_tensors(returned))}
            for name, tensor in returned.items():
                if isinstance(tensor, Tensor):
                    outputs[str(name)], recording.tensors[str(name)] = tensor, snapshot(tensor)
                    recorder.watch(tensor)
            recording.outputs += outputs

            def backward(diffs: Mapping[str, Array]) -> None:
                tops = {name: outputs[name] for name in diffs if outputs[name].requires_grad}
                seeds = [torch.tensor(diffs[name]).to(top).reshape(top.shape) for name, top in tops.items()]
                weights = [tensor for tensor in self._tensors().values() if tensor.requires_grad]
                if tops:
                    found = torch.autograd.grad(
                        [*tops.values()], [*leaves.values(), *weights], seeds, allow_unused=True
                    )
                    for name, diff in zip(leaves, found):
                        _add(recording.gradients, name, diff)

            yield recording, backward


def _rates_of(scheduler: Any) -> list[float]:
    return [float(group["lr"]) for group in scheduler.optimizer.param_groups]


def advance(scheduler: Any, count: int) -> list[list[float]]:
    """Step a scheduler without its optimizer, and return each group's rate before each step."""
    rates = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # That the optimizer has not stepped.
        for _ in range(count):
            rates.append(_rates_of(scheduler))
            scheduler.step()
    return rates


def copy_of(scheduler: Any) -> Any:
    """A scheduler with an optimizer of its own, which can run ahead."""
    if not isinstance(scheduler, torch.optim.lr_scheduler.LRScheduler):
        raise InputError(f"scheduler must be a PyTorch scheduler or a function, not a {type(scheduler).__name__}")
    if isinstance(scheduler, torch.optim.lr_scheduler.ReduceLROnPlateau):
        raise InputError("ReduceLROnPlateau follows a metric, and Caffe's rate depends on the iteration alone")
    optimizer = scheduler.optimizer
    shared = {id(tensor): tensor for group in optimizer.param_groups for tensor in group["params"]}
    return copy.deepcopy(scheduler, shared)
