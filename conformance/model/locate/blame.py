"""Decides from an alignment whether a port is wrong, and at which layer first.

1. The faults are the outputs that the port does not return, and any wrong top that later layers hide (`hidden`).
2. A top is confirmed if it has a tensor of its own or leads to a confirmed top other than through a fault. So a
   fused layer is confirmed by the next match.
3. Going back from the faults as far as the confirmed tops gives the first wrong top. A constant of the net is not
   taken for that, since a port may hold it in any form.
4. The port may have fused that top's layer with the next ones, so `explain` chooses among them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from conformance.model.locate.alignment import Alignment
from conformance.model.locate.explain import MAX_FUSED, Culprit, explain
from conformance.model.locate.hidden import falsely_matched_bottom, first_hidden_fault, scaled_blob_without_effect
from conformance.model.net import Net, Node, Top


def blame(alignment: Alignment) -> Culprit | None:
    """The first layer that the port has wrong, or None if this input shows no fault."""
    net = alignment.net
    faults = set(alignment.wrong_outputs)
    hidden_fault = first_hidden_fault(alignment, _confirmed_tops(alignment, faults=set()))
    if hidden_fault:
        faults.add(hidden_fault)
    if not faults:
        return None if alignment.patches else scaled_blob_without_effect(alignment)

    wrong = _wrong_tops(alignment, faults)
    in_order, constants = [top for node in net.nodes for top in node.tops if top in wrong], constant_tops(net)
    first_wrong = next((top for top in in_order if top not in constants), in_order[0])
    chain = _fusible_chain(first_wrong, net.readers, wrong)
    false_match = falsely_matched_bottom(alignment, net.maker(first_wrong))
    if false_match:
        bottom, replacement = false_match
        culprit = explain(alignment, [bottom], replacement)
    else:
        culprit = explain(alignment, chain)
    return replace(culprit, wrong=frozenset(wrong), chain=tuple(chain))


def constant_tops(net: Net) -> set[Top]:
    """The tops that follow from the inputs' shapes alone, such as a detector's priors."""
    constants: set[Top] = set()
    for node in net.nodes:
        if node.definition.reads_only_shapes or (node.bottoms and constants.issuperset(node.bottoms)):
            constants.update(node.tops)
    return constants


def _confirmed_tops(alignment: Alignment, faults: set[Top]) -> set[Top]:
    """The tops that have a tensor of their own or lead to one that has. A fault confirms nothing before it."""
    confirmed = {top for top in alignment.matches if alignment.has_own_tensor(top)} - faults
    for node in reversed(alignment.net.nodes):
        if confirmed.intersection(node.tops):
            confirmed.update(node.value_bottoms - faults)
    return confirmed


def _wrong_tops(alignment: Alignment, faults: set[Top]) -> set[Top]:
    """The faults, and the unmatched tops around them: back to the confirmed tops, and on to the next matches."""
    confirmed = _confirmed_tops(alignment, faults)
    suspects = set(faults)
    for node in reversed(alignment.net.nodes):
        if suspects.intersection(node.tops):
            suspects.update(bottom for bottom in set(node.bottoms) - confirmed if _lacks_its_size(alignment, bottom))
            suspects.update(node.value_bottoms - confirmed)
    wrong = faults | (suspects - alignment.matches.keys() - set(alignment.net.inputs))
    for node in alignment.net.nodes:
        if wrong.intersection(node.value_bottoms):
            wrong.update(set(node.tops) - alignment.matches.keys())
    return wrong


def _lacks_its_size(alignment: Alignment, top: Top) -> bool:
    """Whether the port has no tensor of a top's size, which a layer that reads only that top's shape would show."""
    return top not in alignment.matches and not alignment.near(top)


def _fusible_chain(first: Top, readers: Mapping[Top, Sequence[Node]], wrong: set[Top]) -> list[Top]:
    """A top, and the wrong tops of the next layers that a converter may have folded into its layer."""
    chain = [first]
    while len(chain) < MAX_FUSED and len(readers[chain[-1]]) == 1:
        (reader,) = readers[chain[-1]]
        if not reader.definition.is_fusible or reader.tops[0] not in wrong:
            break
        chain.append(reader.tops[0])
    return chain
