"""Fixes the masks of a net's Dropout layers, so that the backward pass uses those of the forward pass."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from conformance.backends.registry import golden_module
from conformance.layers.definition import Call, Outputs
from conformance.model.locate.alignment import Alignment
from conformance.model.net import Net, Node, Top
from conformance.schema.blobs import Array


@dataclass(frozen=True, eq=False)
class MaskedNode(Node):
    """A random layer that keeps the values where `mask` is not 0."""

    mask: Array = field(kw_only=True)

    def call(self, values: Mapping[Top, Array]) -> Call:
        return super().call(values).with_drawn(Outputs([self.mask]))


def _masked(net: Net, mask_of: Callable[[Node], Array]) -> Net:
    nodes = []
    for node in net.nodes:
        if node.definition.is_random:
            node = MaskedNode(node.definition, node.bottoms, node.tops, node.blobs, mask=mask_of(node))
        nodes.append(node)
    return replace(net, nodes=tuple(nodes))


def with_seeded_masks(net: Net, generator: np.random.Generator) -> Net:
    """The net for one pass with new masks."""

    def mask_of(node: Node) -> Array:
        drawn: Outputs = golden_module("dropout").draw(node.definition, generator, np.empty(node.bottoms[0].shape))
        return drawn.tops[0]

    return _masked(net, mask_of)


def with_aligned_masks(alignment: Alignment) -> Net:
    """The net with the masks of an alignment's tops.

    A top does not show its mask where the bottom is 0. So a recorder puts the mask itself just before it, if it can.
    """
    tensors = list(alignment.trace.tensors.values())

    def mask_of(node: Node) -> Array:
        top, bottom = alignment.values[node.tops[0]], alignment.values[node.bottoms[0]]
        for earlier, tensor in pairwise(tensors):
            if earlier.size == tensor.size == top.size and np.array_equal(tensor.ravel(), top.ravel()):
                mask = earlier.reshape(top.shape)
                if np.array_equal((mask != 0) & (bottom != 0), top != 0):
                    return mask
        return top

    return _masked(alignment.net, mask_of)
