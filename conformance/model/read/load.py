"""A model as its files give it, and how it is set up as a `Net`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from conformance.cases.tensors import MAX_VALUES
from conformance.errors import InputError, Rejected, Undefined, suggestion
from conformance.layers.definition import MAX_AXES, PHASES, REVISIONS
from conformance.layers.lookup import definition_class, layer_types
from conformance.model.net import Net, Top, leading_to
from conformance.model.read.prototxt import read_prototxt, refusal
from conformance.model.read.sources import split_sources
from conformance.model.read.upgrade import active_layers
from conformance.model.read.weights import Weights
from conformance.model.read.wiring import Wiring
from conformance.schema import Message
from conformance.schema.blobs import Shape

MAX_NET_VALUES = 1 << 31  # In all tops together, and in all weights together: 8 GiB.


@dataclass(frozen=True)
class Model:
    path: Path
    name: str
    inputs: dict[str, Shape | None]  # None where the prototxt declares no shape.
    layers: list[Message]
    weights: Weights
    outputs: tuple[str, ...]  # Empty for Caffe's own.
    phase: str
    revision: str

    def check_inputs(self, names: Sequence[str]) -> None:
        for name in names:
            if name not in self.inputs:
                raise InputError(f"{self.path}: the net has no input {name!r}{suggestion(name, self.inputs)}")

    def net(self, shapes: Mapping[str, Sequence[int]] | None = None, softmax: bool = False) -> Net:
        """Set the layers up for the declared input shapes, or for those given.

        Losses and Accuracy are left out if their labels have no shape. With `softmax`, a SoftmaxWithLoss
        then leaves its Softmax behind, as in a deployed net.
        """
        self.check_inputs(list(shapes or ()))
        inputs = [
            self._input(name, shape) for name, shape in {**self.inputs, **(shapes or {})}.items() if shape is not None
        ]
        layers, notes = self._without_labels(self.inputs.keys() - {top.name for top in inputs}, softmax)
        wiring = Wiring(inputs, self.phase, self.revision)
        try:
            for layer in layers:
                place = f"layer {layer.name!r}"
                wiring.add(layer)
            place = "the outputs"
            outputs = tuple(wiring.read(name) for name in self.outputs or wiring.unread())
        except (Rejected, Undefined) as error:
            raise InputError(f"{self.path}: {place}: {error}") from None
        nodes = leading_to(wiring.nodes, outputs)
        if not nodes or set(outputs) & set(inputs):
            raise InputError(f"{self.path}: no layer computes an output in the phase {self.phase}")
        definitions = [node.definition for node in nodes]
        for what in ("top", "blob"):
            if sum(math.prod(shape) for d in definitions for shape in getattr(d, f"{what}_shapes")) > MAX_NET_VALUES:
                raise InputError(f"{self.path}: the {what}s exceed the limit of {MAX_NET_VALUES:,} values")
        nodes = [replace(node, blobs=blobs) for node, blobs in zip(nodes, self.weights.of(definitions))]
        if not self.weights.path:
            notes.append("There is no weights file, so the weights are seeded.")
        if self.weights.unused:
            notes.append(f"Unused weights in {self.weights.source.name}: {', '.join(self.weights.unused)}.")
        notes += wiring.notes
        return Net(self.name, self.revision, tuple(inputs), tuple(nodes), outputs, tuple(notes), bool(self.outputs))

    def at_batch(self, net: Net, size: int) -> Net | None:
        """The same net at another batch size, if it can be set up for that."""
        shapes = {t.name: (size, *t.shape[1:]) if t.shape[:1] == (net.batch,) else t.shape for t in net.inputs}
        try:
            return self.net(shapes) if net.batch else None
        except InputError:
            return None

    def _input(self, name: str, shape: Sequence[int]) -> Top:
        if len(shape) > MAX_AXES or min(shape, default=1) < 1 or math.prod(shape) > MAX_VALUES:
            limits = f"at most {MAX_AXES} axes and 1 to {MAX_VALUES:,} values"
            raise InputError(f"{self.path}: the input {name!r} has the shape {list(shape)}; it must have {limits}")
        return Top(name, tuple(shape))

    def _without_labels(self, unshaped: set[str], softmax: bool) -> tuple[list[Message], list[str]]:
        """The layers that do not depend on inputs without a shape, and a note on those that do."""
        unknown, loose, kept, dropped = set(unshaped), set[str](), [], []
        for layer in self.layers:
            missing = unknown.intersection(layer.bottom)
            if not missing:
                kept.append(layer)
                continue
            kind = definition_class(layer.type)
            scores = kind.is_metric or kind.is_loss
            unknown.update(layer.top)
            loose = loose.difference(layer.bottom).union(() if scores else layer.top)
            if scores and layer.bottom[0] in missing:  # It lacks more than its labels.
                loose.add(layer.name)
            dropped.append(layer.name)
            if softmax and (deployed := kind.without_labels(layer)):
                kept.append(deployed)
        names = [name for name in self.inputs if name in unshaped]
        if loose:
            hint = f"give it, such as --shape {names[0]}=1,3,224,224, or give values with --input"
            raise InputError(f"{self.path}: the input {names[0]!r} has no shape in the prototxt; {hint}")
        return kept, [f"Left out for want of a shape for {', '.join(names)}: {', '.join(dropped)}."] if dropped else []


def load_model(
    prototxt: str | Path,
    weights: str | Path | None = None,
    *,
    outputs: Sequence[str] = (),
    phase: str = "TEST",
    stages: Sequence[str] = (),
    level: int = 0,
    revision: str | None = None,
) -> Model:
    """Read a model. Without `weights` they are seeded. The revision is 1.0 unless the net needs master."""
    path = Path(prototxt)
    for what, word, choices in (("phase", phase, PHASES), ("revision", revision or "1.0", REVISIONS)):
        if word not in choices:
            raise InputError(f"unknown {what} {word!r}{suggestion(word, choices)}")
    written = read_prototxt(path)
    try:
        inputs, layers = split_sources(active_layers(written, phase, stages, level))
    except Rejected as error:
        raise InputError(f"{path}: {error}") from None
    known = set(layer_types())
    if foreign := {layer.type: layer.name for layer in reversed(layers) if layer.type not in known}:
        raise refusal(path, (f"the layer type {kind}, as in layer {name!r}" for kind, name in sorted(foreign.items())))
    if not layers:
        raise InputError(f"{path}: the net has no layers that compute in the phase {phase}")
    newer = any(definition_class(x.type).needs_master(x) for x in layers)
    stored = Weights(path, layers, None if weights is None else Path(weights))
    name, revision = written.name or path.stem, revision or ("master" if newer else "1.0")
    return Model(path, name, inputs, layers, stored, tuple(dict.fromkeys(outputs)), phase, revision)
