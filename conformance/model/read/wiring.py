"""Connects layers by the names of their blobs, with what Caffe's shared memory does to the values."""

from collections import Counter
from collections.abc import Sequence

from conformance.errors import Rejected, Undefined, suggestion
from conformance.layers.definition import Definition
from conformance.layers.lookup import define
from conformance.model.net import Node, Top
from conformance.schema import LayerParameter, Message


class Wiring:
    """Takes a net's layers one by one. `add` raises `Rejected` or `Undefined`."""

    def __init__(self, inputs: Sequence[Top], phase: str, revision: str) -> None:
        self.phase, self.revision = phase, revision
        self.nodes: list[Node] = []
        self.notes: list[str] = []
        self.blobs = {top.name: top for top in inputs}  # As the layer that last named each one left it.
        self._reads: Counter[Top] = Counter()
        self._memory = {top.name: top.name for top in inputs}  # The blob whose memory each blob uses.
        self._overwritten: dict[str, Top] = {}  # What a layer has written to a blob's memory under another name.

    def unread(self) -> list[str]:
        """The blobs that are a net's outputs, apart from inputs that nothing uses."""
        made = {top for node in self.nodes for top in node.tops}
        return sorted(name for name, top in self.blobs.items() if top in made and not self._reads[top])

    def read(self, name: str) -> Top:
        if name not in self.blobs:
            raise Rejected(f"no earlier layer makes the blob {name!r}{suggestion(name, self.blobs)}")
        if source := self._overwritten.pop(name, None):
            shape = self.blobs[name].shape
            view = LayerParameter(name=f"{name} (shares memory with {source.name})", type="Reshape")
            dims = (0, *shape[1:]) if shape and shape[0:1] == source.shape[0:1] else shape
            view.reshape_param.shape.dim.extend(dims)
            reads, self.blobs[name] = self._reads[self.blobs[name]], Top(name, shape)
            self._reads[self.blobs[name]] = reads
            self.nodes.append(Node(self._define(view, [source], 1), (source,), (self.blobs[name],)))
        self._reads[self.blobs[name]] += 1
        return self.blobs[name]

    def add(self, layer: Message) -> None:
        bottoms = [self.read(name) for name in layer.bottom]
        definition = self._define(layer, bottoms, len(layer.top))
        names = [*layer.top] or [layer.name] * definition.top_count  # Caffe adds a loss's top itself.
        tops = tuple(Top(name, shape) for name, shape in zip(names, definition.top_shapes))
        if layer.top and layer.top[:1] == layer.bottom[:1]:
            definition, bottoms = self._in_place(definition, bottoms)
            memory = self._memory[names[0]]
            self._overwritten |= {name: tops[0] for name, used in self._memory.items() if used == memory}
            del self._overwritten[names[0]], self.blobs[names[0]]
        for top in tops:
            if top.name in self.blobs:
                raise Rejected(f"the blob {top.name!r} exists already, so Caffe says it has multiple sources")
            self.blobs[top.name] = top
            self._memory.setdefault(
                top.name, self._memory[bottoms[0].name] if definition.tops_alias_bottom else top.name
            )
        self.nodes.append(Node(definition, tuple(bottoms), tops))

    def _define(self, layer: Message, bottoms: Sequence[Top], top_count: int) -> Definition:
        definition: Definition = define(layer, [top.shape for top in bottoms], top_count, self.phase, self.revision)
        return definition

    def _in_place(self, definition: Definition, bottoms: list[Top]) -> tuple[Definition, list[Top]]:
        """What the layer really computes when its first top is its first bottom."""
        layer = definition.layer
        if self._reads[bottoms[0]] > 1:
            raise Rejected(f"it overwrites {bottoms[0].name!r}, which is read elsewhere too; Caffe refuses that")
        # Caffe refuses some of the others in place, and runs the rest on values that it has already overwritten.
        if not definition.runs_in_place:
            raise Undefined(f"Caffe cannot compute a {layer.type} in place; give its top a new name")
        cleared = definition.clears_first_bottom()
        if cleared is None:
            return definition, bottoms
        self.notes.append(f"Layer {layer.name!r} runs in place, so Caffe clears its first bottom before reading it.")
        bottoms = [bottoms[1], *bottoms[1:]]
        return self._define(cleared, bottoms, 1), bottoms
