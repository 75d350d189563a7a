"""Finds every fault of a port, on one input after another.

Once a fault is found, the golden is patched to go wrong there as the port does: by the mistake that is its cause, or
else with the port's own values. Whatever then still differs is a fault of its own. A cause is kept for the next input,
which either bears it out or refutes it.
"""

from collections.abc import Mapping
from dataclasses import replace

from conformance.model.convention import Convention
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.blame import blame
from conformance.model.locate.causes import Cause
from conformance.model.locate.diagnose import LayerFault, diagnose, fault_of_input
from conformance.model.locate.explain import Culprit
from conformance.model.locate.few_bits import overflow, underflow
from conformance.model.locate.input_fault import input_fault
from conformance.model.locate.tops import Patch
from conformance.model.locate.trace import Trace
from conformance.model.net import Net, Node
from conformance.schema.blobs import Array

MOST_FAULTS = 10


def first_culprit(alignment: Alignment) -> Culprit | None:
    blamed = blame(alignment)
    return overflow(alignment, blamed) or underflow(alignment, blamed) or blamed


def _doubt(culprit: Culprit, fault: LayerFault) -> tuple[int, ...]:
    """Sorts the sightings of one fault: one that shows in the values first, then one with a cause, in fewer layers."""
    return not culprit.wrong, not fault.cause, len({fit.node for fit in culprit.fits}), not fault.mismatch


