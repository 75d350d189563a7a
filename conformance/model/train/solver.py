"""The golden solver: trains a net in NumPy as Caffe does."""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from conformance.backends.registry import golden_module
from conformance.cases.tensors import real_numbers
from conformance.errors import InputError, Undefined, plural
from conformance.model.net import Net, Top
from conformance.model.read.model import Model
from conformance.model.read.weights import Supplied
from conformance.model.train.backward import Diffs, add_to, backward, total_loss, uniform_diffs, updated_statistics
from conformance.model.train.corruption import named
from conformance.model.train.masks import with_seeded_masks
from conformance.model.train.solver_file import SolverFile, read_solver
from conformance.model.train.training_net import TrainingNet, input_shapes, seeded_fill, set_up
from conformance.schema.blobs import Array, Shape


def load_solver(
    solver: str | Path,
    weights: str | Path | None = None,
    *,
    net: str | Path | None = None,
    shapes: Mapping[str, Sequence[int]] | None = None,
    revision: str | None = None,
    forks: Sequence[str | Path] | str | Path = (),
    blobs: Supplied | None = None,
) -> "GoldenSolver":
    """Read a solver and its training net. `net` replaces the net that it names.

    Blobs that `weights` lacks start from their fillers. `shapes` are those of the inputs, which otherwise come from
    the prototxt or the first batch. The other keywords are those of `load_model`.
    """
    file = read_solver(solver)
    return GoldenSolver(file, file.model(weights, net, revision, forks, blobs), shapes or {})


def batch_arrays(model: Model, batch: Any, place: str) -> dict[str, Array]:
    """One batch as float32 arrays in the net's order. It maps the inputs' names to values, or lists the values."""
    names = list(model.inputs)
    if not isinstance(batch, Mapping):
        if not isinstance(batch, list | tuple) or len(batch) != len(names):
            raise InputError(f"{place} must map the net's inputs to their values: {', '.join(names)}")
        batch = dict(zip(names, batch))
    model.check_inputs(list(batch))
    arrays = {}
    for name in names:
        if name not in batch:
            raise InputError(f"{place} lacks the input {name!r}")
        values = batch[name].detach().cpu() if hasattr(batch[name], "detach") else batch[name]
        arrays[name] = np.array(real_numbers(values, f"{place}: the input {name!r}"), np.float32, order="C")
    return arrays


def check_starts_afresh(net: Net, values: Mapping[Top, Array]) -> None:
    """Raise `Undefined` if a layer would go on from the previous batch, since the golden's layers keep no state."""
    for node in net.nodes:
        if node.definition.continues_last_call([values[bottom] for bottom in node.bottoms]):
            advice = "start each batch with a cont of 0, or pass the state on with expose_hidden"
            raise Undefined(f"{named(node)} goes on from the previous batch's state, which is not kept; {advice}")


def accumulate(training: TrainingNet, sums: Diffs, diffs: Diffs) -> None:
    """Add one batch's diffs of the blobs to those of the earlier batches of an update."""
    for blob in training.blobs:
        if not blob.node.definition.adds_to_blob_diffs:
            sums.pop(blob.key, None)
        if blob.key in diffs:
            add_to(sums, blob.key, diffs[blob.key].reshape(blob.start.shape))


