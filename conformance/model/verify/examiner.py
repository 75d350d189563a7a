"""Compares a port of a whole model with the net at one size."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from conformance.errors import InputError
from conformance.layers.tolerance import largest
from conformance.model.convention import Convention
from conformance.model.locate import describe
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.faults import FaultFinder, first_culprit
from conformance.model.locate.few_bits import drowned_in_noise
from conformance.model.locate.outputs import stray_outputs
from conformance.model.locate.quantized import signal_to_noise
from conformance.model.locate.trace import Trace
from conformance.model.net import Net
from conformance.model.verify.detectors import score_sets, with_scores
from conformance.model.verify.feeds import Feeds, each_usable
from conformance.model.verify.findings import (
    Findings,
    ends_before_any_fault,
    first_sight,
    of_early_end,
    of_random_port,
    of_stray_output,
    with_faults,
)
from conformance.model.verify.inputs import Inputs
from conformance.model.verify.port import ModelPort
from conformance.results import Step
from conformance.running.runner import Progress
from conformance.schema.blobs import Array

_RANDOM = 1e-3  # Two runs that are further apart, as a share of a tensor's largest value, have drawn random numbers.


class Examiner:
    """Compares a port with the net on one input after another, and keeps only what the verdict needs."""

    def __init__(self, port: ModelPort, progress: Progress | None) -> None:
        self.port, self.progress = port, progress
        self.failure: Findings | None = None
        self.raised: str | None = None  # Why the port did not run to its end.
        self.steps: list[list[Step]] = []  # For each input on which the port is right.
        self.notes: list[str] = []  # On the first of those.
        self.precision = "float32"
        # The detectors that have not yet found anything, so that nothing shows how the port decodes and selects.
        self.silent = {i: node for i, node in enumerate(port.net.nodes) if node.definition.makes_choices}
        self.drowned: list[str] = []  # What an int8 graph's noise left unchecked, on the first input where it did.
        self.has_seeded_scores = False  # Whether the port was compared on every set of them.
        self._has_tried_scores = False
        self._seen: Findings | None = None  # What the first input with a fault showed.
        self._cut_short: Alignment | None = None  # That input's alignment, if the port raised on it.

    def examine(self, net: Net, inputs: Inputs, is_declared: bool) -> tuple[int, list[str]]:
        """How many inputs were compared at one size, and notes on those that were skipped."""
        port, size = self.port, inputs.size_in_words(net)
        feeds, finder = port.make_feeds(net, inputs), FaultFinder(net)
        crops = {name: Convention(crop=each.crop, plane=each.plane) for name, each in inputs.conventions.items()}

        def examine_one(label: str, values: Mapping[str, Array]) -> None:
            if self.progress:
                self.progress(f"{port.info.name} at {size}", list(feeds).index(label), len(feeds) if is_declared else 1)
            where = f"on the input {label!r}" if is_declared else f"on the input {label!r} at {size}"
            raw, trace = replace(inputs, conventions=crops).for_net(values), port.run(values, is_declared)
            self._note_the_run(trace, inputs)
            alignment = finder.align(inputs.for_net(values), raw, trace, port.channels_last)
            self._judge(finder, alignment, raw, where)
            if finder.faults or not self._has_tried_scores:  # They have the last word on a cause.
                self._has_tried_scores = True
                self._examine_scores(finder, alignment, values, raw, where)

        with np.errstate(all="ignore"):
            done, skipped = each_usable(feeds, examine_one, first_only=not is_declared)
            if finder.forget_outdated():
                each_usable(feeds, examine_one, first_only=not is_declared)
            if finder.close_search():
                each_usable(feeds, examine_one, first_only=not is_declared)
        if self._seen:
            self.failure = self._findings(self._seen, finder, feeds, is_declared)
        return len(done), skipped

    def _examine_scores(
        self,
        finder: FaultFinder,
        alignment: Alignment,
        values: Mapping[str, Array],
        raw: Mapping[str, Array],
        where: str,
    ) -> None:
        """Compare on each set of seeded scores. After a fault in a detector, they find its cause or refute it."""
        if not self.port.replace_tensors or self.raised or alignment.ended_at:
            return
        sets, compared = score_sets(alignment), 0
        for name, scores in sets.items():
            if not all(fault.node and fault.node.definition.makes_choices for fault in finder.faults):
                return
            if finder.faults:
                alignment = finder.align(alignment.feeds, raw, alignment.trace, alignment.channels_last)
            if seeded := with_scores(alignment, scores, values, self.port.replace_tensors):
                self._judge(finder, seeded, raw, f"{where} with the scores {name!r} in place of the net's")
                compared += 1
        self.has_seeded_scores = compared == len(sets)

    def _findings(self, seen: Findings, finder: FaultFinder, feeds: Feeds, is_declared: bool) -> Findings:
        """What is to be reported of a port that differs from the net."""
        port = self.port
        if self._cut_short and ends_before_any_fault(finder.faults[0], self._cut_short):
            return of_early_end(seen, finder.faults[0])
        if not self.raised and not any(node.definition.is_random for node in finder.net.nodes):
            values = next(iter(feeds.values()))
            one, other = (port.run(values, is_declared) for _ in range(2))
            if name := _first_random_tensor(one, other):
                return of_random_port(seen, port.info.name, one.places.get(name))
        return with_faults(seen, finder, port.info.name, port.transforms)

    def examine_seeded(self) -> int:
        """Compare on the seeded inputs at the declared size, in place of the given ones. Returns how many were."""
        with suppress(InputError):  # Caffe has an answer to none of them.
            return self.examine(self.port.net, replace(self.port.inputs, given={}), is_declared=True)[0]
        return 0

    def cannot_reach_a_detector(self) -> bool:
        """Whether the port is right so far, and has a detector whose scores cannot be replaced by seeded ones."""
        has_detector = any(node.definition.makes_choices for node in self.port.net.nodes)
        is_open = not (self.failure or self.raised) and self.precision == "float32"
        return has_detector and is_open and not self.port.replace_tensors

    def _note_the_run(self, trace: Trace, inputs: Inputs) -> None:
        self.precision = "int8" if trace.quantized else trace.precision.name
        self.raised = self.raised or trace.failure
        if trace.quantized and not inputs.given:
            cause = "an int8 graph is right only on inputs like those that it was calibrated on"
            raise InputError(f"{self.port.info.name}: {cause}; give a real one with --input")

    def _judge(self, finder: FaultFinder, alignment: Alignment, raw: Mapping[str, Array], where: str) -> None:
        net, culprit = alignment.net, first_culprit(alignment)
        if culprit and not self._seen:
            self._seen = first_sight(alignment, culprit)
            self._cut_short = alignment if alignment.trace.failure else None
        if self._seen:
            finder.follow(alignment, culprit, raw, where)
        elif stray := next(stray_outputs(alignment), None):
            self.failure = self.failure or of_stray_output(alignment, *stray, self.port.info.name, where)
        else:
            if not self.steps:
                self.notes = [*describe.output_notes(alignment), *_overall_noise(alignment)]
            self.drowned = self.drowned or drowned_in_noise(alignment)
            self.steps.append([describe.step(alignment, node) for node in net.nodes])
            for position in list(self.silent):
                node = net.nodes[position]
                if not node.definition.finds_nothing([alignment.values[top] for top in node.tops]):
                    del self.silent[position]


def _first_random_tensor(one: Trace, other: Trace) -> str | None:
    """Of two runs on one input, the first tensor that differs by more than the order of a sum can make it."""

    def differs(name: str) -> bool:
        ours, theirs = one.tensors[name], other.tensors.get(name)
        if theirs is None or ours.shape != theirs.shape or np.array_equal(ours, theirs):
            return False
        return largest(ours.astype(np.float32) - theirs.astype(np.float32)) > _RANDOM * largest(ours.astype(np.float32))

    return next(filter(differs, one.tensors), None) if any(map(differs, one.outputs)) else None


def _overall_noise(alignment: Alignment) -> list[str]:
    """For an int8 graph, how far each output is from Caffe's once the errors of all layers have added up."""
    if not alignment.trace.quantized:
        return []
    notes, exact = [], alignment.net.forward(alignment.feeds)
    for top in alignment.net.outputs:
        theirs = alignment.values[top]
        if theirs.shape == exact[top.name].shape and (snr := signal_to_noise(exact[top.name], theirs)) is not None:
            notes.append(
                f"With all layers together, the output {top.name!r} has a signal-to-noise ratio of {snr:.1f} dB."
            )
    return notes
