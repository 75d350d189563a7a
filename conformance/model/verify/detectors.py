"""Gives a detector seeded scores, since the net's own may show little of how a port decodes and selects its boxes."""

from collections.abc import Callable, Iterable, Mapping

from conformance.errors import CannotRun
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.tops import Patch
from conformance.model.locate.trace import Layout, Trace
from conformance.model.net import Net, Node, Top
from conformance.model.verify.feeds import seeded_scores
from conformance.schema.blobs import Array

UNSEEDED = "since the port cannot be given seeded scores"

# Runs a port on its inputs, with other values in place of some of its own tensors.
Replace = Callable[[Mapping[str, Array], Mapping[str, Array]], Trace]


def score_sets(alignment: Alignment) -> dict[str, dict[Top, Array]]:
    """The named sets of seeded scores for all of the net's detectors."""
    sets: dict[str, dict[Top, Array]] = {}
    for node in alignment.net.nodes:
        if node.definition.makes_choices:
            for name, scores in seeded_scores(alignment.net, node, alignment.values):
                sets.setdefault(name, {}).update(scores)
    return sets


def with_scores(
    alignment: Alignment, scores: Mapping[Top, Array], values: Mapping[str, Array], replace: Replace
) -> Alignment | None:
    """The alignment of a further run in which the port and the net both have these scores.

    It is None if the port has no tensors that hold the scores as Caffe does. The tops before the detectors that the
    ordinary run has matched are cleared in it.
    """
    net, trace = alignment.net, alignment.trace
    tensors: dict[str, Array] = {}
    patches = dict(alignment.patches)
    for bottom, seeded in scores.items():
        source = _first_holder(alignment, bottom)
        if source is None or len(net.maker(source).tops) != 1 or seeded.size != alignment.values[source].size:
            return None
        holders = [name for name, top in alignment.explained.items() if top is source]
        name = min(holders, key=trace.positions.__getitem__)
        if alignment.matches[source].view.layout != Layout() or trace.quantized:
            return None
        tensors[name] = seeded.reshape(trace.tensors[name].shape).astype(trace.tensors[name].dtype)
        patches[net.maker(source)] = _giving(tensors[name].reshape(source.shape))
    if not tensors:
        return None
    try:
        new_trace = replace(values, tensors)
    except CannotRun:
        return None
    other = Alignment(net, alignment.feeds, new_trace, alignment.channels_last, patches, earlier=alignment)
    later = net.downstream([node for node in net.nodes if node.definition.makes_choices])
    other.cleared = frozenset(alignment.matches).difference(top for node in later for top in node.tops)
    return None if other.ended_at else other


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


def unseeded_detectors(net: Net) -> list[str]:
    """What is left unchecked in a port that cannot be given seeded scores."""
    return [
        f"how {node.name} selects its boxes on other inputs than these, {UNSEEDED}; "
        "a threshold, a limit or an overlap that is a little off may change no row here"
        for node in net.nodes
        if node.definition.makes_choices
    ]
