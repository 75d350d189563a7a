"""Finds the layers at which Caffe's backward pass gives no gradient of the net, because blobs share memory.

A layer that works in place overwrites values that its own backward pass, or an earlier layer's, still needs. Caffe
does not notice. What it then computes depends on the order of its loops, so the golden names the layer instead.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from conformance.model.net import Net, Node, Top
from conformance.model.train.flow import Flow, diffs_that_are_read, loss_weights

_ADVICE = "give its top a new name"


def faults(net: Net, flow: Flow) -> list[str]:
    """A sentence for each such layer, and for each at which Caffe aborts. The one nearest the loss comes first."""
    writers, read, found = _later_writers(net), diffs_that_are_read(net, flow), []
    weights = loss_weights(net)[1]
    for node in reversed(net.nodes):
        causes = list(_scratch_left(node, flow, read))
        if node.definition.is_in_place and node.bottoms[0] in weights:
            causes.append(f"{named(node)} runs in place on a top with a loss_weight, which Caffe refuses; {_ADVICE}")
        if node.definition in flow.bottoms:
            causes += _weight_overwritten(node, weights, net.readers)
            causes += _own_backward(node, flow, writers)
            causes += _diff_lost(net, node, flow, weights)
        found += causes[:1]
    return found


def named(node: Node) -> str:
    return f"layer {node.name!r} ({node.type})"


def _later_writers(net: Net) -> Mapping[Top, Sequence[Node]]:
    """For each top, the later layers that write to its memory."""
    sharing = {top: [top] for top in net.inputs}  # The tops so far in each top's memory, as one list for them all.
    writers = defaultdict(list)
    for node in net.nodes:
        if node.definition.is_in_place:
            for top in sharing[node.bottoms[0]]:
                writers[top].append(node)
        for index, top in enumerate(node.tops):
            shares = node.definition.tops_alias_bottom or (index == 0 and node.definition.is_in_place)
            sharing[top] = sharing[node.bottoms[0]] if shares else []
            sharing[top].append(top)
    return writers


def _own_backward(node: Node, flow: Flow, writers: Mapping[Top, Sequence[Node]]) -> Iterator[str]:
    layer, propagates = node.definition, bool(flow.bottoms[node.definition])
    if not layer.has_backward and propagates:
        yield f"{named(node)} has no backward pass, yet a gradient has to cross it; set propagate_down: false on it"
    if not (propagates or flow.blobs[layer]):
        return
    if node.bottoms and not layer.layer.bottom:  # The Reshape that stands for a read of overwritten memory.
        writer = next(writers[top][-1] for top in writers if top.name == node.bottoms[0].name and writers[top])
        cause = f"overwrites the memory of {node.tops[0].name!r}, whose later readers' gradient goes around it"
        yield f"{named(writer)} runs in place and {cause}; {_ADVICE}"
    if node.definition.is_in_place and not layer.backward_runs_in_place:
        overwrites = "may overwrite" if layer.fork else "overwrites"  # A fork's definition need not say.
        yield f"{named(node)} runs in place, and so {overwrites} what its own backward pass needs; {_ADVICE}"
    if not layer.tops_alias_bottom:
        yield from _reads_overwritten(node, writers)


def _reads_overwritten(node: Node, writers: Mapping[Top, Sequence[Node]]) -> Iterator[str]:
    """A later layer may overwrite a bottom or a top that this one's backward pass reads."""
    for what in node.definition.backward_reads:
        if what == "bottoms":  # A layer that can run in place keeps a copy of the first.
            tops = node.bottoms[1:] if node.definition.is_in_place else node.bottoms
        else:
            tops = node.bottoms[:1] if what == "signs" else node.tops
        for top in tops:
            for writer in writers[top]:
                is_after = top in node.tops or node.definition.is_in_place
                if writer is not node and not _is_harmless(writer, what, is_after):
                    cause = f"overwrites {top.name!r}, which the backward pass of {named(node)} reads"
                    yield f"{named(writer)} runs in place and {cause}; {_ADVICE}"


def _is_harmless(writer: Node, what: str, is_after: bool) -> bool:
    """Whether a write leaves what a layer reads. `is_after` says that the layer's diff has passed the writer."""
    layer = writer.definition
    return is_after and {"signs": layer.keeps_signs, "top times diff": layer.only_gates}.get(what, False)


def _scratch_left(node: Node, flow: Flow, read: set[Top]) -> Iterator[str]:
    """A layer that computes no diff for its bottom may have used that diff as working memory."""
    layer = node.definition
    if not node.bottoms or node.bottoms[0] not in read or 0 in flow.bottoms.get(layer, ()):
        return
    if node.definition.is_in_place and layer in flow.bottoms:
        yield f"{named(node)} runs in place, so its diff goes on unchanged in spite of propagate_down; {_ADVICE}"
    elif layer.stopped_diff == "scratch" and (layer.is_loss or 0 in flow.blobs.get(layer, ())):
        cause = f"leaves other values in the diff of {node.bottoms[0].name!r}, which Caffe adds to the gradient"
        advice = "put a Power layer with propagate_down: false before it"
        yield f"{named(node)} passes no gradient down, but {cause}; {advice}"


def _weight_overwritten(node: Node, weights: Mapping[Top, float], read: Mapping[Top, Sequence[Node]]) -> Iterator[str]:
    """A loss weight is kept in the top's diff, which a layer in place shares with its bottom."""
    if not node.definition.is_in_place:
        return
    top = node.tops[0]
    while top not in weights and len(read[top]) == 1 and len(read[top][0].tops) == 1:
        if not read[top][0].definition.tops_alias_bottom:
            return
        top = read[top][0].tops[0]
    if top in weights and not read[top]:
        yield f"{named(node)} runs in place, so its backward pass overwrites the loss_weight of {top.name!r}; {_ADVICE}"


def _diff_lost(net: Net, node: Node, flow: Flow, weights: Mapping[Top, float]) -> Iterator[str]:
    """A Flatten gives its bottom another diff, which a Reshape before it never sees. A Split between them would."""
    if not (node.definition.replaces_bottom_diff and flow.bottoms[node.definition]):
        return
    top = node.bottoms[0]
    while top not in net.inputs and top not in weights and len(net.readers[top]) == 1:
        maker = net.maker(top)
        if maker.definition.shares_top_diff and maker.definition.layer.top:
            yield f"{named(node)} passes no gradient to {named(maker)} just before it; use a Reshape in its place"
        if not maker.definition.is_in_place:
            return
        top = maker.bottoms[0]
