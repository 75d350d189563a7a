"""A model as its files give it, and how it is set up as a `Net`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from conformance.cases.tensors import MAX_VALUES
from conformance.errors import InputError, Rejected, Undefined, suggestion
from conformance.layers.definition import MAX_AXES
from conformance.layers.lookup import fork_notes, kind_of
from conformance.model.net import Net, Top, leading_to
from conformance.model.read.cut import what_can_be_checked
from conformance.model.read.preprocessing import Preprocessing
from conformance.model.read.weights import Weights
from conformance.model.read.wiring import Wiring
from conformance.schema import Message
from conformance.schema.blobs import Shape

MAX_NET_VALUES = 1 << 31  # In all tops together, and in all weights together: 8 GiB.


@dataclass(frozen=True)
class Model:
    """A model's layers and weights before any shape is known. `net` sets it up for some input shapes."""

    path: Path
    name: str
    inputs: dict[str, Shape | None]  # None where the prototxt declares no shape.
    layers: list[Message]
    weights: Weights
    outputs: tuple[str, ...]  # Empty for Caffe's own.
    phase: str
    revision: str
    preprocessing: Mapping[str, Preprocessing]  # By the input's name. `net` does not apply it.
    notes: tuple[str, ...] = ()  # How it was read.
    advice: str = ""  # What to try if a layer cannot be set up.
    force_backward: bool = False

    def check_inputs(self, names: Sequence[str]) -> None:
        for name in names:
            if name not in self.inputs:
                raise InputError(f"{self.path}: the net has no input {name!r}{suggestion(name, self.inputs)}")

    def net(self, shapes: Mapping[str, Sequence[int]] | None = None, softmax: bool = False, whole: bool = False) -> Net:
        """Set the layers up for the declared input shapes, or for those given.

        Losses and Accuracy are left out if their labels have no shape. With `softmax`, a SoftmaxWithLoss
        then leaves its Softmax behind, as in a deployed net. With `whole`, layers that lead to no output stay too.
        """
        self.check_inputs(list(shapes or ()))
        all_shapes = {**self.inputs, **(shapes or {})}
        inputs = [self._input(name, shape) for name, shape in all_shapes.items() if shape is not None]
        unshaped = [name for name, shape in all_shapes.items() if shape is None]
        layers, notes = self._layers_without(unshaped, softmax)
        wiring, outputs = self._wire(inputs, layers)
        nodes = wiring.nodes if whole else leading_to(wiring.nodes, outputs)
        if not nodes or set(outputs) & set(inputs):
            raise InputError(f"{self.path}: no layer computes an output in the phase {self.phase}")
        definitions = [node.definition for node in nodes]
        self._check_size("tops", [shape for layer in definitions for shape in layer.top_shapes])
        self._check_size("blobs", [shape for layer in definitions for shape in layer.blob_shapes])
        nodes = [replace(node, blobs=blobs) for node, blobs in zip(nodes, self.weights.of(definitions))]
        if not self.weights.path:
            notes.append("There is no weights file, so the weights are seeded.")
        if self.weights.unused:
            notes.append(f"Unused weights in {self.weights.source.name}: {', '.join(self.weights.unused)}.")
        if self.weights.filled:
            filled = ", ".join(self.weights.filled)
            notes.append(f"Blobs that {self.weights.source.name} lacks have the prototxt's constants in: {filled}.")
        notes += [*wiring.notes, *self.notes, *fork_notes(map(type, definitions))]
        return Net(self.name, self.revision, tuple(inputs), tuple(nodes), outputs, tuple(notes), bool(self.outputs))

    def fits_together(self) -> bool:
        """Whether its layers can be set up for the declared shapes. Without those, nothing speaks against it."""
        if None in self.inputs.values():
            return True
        try:
            self._wire([Top(name, shape or ()) for name, shape in self.inputs.items()], self.layers)
        except InputError:
            return False
        return True

    def at_batch(self, net: Net, size: int) -> Net | None:
        """The same net at another batch size, if it can be set up for that."""
        if not net.batch:
            return None
        shapes = {}
        for top in net.inputs:
            has_batch_axis = top.shape[:1] == (net.batch,)
            shapes[top.name] = (size, *top.shape[1:]) if has_batch_axis else top.shape
        try:
            return self.net(shapes)
        except InputError:
            return None

    def _input(self, name: str, shape: Sequence[int]) -> Top:
        if len(shape) > MAX_AXES or min(shape, default=1) < 1 or math.prod(shape) > MAX_VALUES:
            limits = f"at most {MAX_AXES} axes and 1 to {MAX_VALUES:,} values"
            raise InputError(f"{self.path}: the input {name!r} has the shape {list(shape)}; it must have {limits}")
        return Top(name, tuple(shape))

    def _check_size(self, what: str, shapes: Sequence[Shape]) -> None:
        if sum(math.prod(shape) for shape in shapes) > MAX_NET_VALUES:
            raise InputError(f"{self.path}: the {what} exceed the limit of {MAX_NET_VALUES:,} values")

    def _wire(self, inputs: Sequence[Top], layers: Sequence[Message]) -> tuple[Wiring, tuple[Top, ...]]:
        """Connect the layers, and find the outputs."""
        wiring = Wiring(inputs, self.phase, self.revision)
        for layer in layers:
            try:
                wiring.add(layer)
            except (Rejected, Undefined) as error:
                advice = self.advice + what_can_be_checked(layers, [id(layer)])
                raise InputError(f"{self.path}: layer {layer.name!r}: {error}{advice}") from None
        try:
            return wiring, tuple(wiring.read(name) for name in self.outputs or wiring.unread())
        except (Rejected, Undefined) as error:
            raise InputError(f"{self.path}: the outputs: {error}") from None

    def _layers_without(self, unshaped: Sequence[str], softmax: bool) -> tuple[list[Message], list[str]]:
        """The layers that do not depend on the inputs without a shape, and a note on those that do.

        Only labels may go without a shape: whatever depends on them must end in a loss or a metric, and must not
        be its first bottom. Otherwise a part of the net itself would be lost, which is an error.
        """
        unavailable = set(unshaped)
        lost: set[str] = set()  # What is left out and does not, so far, end as the labels of a loss or a metric.
        kept, dropped = [], []
        for layer in self.layers:
            missing = unavailable.intersection(layer.bottom)
            if not missing:
                kept.append(layer)
                continue
            dropped.append(layer.name)
            unavailable.update(layer.top)
            lost.difference_update(layer.bottom)
            kind = kind_of(layer)
            if not (kind.is_metric or kind.is_loss):
                lost.update(layer.top)
            elif layer.bottom[0] in missing:
                lost.add(layer.name)
            if softmax and (deployed := kind.without_labels(layer)):
                kept.append(deployed)
        if lost:
            hint = f"give it, such as --shape {unshaped[0]}=1,3,224,224, or give values with --input"
            raise InputError(f"{self.path}: the input {unshaped[0]!r} has no shape in the prototxt; {hint}")
        if not dropped:
            return kept, []
        return kept, [f"Left out for want of a shape for {', '.join(unshaped)}: {', '.join(dropped)}."]
