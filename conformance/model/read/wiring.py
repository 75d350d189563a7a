"""Connects layers by the names of their blobs, with what Caffe's shared memory does to the values.

In a `Net` no value is ever overwritten. In Caffe a layer that runs in place overwrites its bottom, and with it
every blob that shares that memory, such as the bottom of an earlier Flatten. A later layer that reads such a
blob is therefore wired to the new values, through a Reshape that is added here.
"""

from collections import Counter, defaultdict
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
        self._sharers = defaultdict(set, {top.name: {top.name} for top in inputs})  # The same the other way round.
        self._overwritten: dict[str, Top] = {}  # What a layer has written to a blob's memory under another name.

    def unread(self) -> list[str]:
        """The blobs that are a net's outputs, apart from inputs that nothing uses.

        A net that ends in Silence has none in Caffe. Its scripts read the silenced blobs, so those are taken.
        """
        made = {top for node in self.nodes for top in node.tops}
        unread = [name for name, top in self.blobs.items() if top in made and not self._reads[top]]
        silenced = {top.name for node in self.nodes if not node.tops for top in node.bottoms if top in made}
        return sorted(unread or silenced)

    def read(self, name: str) -> Top:
        """The current values of a blob, which are then counted as read."""
        if name not in self.blobs:
            raise Rejected(f"no earlier layer makes the blob {name!r}{suggestion(name, self.blobs)}")
        if name in self._overwritten:
            self._add_reshape(name, self._overwritten.pop(name))
        self._reads[self.blobs[name]] += 1
        return self.blobs[name]

    def add(self, layer: Message) -> None:
        bottoms = [self.read(name) for name in layer.bottom]
        definition = self._define(layer, bottoms, len(layer.top))
        names = list(layer.top) or [layer.name] * definition.top_count  # Caffe adds a loss's top itself.
        tops = tuple(Top(name, shape) for name, shape in zip(names, definition.top_shapes))
        if definition.is_in_place:
            definition, bottoms = self._in_place(definition, bottoms)
            self._overwrite(tops[0])
        for top in tops:
            if top.name in self.blobs:
                raise Rejected(f"the blob {top.name!r} exists already, so Caffe says it has multiple sources")
            self.blobs[top.name] = top
            memory = self._memory[bottoms[0].name] if definition.tops_alias_bottom else top.name
            self._sharers[self._memory.setdefault(top.name, memory)].add(top.name)
        self.nodes.append(Node(definition, tuple(bottoms), tops))

    def _overwrite(self, top: Top) -> None:
        """Free a blob's name for a top that is computed in place, and mark the other blobs in the same memory."""
        del self.blobs[top.name]
        for name in self._sharers[self._memory[top.name]]:
            if name != top.name:
                self._overwritten[name] = top

    def _add_reshape(self, name: str, source: Top) -> None:
        """Give a blob the values that a layer has written to its memory as `source`."""
        old = self.blobs[name]
        dims = list(old.shape)
        if dims and old.shape[:1] == source.shape[:1]:
            dims[0] = 0  # Copying the batch size keeps it free in an exported graph.
        layer = LayerParameter(name=f"{name} (shares memory with {source.name})", type="Reshape")
        layer.reshape_param.shape.dim.extend(dims)
        new = Top(name, old.shape)
        self.blobs[name] = new
        self._reads[new] = self._reads[old]
        self.nodes.append(Node(self._define(layer, [source], 1), (source,), (new,)))

    def _define(self, layer: Message, bottoms: Sequence[Top], top_count: int) -> Definition:
        return define(layer, [top.shape for top in bottoms], top_count, self.phase, self.revision)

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
