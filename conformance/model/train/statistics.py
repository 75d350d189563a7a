"""Checks the statistics that a port keeps where Caffe's forward pass updates blobs, as in BatchNorm."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from conformance.backends.registry import golden
from conformance.layers.tolerance import FLT_EPSILON, FLT_MIN, largest
from conformance.model.net import Net, Node, Top
from conformance.model.train.backward import updated_statistics
from conformance.model.train.corruption import named
from conformance.model.train.training_net import TrainingNet, keys_of
from conformance.schema.blobs import Array

State = Mapping[str, Array]
_USUAL_MOMENTA = (0.1, 0.01, 0.001, 0.05, 0.9, 0.99, 0.999, 1.0)
_RELATIVE = 1e-4


class StatisticsCheck:
    """Is shown each batch, and then the port's tensors after each update.

    A port may hold Caffe's sums or the averages in them. A moving average with the momentum that Caffe's tends to,
    which is the best that `nn.BatchNorm2d` can do, is accepted too, and listed in `approximate`.
    """

    def __init__(self, training: TrainingNet) -> None:
        self.values: dict[Hashable, Array] = {blob.key: blob.start for blob in training.blobs}
        self.approximate: dict[str, None] = {}  # The layers' names.
        self.holders: set[str] = set()  # The port's tensors.
        self._nodes = {blob.node: None for blob in training.blobs if blob.node.definition.updates_blobs}
        self._batches: dict[Hashable, list[list[Array]]] = {}  # By a layer's last blob, the averages of each batch.
        self._sizes: dict[Hashable, float] = {}  # Of the values, which may cancel in a mean.
        self._is_first = True

    def add_batch(self, net: Net, values: Mapping[Top, Array]) -> None:
        self.values |= updated_statistics(net, values, self.values)
        for node in net.nodes:
            if not node.definition.updates_blobs:
                continue
            key, empty = keys_of(node)[-1], replace(node, blobs=tuple(np.zeros_like(blob) for blob in node.blobs))
            self._batches.setdefault(key, []).append(node.definition.averages(golden(empty.call(values)).blobs or ()))
            self._sizes[key] = max(self._sizes.get(key, 0.0), largest(values[node.bottoms[0]]))

    def fault(self, before: State, after: State, taken: Collection[str]) -> str | None:
        """What is wrong after an update, if anything. The tensors `taken` hold other blobs."""
        free = {name: values for name, values in after.items() if name not in taken and name in before}
        faults = [fault for node in self._nodes for fault in self._faults_of(node, before, free)]
        self._batches, self._is_first = {}, False
        return faults[0] if faults else None

    def _faults_of(self, node: Node, before: State, after: State) -> Iterator[str]:
        layer, keys = node.definition, keys_of(node)
        blobs, floor = [self.values[key] for key in keys], 16 * FLT_EPSILON * self._sizes[keys[-1]]
        sums = [blob for index, blob in enumerate(blobs) if index not in layer.gradient_blobs]
        if self._holds(sums, after, floor) or self._holds(layer.averages(blobs), after, floor):
            return
        momenta = [layer.average_momentum, *_USUAL_MOMENTA] if layer.averages(blobs) else []
        momentum = next((each for each in momenta if self._moves(node, each, before, after, floor)), None)
        if momentum is None:
            yield f"No tensors of the port hold the statistics of {named(node)}, as Caffe's blobs or as their averages."
        elif momentum != layer.average_momentum:
            yield (
                f"The statistics of {named(node)} differ.\nCause: they move by {momentum:g} of the way to each "
                "batch's; in the long run Caffe's move by 1 - moving_average_fraction, "
                f"which is {layer.average_momentum:.4g}."
            )
        else:
            self.approximate[node.name] = None

    def _holds(self, wanted: Sequence[Array], tensors: State, floor: float) -> bool:
        def is_near(tensor: Array, right: Array) -> bool:
            return tensor.size == right.size and _within(tensor, right, _RELATIVE * largest(right) + floor)

        return self._take([[name for name, tensor in tensors.items() if is_near(tensor, right)] for right in wanted])

    def _moves(self, node: Node, momentum: float, before: State, after: State, floor: float) -> bool:
        """Whether some tensors are moving averages. They must start from Caffe's, unless that has seen no batch."""
        starts, found = node.definition.averages(node.blobs), []
        must_start = self._is_first and any(start.any() for start in starts)
        for start, batches in zip(starts, zip(*self._batches[keys_of(node)[-1]])):
            names = []
            for name, tensor in after.items():
                if tensor.size != start.size:
                    continue
                right = before[name].ravel()
                if must_start and not _within(right, start, _RELATIVE * largest(start)):
                    continue
                for batch in batches:
                    right = right + momentum * (batch - right)
                terms = _RELATIVE * (max(map(largest, batches)) + np.abs(right)) + floor
                if _within(tensor, right, len(batches) * (4 * FLT_EPSILON * np.abs(right) + momentum * terms)):
                    names.append(name)
            found.append(names)
        return self._take(found)

    def _take(self, found: Sequence[Sequence[str]]) -> bool:
        """Note the tensors that hold each of some statistics, if all have any."""
        if not (found and all(found)):
            return False
        self.holders.update(name for names in found for name in names)
        return True


def _within(tensor: Array, right: Array, allowed: Array | float) -> bool:
    return bool((np.abs(tensor.ravel() - right.ravel()) <= allowed + FLT_MIN).all())
