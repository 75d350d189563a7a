"""The solvers from `torch.optim` and its schedulers, and the fillers from `torch.nn.init`."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn, optim
from torch.optim import lr_scheduler

from conformance import Call, Unsupported
from conformance.schema import Message, enum_name


def optimizer_for(param: Message, groups: list[dict[str, Any]]) -> optim.Optimizer:
    name = enum_name(param, "solver_type") if param.HasField("solver_type") else param.type.upper()
    optimizers: dict[str, Callable[[], optim.Optimizer]] = {
        "SGD": lambda: optim.SGD(groups, momentum=param.momentum),
        "NESTEROV": lambda: optim.SGD(groups, momentum=param.momentum, nesterov=param.momentum > 0),
        "ADAGRAD": lambda: optim.Adagrad(groups, eps=param.delta),
        "RMSPROP": lambda: optim.RMSprop(groups, alpha=param.rms_decay, eps=param.delta),
        "ADADELTA": lambda: optim.Adadelta(groups, rho=param.momentum, eps=param.delta),
        "ADAM": lambda: optim.Adam(groups, betas=(param.momentum, param.momentum2), eps=param.delta),
    }
    return optimizers[name]()


def scheduler_for(param: Message, optimizer: optim.Optimizer) -> lr_scheduler.LRScheduler:
    def by(factor: Callable[[int], float]) -> lr_scheduler.LRScheduler:
        return lr_scheduler.LambdaLR(optimizer, factor)

    schedulers: dict[str, Callable[[], lr_scheduler.LRScheduler]] = {
        "fixed": lambda: by(lambda t: 1),
        "step": lambda: lr_scheduler.StepLR(optimizer, param.stepsize, param.gamma),
        "exp": lambda: lr_scheduler.ExponentialLR(optimizer, param.gamma),
        "inv": lambda: by(lambda t: (1 + param.gamma * t) ** -param.power),
        "multistep": lambda: lr_scheduler.MultiStepLR(optimizer, list(param.stepvalue), param.gamma),
        "poly": lambda: lr_scheduler.PolynomialLR(optimizer, param.max_iter, param.power),
        "sigmoid": lambda: by(lambda t: 1 / (1 + math.exp(-param.gamma * (t - param.stepsize)))),
    }
    return schedulers[param.lr_policy]()


def solver(call: Call, *tensors: Tensor) -> list[Tensor]:
    """One group for each blob carries its multipliers. As is usual, the loss is divided by iter_size."""
    param, runs = call.layer.solver_param, tensors[: call.top_count]
    if param.regularization_type == "L1" and param.weight_decay:
        raise Unsupported("torch.optim has no L1 decay")
    blobs = [nn.Parameter(blob.clone()) for blob in tensors[call.top_count :]]
    groups = [{"params": [blob], "lr": param.base_lr, "weight_decay": param.weight_decay} for blob in blobs]
    for group, spec in zip(groups, call.layer.param):
        group |= {"lr": param.base_lr * spec.lr_mult, "weight_decay": param.weight_decay * spec.decay_mult}
    optimizer = optimizer_for(param, groups)
    scheduler = scheduler_for(param, optimizer)
    after = []
    for diffs in zip(*runs):
        for blob, diff in zip(blobs, diffs):
            blob.grad = diff / param.iter_size
        if param.clip_gradients >= 0:
            nn.utils.clip_grad_norm_(blobs, param.clip_gradients)
        optimizer.step()
        scheduler.step()
        after.append([blob.detach().clone() for blob in blobs])
    return [torch.stack(values) for values in zip(*after)]


def filler(call: Call, blob: Tensor) -> Tensor:
    param, blob = call.layer.filler_param, torch.empty_like(blob)
    mode: Any = enum_name(param, "variance_norm").lower()
    if param.type == "constant":
        return nn.init.constant_(blob, param.value)
    if param.type == "uniform":
        return nn.init.uniform_(blob, param.min, param.max)
    if param.type == "gaussian" and param.sparse < 0:
        return nn.init.normal_(blob, param.mean, param.std)
    if param.type == "gaussian" and blob.dim() == 2 and not param.mean:
        return nn.init.sparse_(blob, 1 - param.sparse / len(blob), param.std)
    if param.type == "xavier" and blob.dim() > 1:
        return nn.init.xavier_uniform_(blob)
    if param.type == "msra" and blob.dim() > 1 and mode != "average":
        return nn.init.kaiming_normal_(blob, mode=mode)
    raise Unsupported("torch.nn.init has no such function")


EXTRAS: dict[str, Callable[..., Any]] = {"Solver": solver, "Filler": filler}
