"""Fixes the masks of a net's Dropout layers, so that the backward pass uses those of the forward pass."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from conformance.backends.registry import golden, golden_module
from conformance.check.chance import broken_properties
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import largest
from conformance.model.net import Net, Node, Top
from conformance.schema.blobs import Array

_FEW = 1024  # Under a low ratio, two masks of fewer values may be equal by chance.


@dataclass(frozen=True, eq=False)
class MaskedNode(Node):
    """A random layer that chooses its mask at the first call, and keeps it."""

    choose: Callable[[Call], Array] = field(kw_only=True)
    _chosen: list[Array] = field(default_factory=list, kw_only=True)

    def call(self, values: Mapping[Top, Array]) -> Call:
        call = super().call(values)
        if not self._chosen:
            self._chosen.append(self.choose(call))
        return call.with_drawn(Outputs(self._chosen))


def _masked(net: Net, choose: Callable[[Call], Array]) -> Net:
    nodes = [
        MaskedNode(node.definition, node.bottoms, node.tops, node.blobs, choose=choose)
        if node.definition.is_random
        else node
        for node in net.nodes
    ]
    return replace(net, nodes=tuple(nodes)) if any(node.definition.is_random for node in nodes) else net


def _drawn(call: Call, generator: np.random.Generator) -> Array:
    mask: Array = golden_module("dropout").draw(call.definition, generator, *call.bottoms).tops[0]
    return mask


def with_seeded_masks(net: Net, generator: np.random.Generator) -> Net:
    """The net for one pass with new masks."""
    return _masked(net, lambda call: _drawn(call, generator))


def with_masks_from(net: Net, tensors: Mapping[str, Array]) -> Net:
    """The net for one pass with the masks that a port has used in computing these tensors.

    A tensor is a layer's top if each of its values is 0 or the scaled bottom, and the zeros are as chance has them.
    A layer without such a tensor gets a seeded mask, and so a top that the port lacks.
    """
    taken: set[bytes] = set()  # Two layers that read one bottom each need a mask of their own.

    def choose(call: Call) -> Array:
        all_kept = golden(call.with_drawn(Outputs([np.ones_like(call.bottoms[0])]))).tops[0]
        allowed = 1e-3 * np.abs(all_kept) + 1e-4 * largest(all_kept)  # The comparison proper comes later.
        found, earlier = [], np.zeros_like(all_kept)
        for tensor in (tensor for tensor in tensors.values() if tensor.size == all_kept.size):
            top = tensor.reshape(all_kept.shape)
            fits = ((top == 0) | (np.abs(top - all_kept) <= allowed)).all()
            if fits and not broken_properties(golden(call.with_drawn(Outputs([top])))):
                is_mask = np.array_equal((earlier != 0) & (all_kept != 0), top != 0)
                found.append((top, earlier if is_mask else top))
            earlier = top  # A recorder may put the mask itself first, which also shows it where the bottom is 0.
        fresh = [(top, mask) for top, mask in found if (top != 0).tobytes() not in taken and top.any()]
        may_repeat = np.count_nonzero(all_kept) < _FEW
        for top, mask in fresh or (found if may_repeat else ()):
            taken.add((top != 0).tobytes())
            return np.asarray(mask != 0, np.float32)
        return _drawn(call, np.random.default_rng(0))

    return _masked(net, choose)
