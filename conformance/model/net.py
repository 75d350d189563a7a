"""A net set up for given input shapes, and the golden's forward pass along it."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from conformance.check.expect import Expectation, from_golden
from conformance.errors import Rejected, Undefined
from conformance.layers.definition import Call, Definition
from conformance.schema.blobs import Array, Shape


class WeightsNotFinite(Undefined):
    """A layer's top is NaN or infinite because one of its blobs is, so the input is not to blame."""


@dataclass(frozen=True, eq=False)
class Top:
    """A blob as one layer leaves it. A layer that works in place makes a new `Top` of the same name."""

    name: str
    shape: Shape


@dataclass(frozen=True, eq=False)
class Node:
    """A layer in its place in the net."""

    definition: Definition
    bottoms: tuple[Top, ...]
    tops: tuple[Top, ...]
    blobs: tuple[Array, ...] = ()

    @property
    def name(self) -> str:
        return str(self.definition.layer.name or self.tops[0].name)

    @property
    def type(self) -> str:
        return self.definition.type_name()

    @property
    def value_bottoms(self) -> set[Top]:
        """The bottoms whose values the layer reads, and not only their shapes."""
        layer = self.definition
        return {
            top for i, top in enumerate(self.bottoms) if i not in layer.shape_bottoms and not layer.reads_only_shapes
        }

    def call(self, values: Mapping[Top, Array]) -> Call:
        layer, bottoms = self.definition, [values[bottom] for bottom in self.bottoms]
        call = Call(layer.layer, bottoms, self.blobs, layer.top_count, None, layer.phase, layer.revision)
        shapes = [bottom.shape for bottom in bottoms]
        if shapes == layer.shapes:  # They differ only if values decide the size of an earlier top.
            layer.check_values(call)
            call.adopt(layer)
        return call

    def answer(self, values: Mapping[Top, Array]) -> Expectation:
        """The golden's. Raises `Undefined` for values on which Caffe has none."""
        try:
            return from_golden(self.call(values))
        except (Rejected, Undefined) as reason:
            raise Undefined(f"layer {self.name!r}: {reason}") from None

    def run(self, values: Mapping[Top, Array]) -> dict[Top, Array]:
        return dict(zip(self.tops, self.answer(values).answer.tops))

    def check_weights(self) -> None:
        """Raise `WeightsNotFinite` if a blob holds NaN or infinity.

        Ask only when a top is not finite, since such a blob can be harmless, as an infinite variance is.
        """
        for index, blob in enumerate(self.blobs):
            count = blob.size - np.count_nonzero(np.isfinite(blob))
            if count:
                what = "NaN" if np.isnan(blob).any() else "infinity"
                where = f"{count:,} of its {blob.size:,} values are not finite"
                raise WeightsNotFinite(f"layer {self.name!r}: its blob {index} holds {what} ({where})")


@dataclass(frozen=True)
class Net:
    name: str
    revision: str
    inputs: tuple[Top, ...]
    nodes: tuple[Node, ...]
    outputs: tuple[Top, ...]  # Sorted by name, as in Caffe.
    notes: tuple[str, ...] = ()
    is_cut: bool = False  # The user has chosen the outputs, so a port may compute more.

    @property
    def batch(self) -> int:
        """The first axis of the first input that has one, or 0."""
        return next((top.shape[0] for top in self.inputs if top.shape), 0)

    @property
    def blobs(self) -> dict[str, list[Array]]:
        """The weights of each layer that has any, by its name, in Caffe's order and layout."""
        blobs: dict[str, list[Array]] = {}
        for node in self.nodes:
            if node.blobs:
                blobs.setdefault(node.name, list(node.blobs))
        return blobs

    def maker(self, top: Top) -> Node:
        return self._makers[top]

    @cached_property
    def _makers(self) -> dict[Top, Node]:
        return {top: node for node in self.nodes for top in node.tops}

    @cached_property
    def positions(self) -> dict[Node, int]:
        return {node: position for position, node in enumerate(self.nodes)}

    @cached_property
    def readers(self) -> Mapping[Top, Sequence[Node]]:
        """The layers that read the values of each input and top, in the net's order."""
        readers: dict[Top, list[Node]] = {top: [] for top in (*self.inputs, *self._makers)}
        for node in self.nodes:
            for bottom in node.value_bottoms:
                readers[bottom].append(node)
        return readers

    def fusible_readers(self, top: Top) -> list[Node]:
        """The layers that read a top and that a converter may fold into the top's layer."""
        return [reader for reader in self.readers[top] if reader.definition.is_fusible]

    def downstream(self, first: Iterable[Node]) -> Iterator[Node]:
        """Some layers and all that depend on them, in the net's order. It looks only as far as it is asked."""
        seen = {self.positions[node] for node in first}
        waiting = sorted(seen)
        while waiting:
            node = self.nodes[heapq.heappop(waiting)]
            yield node
            for position in {self.positions[reader] for top in node.tops for reader in self.readers[top]} - seen:
                seen.add(position)
                heapq.heappush(waiting, position)

    def activations(self, feeds: Mapping[str, Array], check_weights: bool = True) -> dict[Top, Array]:
        """The golden's value of every input and top. With `check_weights` it may raise `WeightsNotFinite`."""
        values = {top: feeds[top.name] for top in self.inputs}
        for node in self.nodes:
            values |= node.run(values)
            if check_weights and node.blobs and not all(np.isfinite(values[top]).all() for top in node.tops):
                node.check_weights()
        return values

    def forward(self, feeds: Mapping[str, Array]) -> dict[str, Array]:
        """The golden's outputs. It holds no more than it still needs."""
        values = {top: feeds[top.name] for top in self.inputs}
        for node, spent in zip(self.nodes, self.last_uses()):
            values |= node.run(values)
            for top in spent:
                del values[top]
        return {top.name: values[top] for top in self.outputs}

    def last_uses(self) -> list[list[Top]]:
        """For each layer, the bottoms that no later layer reads and that are not outputs."""
        last = {bottom: node for node in self.nodes for bottom in node.bottoms if bottom not in self.outputs}
        return [[bottom for bottom in set(node.bottoms) if last.get(bottom) is node] for node in self.nodes]


def leading_to(nodes: Sequence[Node], tops: Iterable[Top]) -> list[Node]:
    """The layers that some tops depend on."""
    needed, kept = set(tops), []
    for node in reversed(nodes):
        if needed.intersection(node.tops):
            kept.append(node)
            needed.update(node.bottoms)
    return kept[::-1]


def squeezed(shape: Shape) -> Shape:
    """The shape without its axes of size 1."""
    return tuple(size for size in shape if size != 1)