class FaultFinder:
    """`faults` holds those found so far in one net. `is_complete` says that nothing else was seen to differ."""

    def __init__(self, net: Net) -> None:
        self.net, self.is_complete = net, True
        self._faults: list[LayerFault] = []
        self._patches: dict[Node, Patch] = {}  # Those that are mistakes, and so hold for any input.
        self._owners: dict[Node, LayerFault] = {}  # For each patched layer, the fault whose cause it has.
        self._conventions: dict[str, Convention] = {}
        self._is_transposed = False
        self._tries_mistakes = True
        self._outdated: list[LayerFault] = []  # Those without a cause, before which a cause has since turned up.

    @property
    def faults(self) -> list[LayerFault]:
        """In the net's order."""
        return sorted(self._faults, key=lambda fault: self.net.positions[fault.node] if fault.node else -1)

    def align(
        self, feeds: Mapping[str, Array], raw: Mapping[str, Array], trace: Trace, channels_last: bool
    ) -> Alignment:
        """The alignment on an input, with the known causes built in. `raw` holds the inputs as the port got them."""
        feeds = {**feeds, **{name: each.apply(raw[name]) for name, each in self._conventions.items()}}
        trace.may_be_transposed |= self._is_transposed
        return Alignment(self.net, feeds, trace, channels_last, dict(self._patches))

    def follow(self, alignment: Alignment, culprit: Culprit | None, raw: Mapping[str, Array], where: str) -> None:
        """Add the faults that an alignment from `align` shows, of which `culprit` is the first."""
        if culprit and not (culprit.cause or self._patches):
            alignment, culprit = self._add_input_fault(alignment, culprit, raw, where)

        # The patches that give the port's own values on this input, where no cause is known.
        adopted = {node: patch for node, patch in alignment.patches.items() if node not in self._patches}
        for _ in range(2 * MOST_FAULTS):
            if culprit is None or len(self._faults) >= MOST_FAULTS:
                break
            fault, cause, repair = diagnose(alignment, culprit, self._tries_mistakes)
            involved = cause.nodes if cause else [*fault.region, *map(self.net.maker, culprit.chain)]
            if refuted := self._patches.keys() & involved:
                self._withdraw(min(refuted, key=self.net.positions.__getitem__))
            else:
                if self._faults and alignment.trace.failure and not (fault.cause or fault.mismatch):
                    break  # The port ended before it came to this layer.
                self._add(replace(fault, where=where, doubt=_doubt(culprit, fault)), cause)
                if not repair or repair.keys() & adopted.keys():
                    break
                if not cause:
                    adopted |= repair
            alignment = alignment.with_patches(self._patches | adopted)
            culprit = first_culprit(alignment)

        for node, fault in self._owners.items():
            is_shown = node in alignment.changed and not (culprit and culprit.wrong.intersection(node.tops))
            if is_shown and node is not fault.node and node not in fault.repeats:
                fault.repeats.append(node)
        self.is_complete &= culprit is None and alignment.ended_at is None

    def forget_outdated(self) -> bool:
        """Drop the faults that may only follow from a cause that was found later. If any go, try the inputs again."""
        kept = [fault for fault in self._faults if fault not in self._outdated]
        has_dropped = len(kept) < len(self._faults)
        self._faults, self._outdated = kept, []
        self.is_complete |= has_dropped
        return has_dropped

    def close_search(self) -> bool:
        """Look for no further causes. If a detector has one, try the inputs again, so that each of them can refute it.

        Many mistakes give a detector the same rows on one input, so its cause may fit none but the last that was tried.
        """
        self._tries_mistakes = False
        return any(fault.cause and fault.node and fault.node.definition.makes_choices for fault in self._faults)

    def _add_input_fault(
        self, alignment: Alignment, culprit: Culprit, raw: Mapping[str, Array], where: str
    ) -> tuple[Alignment, Culprit | None]:
        """If the port is the model on another input, add that, and return the alignment and the culprit under it."""
        found = input_fault(alignment, culprit, raw)
        if found is None:
            return alignment, culprit
        top, convention, under_convention = found
        self._conventions[top.name] = convention
        self._is_transposed = under_convention.trace.may_be_transposed
        self._faults = [fault for fault in self._faults if fault.node or fault.step.layer != top.name]
        self._faults.append(replace(fault_of_input(alignment, culprit, *found), where=where))
        return under_convention, first_culprit(under_convention)

    def _add(self, fault: LayerFault, cause: Cause | None) -> None:
        """A cause that turns up a second time is taken to hold in the type's later layers, until one refutes it."""
        if cause is None:
            self._keep_if_clearer(fault)
            return
        nodes, position = list(cause.nodes), self.net.positions[cause.nodes[0]]
        alike = [old for old in self._owners.values() if (old.step.type, old.cause) == (fault.step.type, fault.cause)]
        if alike:
            later = self.net.nodes[position:]
            nodes += [node for node in later if node.type == nodes[0].type and node not in self._patches]
            fault = self._merge(alike[0], fault, position)
        else:
            self._keep_if_clearer(fault)
        for old in self._faults:
            if old.node and not old.cause and self.net.positions[old.node] > position:
                self._outdated.append(old)
        self._patches |= dict.fromkeys(nodes, cause.patch())
        self._owners |= dict.fromkeys(nodes, fault)

    def _keep_if_clearer(self, fault: LayerFault) -> None:
        """Put a fault in the place of those in the same layers, unless one of them says as much."""
        if not any(old.region & fault.region and old.doubt <= fault.doubt for old in self._faults):
            self._faults = [old for old in self._faults if not old.region & fault.region] + [fault]

    def _merge(self, known: LayerFault, new: LayerFault, position: int) -> LayerFault:
        """Of two faults with one cause, keep and return the earlier in the net. `position` is that of the new one."""
        self._faults = [old for old in self._faults if old is known or not old.region & new.region]
        if known.node is None or self.net.positions[known.node] <= position:
            return known
        self._faults = [new if old is known else old for old in self._faults]
        self._owners = {node: new if old is known else old for node, old in self._owners.items()}
        return new

    def _withdraw(self, node: Node) -> None:
        """Take back a cause in a layer where the port does not bear it out, and in the later layers that have it."""
        fault = self._owners[node]
        for each in self.net.nodes[self.net.positions[node] :]:
            if self._owners.get(each) is fault:
                del self._owners[each], self._patches[each]
                if each in fault.repeats:
                    fault.repeats.remove(each)
        if node is fault.node:
            fault.cause, fault.rule, fault.doubt = None, None, (2,)  # More than any `_doubt`.
