"""A net set up for training: all of its layers, its losses, and its blobs with their multipliers."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from conformance.backends.registry import golden_module
from conformance.cases.tensors import seeded_blobs
from conformance.errors import InputError
from conformance.layers.definition import Definition
from conformance.model.net import Net, Node, Top
from conformance.model.read.model import Model
from conformance.model.read.weights import blob_key
from conformance.model.train.corruption import faults
from conformance.model.train.flow import Flow, backward_flow, loss_weights
from conformance.schema import Message
from conformance.schema.blobs import Array, Shape

Fill = Callable[[Message, Shape], Array]  # From a FillerParameter and a shape to a blob.


@dataclass(frozen=True, eq=False)
class Blob:
    """One of the net's blobs of weights, under the first layer that has it."""

    key: Hashable
    node: Node
    index: int
    lr_mult: float
    decay_mult: float
    is_filled: bool  # No file gives it, so it starts from its filler.

    @property
    def name(self) -> str:
        return f"{self.node.name}/{self.index}"

    @property
    def start(self) -> Array:
        return self.node.blobs[self.index]

    @property
    def has_gradient(self) -> bool:
        """False for statistics, such as BatchNorm's."""
        return self.index in self.node.definition.gradient_blobs


@dataclass(frozen=True)
class TrainingNet:
    model: Model
    net: Net
    blobs: tuple[Blob, ...]  # Each shared blob once.
    loss_weights: dict[Top, float]
    loss_diffs: dict[Top, float]  # What the backward pass starts from.

    @cached_property
    def flow(self) -> Flow:
        return backward_flow(self.net, self.loss_diffs, self.model.force_backward)

    @property
    def filled_note(self) -> str:
        """Says which layers a weights file leaves to their fillers, as when fine-tuning. Empty if none."""
        names = dict.fromkeys(blob.node.name for blob in self.blobs if blob.is_filled)
        if not (names and self.model.weights.path):
            return ""
        return f"{self.model.weights.path} has no weights for {', '.join(names)}, which start from their fillers."

    def check_backward(self, flow: Flow) -> None:
        """Refuse a net in which Caffe's backward pass is corrupt, and name the layers."""
        if found := faults(self.net, flow):
            raise InputError(
                "\n  ".join([f"{self.model.path}: Caffe's gradients of this net cannot be trusted:", *found])
            )

    def check_loss(self) -> None:
        if not self.loss_weights:
            raise InputError(
                f"{self.model.path}: the net has no loss in the phase {self.model.phase}; "
                "add a loss layer, or give a top a loss_weight"
            )

    def holding(self, values: Mapping[Hashable, Array]) -> Net:
        """The net with other values in its blobs, which go by their `key`."""
        nodes = []
        for node in self.net.nodes:
            blobs = (values[key].reshape(blob.shape) for key, blob in zip(keys_of(node), node.blobs))
            nodes.append(replace(node, blobs=tuple(blobs)))
        return replace(self.net, nodes=tuple(nodes))


def keys_of(node: Node) -> list[Hashable]:
    return [blob_key(node.definition.layer, index) for index in range(len(node.blobs))]


def input_shapes(model: Model, shapes: Mapping[str, Sequence[int]]) -> dict[str, Shape] | None:
    """Every input's shape, or None if the first has none. A later input without one holds a label for each item."""
    model.check_inputs(list(shapes))
    known = {name: None if shape is None else tuple(shape) for name, shape in {**model.inputs, **shapes}.items()}
    first = next(iter(known.values()), ())
    if first is None:
        return None
    return {name: first[:1] if shape is None else shape for name, shape in known.items()}


def first_values(layer: Definition, index: int, fill: Fill) -> Array:
    """A blob from its filler. It is seeded if the layer, such as a user's own, names none."""
    if index < len(layer.fillers):
        return fill(layer.fillers[index], layer.blob_shapes[index])
    return seeded_blobs(layer, layer.layer.name)[index]


def seeded_fill(seed: int, revision: str) -> Fill:
    """The golden's fillers."""
    generator = np.random.default_rng(seed)
    return lambda filler, shape: golden_module("filler").fill(filler, shape, generator, revision)


def set_up(model: Model, shapes: Mapping[str, Sequence[int]], fill: Fill | None = None) -> TrainingNet:
    """The whole net for some input shapes. `fill` gives the blobs that the weights lack, which are else an error."""
    all_shapes = input_shapes(model, shapes)
    if all_shapes is None:
        name = next(iter(model.inputs))
        hint = f"give it, as in shapes={{{name!r}: (64, 3, 32, 32)}}"
        raise InputError(f"{model.path}: the input {name!r} has no shape in the prototxt; {hint}")
    filled = set()

    def missing(layer: Definition, index: int) -> Array:
        assert fill
        filled.add(blob_key(layer.layer, index))
        return first_values(layer, index, fill)

    completed = replace(model, weights=model.weights.completed_by(missing)) if fill else model
    training = training_net(model, completed.net(all_shapes, whole=True), filled)
    if model.weights.path and filled and len(filled) == len(training.blobs):
        raise InputError(f"{model.weights.path}: it has weights for no layer of {model.path}")
    return training


def training_net(model: Model, net: Net, filled: Collection[Hashable] = ()) -> TrainingNet:
    """A net of the model, of which the blobs with the keys `filled` come from their fillers."""
    uses: dict[Hashable, list[tuple[Node, int]]] = {}
    for node in net.nodes:
        for index, key in enumerate(keys_of(node)):
            uses.setdefault(key, []).append((node, index))
    blobs = [
        Blob(key, *own[0], _multiplier(model, own, "lr_mult"), _multiplier(model, own, "decay_mult"), key in filled)
        for key, own in uses.items()
    ]
    return TrainingNet(model, net, tuple(blobs), *loss_weights(net))


def _multiplier(model: Model, uses: Sequence[tuple[Node, int]], field: str) -> float:
    """A blob's `lr_mult` or `decay_mult`. The layers that share it and state one must agree."""
    owner, owner_index = uses[0]
    if owner_index not in owner.definition.gradient_blobs:
        return 0.0
    stated: dict[float, str] = {}
    for node, index in uses:
        specs = node.definition.layer.param
        if index < len(specs) and specs[index].HasField(field):
            stated.setdefault(float(getattr(specs[index], field)), node.name)
    if len(stated) > 1:
        listed = " and ".join(f"{value:g} in layer {name!r}" for value, name in stated.items())
        raise InputError(f"{model.path}: a shared blob has the {field} {listed}, which Caffe refuses")
    return next(iter(stated), 1.0)