class GoldenSolver:
    """`step` makes one update. `iteration` counts them, and `blobs` are the weights after the last one.

    Fillers and Dropout's masks are seeded by the solver's `random_seed`, but are not the values that Caffe draws.
    """

    def __init__(self, file: SolverFile, model: Model, shapes: Mapping[str, Sequence[int]]) -> None:
        self.iteration = 0
        self.settings = file.settings()
        self._file, self._model, self._shapes = file, model, shapes
        self._seed = max(file.param.random_seed, 0)
        self._generator = np.random.default_rng([self._seed, 1])
        self._nets: dict[tuple[Shape, ...], TrainingNet] = {}  # By the shapes of the inputs.
        self._values: dict[Hashable, Array] = {}
        self._diffs: Diffs = {}
        self._history = None
        self._has_run = False
        # Shapes that are given only in part wait for the first batch, or for a look at the blobs.
        if None not in {**model.inputs, **shapes}.values():
            self._first_net()

    @property
    def blobs(self) -> dict[str, list[Array]]:
        """The weights of each layer that has any, by its name, in Caffe's order and layout."""
        return self._first_net().holding(self._values).blobs

    @property
    def diffs(self) -> dict[str, list[Array]]:
        """In the same form, the gradients of the last update: summed over its batches, before clipping and decay."""
        training = self._first_net()
        zeros = {key: np.zeros_like(values) for key, values in self._values.items()}
        return training.holding(zeros | self._diffs).blobs

    def step(self, batches: Sequence[Mapping[str, Any]] | Mapping[str, Any]) -> float:
        """Make one update from `iter_size` batches, and return the mean of their losses before it."""
        batches = [batches] if isinstance(batches, Mapping) else list(batches)
        if len(batches) != self.settings.iter_size:
            wanted = plural(self.settings.iter_size, "batch", "batches")
            raise InputError(f"{self._file.path}: by its iter_size a step takes {wanted}, not {len(batches)}")
        if self.settings.lr_policy == "poly" and self.iteration > self.settings.max_iter:
            raise InputError(f"{self._file.path}: the lr_policy poly has no rate after max_iter")
        feeds = [batch_arrays(self._model, batch, f"batch {number}") for number, batch in enumerate(batches)]
        nets = [self._net_for({name: values.shape for name, values in each.items()}) for each in feeds]
        blobs, loss = dict(self._values), 0.0
        sums: Diffs = {}
        for training, inputs in zip(nets, feeds):
            net = with_seeded_masks(training.holding(blobs), self._generator)
            try:
                values = net.activations(inputs, check_weights=False)  # Caffe trains on after it has diverged.
                if self._has_run:
                    check_starts_afresh(net, values)
            except Undefined as reason:
                raise InputError(f"{self._model.path}: at iteration {self.iteration}, {reason}") from None
            self._has_run = True
            loss += total_loss(training.loss_weights, values)
            diffs = backward(net, training.flow, values, uniform_diffs(training.loss_diffs, values))
            accumulate(training, sums, diffs)
            blobs |= updated_statistics(net, values, blobs)
        self._update(nets[0], blobs, sums)
        return loss / len(batches)

    def _update(self, training: TrainingNet, blobs: dict[Hashable, Array], diffs: Diffs) -> None:
        learned = [blob for blob in training.blobs if blob.has_gradient]
        with np.errstate(all="ignore"):
            updated, self._history = golden_module("solver").update(
                self.settings,
                self.iteration,
                [blobs[blob.key] for blob in learned],
                [diffs[blob.key] if blob.key in diffs else np.zeros_like(blob.start) for blob in learned],
                self._history,
                [blob.lr_mult for blob in learned],
                [blob.decay_mult for blob in learned],
            )
        self._values = blobs | {blob.key: values for blob, values in zip(learned, updated)}
        self._diffs = diffs
        self.iteration += 1

    def _first_net(self) -> TrainingNet:
        return next(iter(self._nets.values())) if self._nets else self._net_for(self._shapes)

    def _net_for(self, shapes: Mapping[str, Sequence[int]]) -> TrainingNet:
        """The net for some input shapes. The first one gives the blobs their values."""
        key = tuple((input_shapes(self._model, shapes) or {}).values())
        if key in self._nets:
            return self._nets[key]
        training = set_up(self._model, shapes, seeded_fill(self._seed, self._model.revision))
        training.check_loss()
        training.check_backward(training.flow)
        if not self._nets:
            self.settings = self._file.settings([blob.decay_mult for blob in training.blobs], self._model.revision)
            self._values = {blob.key: blob.start for blob in training.blobs}
            if training.filled_note:
                warnings.warn(training.filled_note, stacklevel=2)
        for blob in training.blobs:
            if blob.start.shape != self._values[blob.key].shape:
                sizes = f"{list(blob.start.shape)}, not {list(self._values[blob.key].shape)}"
                raise InputError(f"{self._model.path}: inputs of the shapes {key} need {blob.name} as {sizes}")
        self._nets[key] = training
        return training
