"""Makes a detector find something, since an empty answer shows nothing of how a port decodes and selects its boxes."""

from collections.abc import Callable, Iterable, Mapping

from conformance.errors import CannotRun
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.tops import Patch
from conformance.model.locate.trace import Layout, Trace
from conformance.model.net import Node, Top
from conformance.model.verify.feeds import example_bottoms
from conformance.schema.blobs import Array

# Runs a port on its inputs, with other values in place of some of its own tensors.
Replace = Callable[[Mapping[str, Array], Mapping[str, Array]], Trace]


def with_lively_scores(alignment: Alignment, values: Mapping[str, Array], replace: Replace) -> Alignment | None:
    """The alignment of a second run in which the port and the net both have seeded scores, many of them high.

    It is None if the net has no detector, or if the port has no tensors that hold its scores as Caffe does.
    """
    net, trace = alignment.net, alignment.trace
    tensors: dict[str, Array] = {}
    patches: dict[Node, Patch] = {}
    for node in net.nodes:
        if not node.definition.makes_choices:
            continue
        for bottom, scores in example_bottoms(net, node).items():
            if bottom in net.inputs:
                continue
            source = _first_holder(alignment, bottom)
            if source is None or len(net.maker(source).tops) != 1 or scores.size != alignment.values[source].size:
                return None
            holders = [name for name, top in alignment.explained.items() if top is source]
            name = min(holders, key=trace.positions.__getitem__)
            if alignment.matches[source].view.layout != Layout() or trace.quantized:
                return None
            tensors[name] = scores.reshape(trace.tensors[name].shape).astype(trace.tensors[name].dtype)
            patches[net.maker(source)] = _giving(tensors[name].reshape(source.shape))
    if not tensors:
        return None
    try:
        lively = Alignment(net, alignment.feeds, replace(values, tensors), alignment.channels_last, patches)
    except CannotRun:
        return None
    return None if lively.ended_at else lively


def _giving(top: Array) -> Patch:
    return lambda call: [top]


def _first_holder(alignment: Alignment, top: Top) -> Top | None:
    """The first top with the same values in the same order for which the port has a tensor of its own."""
    net, holder = alignment.net, None
    while top not in net.inputs:
        if alignment.has_own_tensor(top):
            holder = top
        if not net.maker(top).definition.tops_alias_bottom:
            break
        top = net.maker(top).bottoms[0]
    return holder


def silent_detectors(nodes: Iterable[Node]) -> list[str]:
    """What is left unchecked by the layers that have found nothing on any input."""
    advice = "give an input on which it does, or end the net before it"
    return [
        f"how {node.name} decodes and selects its boxes, since it finds none on these inputs; {advice}"
        for node in nodes
    ]
