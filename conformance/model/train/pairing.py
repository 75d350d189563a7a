"""Pairs a net's blobs with a port's tensors by their values, whatever their names and the order of their axes."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from conformance.model.net import squeezed
from conformance.model.train.training_net import Blob
from conformance.schema.blobs import Array, Shape

_MOST_AXES = 5
_UNLIKE = 0.5  # Two directions that are further apart than this say nothing.


@dataclass(frozen=True)
class Pair:
    """A port's tensor that holds `blob.reshape(fine).transpose(axes)`, in any shape."""

    name: str
    shape: Shape  # The blob's.
    fine: Shape
    axes: tuple[int, ...]

    @property
    def stored(self) -> Shape:
        return tuple(self.fine[axis] for axis in self.axes)

    def read(self, tensors: Mapping[str, Array]) -> Array:
        """The tensor of this name as the blob, or zeros if there is none, as for a missing gradient."""
        if self.name not in tensors:
            return np.zeros(self.shape, np.float32)
        stored = tensors[self.name].reshape(self.stored)
        return stored.transpose([self.axes.index(axis) for axis in range(len(self.axes))]).reshape(self.shape)


def _layouts(blob: Blob, name: str, shape: Shape) -> list[Pair]:
    """The ways in which a tensor of some shape may hold a blob, the likeliest first."""
    fine_shapes = [squeezed(blob.start.shape)]
    item = blob.node.bottoms[0].shape[1:] if blob.node.bottoms else ()
    if blob.start.ndim == 2 and len(item) > 1 and blob.start.shape[1] == math.prod(item):
        fine_shapes.append(squeezed((blob.start.shape[0], *item)))  # A port may flatten with the channels last.
    pairs = []
    for fine in fine_shapes:
        own_order = tuple(range(len(fine)))
        orders = permutations(own_order) if len(fine) <= _MOST_AXES else [own_order]
        pairs += [Pair(name, blob.start.shape, fine, axes) for axes in orders]
    return sorted(pairs, key=lambda pair: pair.stored != squeezed(shape))


def _holders(blob: Blob, values: Array, state: Mapping[str, Array]) -> Iterator[Pair]:
    for name, tensor in state.items():
        if tensor.size == values.size and tensor.flat[0] == values.flat[0] and tensor.flat[-1] == values.flat[-1]:
            fitting = (pair for pair in _layouts(blob, name, tensor.shape) if np.array_equal(pair.read(state), values))
            if pair := next(fitting, None):
                yield pair


class Pairing:
    """`pairs` has a tensor for each blob that can have one. Blobs of equal values are told apart by `refine`.

    A blob that no file gives is paired by its shape, in the order of the tensors, and starts from the port's values.
    """

    def __init__(self, blobs: Sequence[Blob], state: Mapping[str, Array], trainable: Collection[str]) -> None:
        self._trainable, self._order = trainable, {name: position for position, name in enumerate(state)}
        self._candidates = {blob: list(_holders(blob, blob.start, state)) for blob in blobs if not blob.is_filled}
        self.pairs: dict[Blob, Pair] = {}
        self._assign({})
        for blob in (blob for blob in blobs if blob.is_filled):
            taken = {pair.name for pair in self.pairs.values()}
            free = [
                _layouts(blob, name, tensor.shape)[0]
                for name, tensor in state.items()
                if name not in taken and squeezed(tensor.shape) == squeezed(blob.start.shape)
            ]
            if free:
                self.pairs[blob] = min(free, key=lambda pair: self._preference(blob, pair))
                self._candidates[blob] = list(_holders(blob, self.pairs[blob].read(state), state))
        self.unpaired = [blob for blob in blobs if blob not in self.pairs]

    def refine(self, diffs: Mapping[Blob, Array], theirs: Mapping[str, Array]) -> None:
        """Choose among equal tensors by their gradients, or by what an update has subtracted from them."""
        costs = {}
        for blob, pairs in self._candidates.items():
            for pair in pairs if len(pairs) > 1 else ():
                distance = float(np.linalg.norm(_direction(diffs[blob]) - _direction(pair.read(theirs))))
                costs[blob, pair.name] = round(distance, 3) if distance < _UNLIKE and diffs[blob].any() else _UNLIKE
        self._assign(costs)

    def _assign(self, costs: Mapping[tuple[Blob, str], float]) -> None:
        """The surest pairs go first: those without a choice, and then those of the lowest cost."""

        def cost(blob: Blob, pair: Pair) -> float:
            return costs.get((blob, pair.name), _UNLIKE) if len(self._candidates[blob]) > 1 else -1

        self.pairs, taken = {}, set()
        for limit in sorted({cost(blob, pair) for blob, pairs in self._candidates.items() for pair in pairs}):
            for blob, pairs in self._candidates.items():
                if blob in self.pairs:
                    continue
                if free := [pair for pair in pairs if pair.name not in taken and cost(blob, pair) <= limit]:
                    self.pairs[blob] = min(free, key=lambda pair: self._preference(blob, pair))
                    taken.add(self.pairs[blob].name)

    def _preference(self, blob: Blob, pair: Pair) -> tuple[bool, bool, int]:
        """A tensor beside those of the layer's other blobs, one that trains if the blob does, and the earliest."""
        owners = {_owner(other.name) for each, other in self.pairs.items() if each.node is blob.node}
        is_trained = pair.name in self._trainable
        return _owner(pair.name) not in owners, is_trained != bool(blob.lr_mult), self._order[pair.name]


def _owner(name: str) -> str:
    return name.replace("/", ".").rpartition(".")[0]


def _direction(values: Array) -> Array:
    flat = np.nan_to_num(values.ravel().astype(np.float64))
    return flat / (np.linalg.norm(flat) or 1.0)


def needs_partner(blob: Blob) -> bool:
    """Statistics are compared in other ways, and a constant of the prototxt, such as DummyData's, is no weight."""
    return blob.has_gradient and bool(blob.lr_mult or blob.node.bottoms)


def unpaired_in_words(blobs: Sequence[Blob]) -> str:
    listed = ", ".join(f"{blob.name} {list(blob.start.shape)}" for blob in blobs[:12])
    more = f" and {len(blobs) - 12} more" if len(blobs) > 12 else ""
    return (
        f"No tensor of the port holds the values of {listed}{more}, so these cannot be compared. Load the same weights "
        "just before the check; a tensor may have its axes in any order, but must not be split, merged or scaled."
    )
