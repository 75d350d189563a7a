"""The fields of a SolverParameter that decide the updates, and which of their values Caffe refuses."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields

from conformance.errors import Rejected, Undefined, suggestion
from conformance.layers.definition import Unrunnable
from conformance.schema import Message

TYPES = ("SGD", "Nesterov", "AdaGrad", "RMSProp", "AdaDelta", "Adam")  # In the order of the old enum `solver_type`.
POLICIES = ("fixed", "step", "exp", "inv", "multistep", "poly", "sigmoid")
_FINITE = ("base_lr", "gamma", "power", "momentum", "weight_decay", "delta")


@dataclass(frozen=True)
class SolverSettings:
    """Plain values under Caffe's names, with Caffe's defaults. `read_settings` makes them from a message."""

    type: str = "SGD"
    base_lr: float = 0.0
    lr_policy: str = "fixed"  # Caffe has no default for this one.
    gamma: float = 0.0
    power: float = 0.0
    stepsize: int = 0
    stepvalue: tuple[int, ...] = ()
    max_iter: int = 0
    momentum: float = 0.0
    momentum2: float = 0.999
    rms_decay: float = 0.99
    delta: float = 1e-8
    weight_decay: float = 0.0
    regularization_type: str = "L2"
    clip_gradients: float = -1.0
    iter_size: int = 1

    @property
    def history_count(self) -> int:
        """How many tensors of each blob's shape the solver keeps between updates."""
        return 2 if self.type in ("AdaDelta", "Adam") else 1


def read_settings(param: Message, decay_mults: Iterable[float] = (1.0,), revision: str = "1.0") -> SolverSettings:
    """The settings of a SolverParameter. Raises `Rejected` if Caffe aborts by the first update, or `Undefined`.

    `decay_mults` are those of the net's blobs: Caffe reads `regularization_type` only for a blob that decays.
    """
    values = {field.name: getattr(param, field.name) for field in fields(SolverSettings)}
    if param.HasField("solver_type"):
        _require(not param.HasField("type"), "one-type", "give type or the old solver_type, not both")
        values["type"] = TYPES[param.solver_type]
    values["stepvalue"] = tuple(param.stepvalue)
    settings = SolverSettings(**values)

    name, norm = settings.type, settings.regularization_type
    _require(name in TYPES, "known-names", f"there is no solver type {name!r}{suggestion(name, TYPES)}")
    _require(param.average_loss >= 1, "ranges", f"average_loss must be at least 1, not {param.average_loss}")
    if name in ("AdaGrad", "RMSProp"):
        _require(settings.momentum == 0, "no-momentum", f"{name} takes no momentum")
    if name == "RMSProp":
        _require(0 <= settings.rms_decay < 1, "ranges", f"rms_decay must lie in [0, 1), not {settings.rms_decay:g}")
    if settings.weight_decay and any(decay_mults):
        _require(norm in ("L1", "L2"), "known-names", f"regularization_type must be L1 or L2, not {norm!r}")
    _check_schedule(settings, revision)
    if settings.iter_size < 1:
        raise Undefined(f"an iter_size of {settings.iter_size} runs no batch, and Caffe divides by it")
    if not all(math.isfinite(value) for field, value in values.items() if field in _FINITE):
        raise Undefined(f"{', '.join(_FINITE)} must be finite, or the updates are NaN")
    if name == "Adam" and not (abs(settings.momentum) < 1 and 0 <= settings.momentum2 <= 1):
        raise Undefined("Adam has no finite updates unless momentum and momentum2 lie between 0 and 1")
    return settings


def is_refused_by_master(settings: SolverSettings) -> bool:
    """Master checks the ranges of gamma and stepsize where a policy reads them, and 1.0 does not."""
    reads_stepsize, reads_gamma = settings.lr_policy in ("step", "sigmoid"), settings.lr_policy not in ("fixed", "poly")
    return (reads_stepsize and settings.stepsize < 1) or (reads_gamma and settings.gamma < 0)


def _check_schedule(settings: SolverSettings, revision: str) -> None:
    policy = settings.lr_policy
    cause = f"there is no lr_policy {policy!r}" if policy else "lr_policy is missing, and has no default"
    _require(policy in POLICIES, "known-names", cause + suggestion(policy, POLICIES))
    if revision == "master":
        message = f"master refuses a negative gamma, and a stepsize below 1, in the lr_policy {policy}"
        _require(not is_refused_by_master(settings), "master-ranges", message)
    if policy == "step" and settings.stepsize == 0:
        raise Unrunnable("the lr_policy step divides by stepsize, which is 0, and Caffe crashes")
    if policy == "step" and settings.stepsize < 0 and settings.gamma == 0:
        raise Undefined("with a negative stepsize and a gamma of 0, the rate of the lr_policy step becomes infinite")
    if policy == "poly" and settings.max_iter < 1:
        raise Undefined("the lr_policy poly divides by max_iter, which must be at least 1")


def _require(holds: object, rule: str, message: str) -> None:
    if not holds:
        raise Rejected(message, f"solver.{rule}")
