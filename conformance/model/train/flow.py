"""Which layers of a net run backward, and which of their bottoms and blobs get a diff, as Caffe decides it."""

from collections.abc import Collection
from dataclasses import dataclass

from conformance.layers.definition import Definition
from conformance.model.net import Net, Top


@dataclass(frozen=True)
class Flow:
    """The way that diffs take through a net. A layer goes by its definition, which stays when its blobs change."""

    bottoms: dict[Definition, list[int]]  # For each layer that runs backward, the bottoms that get a diff from it.
    blobs: dict[Definition, list[int]]  # And the blobs.
    read: set[Top]  # The tops and inputs that get a diff.


def lr_mult(layer: Definition, index: int) -> float:
    """What this layer's own `param` says for a blob, or 0 if the blob has no gradient."""
    if index not in layer.gradient_blobs:
        return 0.0
    return float(layer.layer.param[index].lr_mult) if index < len(layer.layer.param) else 1.0


def loss_weights(net: Net) -> tuple[dict[Top, float], dict[Top, float]]:
    """The weight of each top in the net's loss, and the diff that each starts the backward pass with.

    They differ because Caffe keeps a weight in the top's diff, which a later layer overwrites. It saves a written
    `loss_weight` by moving it to a Split, and thereby clears the layer's other weights. A loss's default is not saved.
    """
    read, weights, diffs = net.readers, {}, {}
    for node in net.nodes:
        layer = node.definition
        written = [top for top, weight in zip(node.tops, layer.layer.loss_weight) if weight]
        moved = [top for top in written if read[top]]
        for index, top in enumerate(node.tops):
            weight = layer.loss_weight(index)
            if moved and top not in moved:
                weight = 1.0 if layer.is_loss and index == 0 else None
            if weight:
                weights[top] = weight
                if top in moved or not read[top]:
                    diffs[top] = weight
    return weights, diffs


def stopped_bottoms(layer: Definition) -> list[int]:
    """The bottoms for which the prototxt says `propagate_down: false`."""
    return [index for index, flag in enumerate(layer.layer.propagate_down) if not flag]


def backward_flow(
    net: Net,
    sources: Collection[Top],
    force: bool = False,
    inputs: Collection[Top] = (),
    unstopped: Collection[Definition] = (),
) -> Flow:
    """The flow from the diffs of the tops `sources` to the blobs that learn and to the `inputs`.

    `force` is the net's `force_backward`, which overrides `propagate_down`, and gives frozen blobs a diff too.
    The layers `unstopped` ignore their `propagate_down`, as a port may by mistake.
    """
    wanted = set(inputs)  # The tops that depend on something which wants a diff.
    blobs = {}
    for node in net.nodes:
        layer = node.definition
        blobs[layer] = [index for index in layer.gradient_blobs if force or lr_mult(layer, index)]
        if blobs[layer] or (wanted.intersection(node.bottoms) and not layer.reads_only_shapes):
            wanted.update(node.tops)

    def follow(leaks: Collection[Top]) -> Flow:
        flow = Flow({}, {}, wanted.intersection(sources))
        for node in reversed(net.nodes):
            layer = node.definition
            if not flow.read.intersection(node.tops):
                continue
            without = [*layer.label_bottoms, *layer.constant_bottoms]
            if not force and layer not in unstopped:
                leaks_first = layer.stopped_diff == "gradient" and node.bottoms[0] in leaks
                without += [index for index in stopped_bottoms(layer) if index or not leaks_first]
            flow.bottoms[layer] = [i for i, bottom in enumerate(node.bottoms) if bottom in wanted and i not in without]
            flow.blobs[layer] = layer.gradient_blobs if layer.always_computes_blob_diffs else blobs[layer]
            flow.read.update(node.bottoms[index] for index in flow.bottoms[layer])
        return flow

    # Some layers write their bottom's diff whatever propagate_down says. That counts if the diff is read anyway.
    return _without_dead_ends(net, follow(leaks=diffs_that_are_read(net, follow(leaks=()))), inputs)


def _without_dead_ends(net: Net, flow: Flow, inputs: Collection[Top]) -> Flow:
    """Leaves out the diffs that Caffe computes although they are stopped before they reach a blob or an input."""
    useful, kept = set(inputs), Flow({}, {}, set())
    for node in net.nodes:
        layer = node.definition
        if layer not in flow.bottoms:
            continue
        bottoms = [index for index in flow.bottoms[layer] if node.bottoms[index] in useful]
        if bottoms or flow.blobs[layer]:
            kept.bottoms[layer], kept.blobs[layer] = bottoms, flow.blobs[layer]
            useful.update(node.tops)
    kept.read.update(flow.read & useful)
    return kept


def diffs_that_are_read(net: Net, flow: Flow) -> set[Top]:
    """The tops that have a diff, and the other tops of their layers. One layer's backward reads all of those."""
    return flow.read | {top for node in net.nodes if node.definition in flow.bottoms for top in node.tops}
