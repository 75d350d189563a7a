"""Checks a port of a whole model, such as a graph or a callable, on several inputs and at several sizes."""

import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from conformance.cases.case import bare
from conformance.check.compare import compare
from conformance.check.expect import GOLDEN
from conformance.errors import CannotRun, plural
from conformance.model.locate import describe
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.blame import blame
from conformance.model.locate.explain import Culprit
from conformance.model.locate.outputs import output_views, stray_outputs
from conformance.model.locate.trace import Trace
from conformance.model.net import Net, Node, Top
from conformance.model.verify.feeds import Feeds, Given, each_usable, make_feeds
from conformance.model.verify.sizes import size_in_words
from conformance.results import BackendInfo, CaseInfo, Mismatch, Network, Result, Run, Step
from conformance.running.builder import environment
from conformance.schema.blobs import Array
from conformance.schema.convert import to_prototxt


@dataclass(frozen=True)
class ModelPort:
    """A port of a whole model, as far as the comparison needs to know it."""

    info: BackendInfo
    # Runs it on the inputs by blob name. With False as the second argument the size is not the one asked for, and
    # `CannotRun` is raised unless all of the port runs.
    trace: Callable[[Mapping[str, Array], bool], Trace]
    make_feeds: Callable[[Net, Given], Feeds] = make_feeds
    notes: Sequence[str] = ()  # How it differs from the net in form.
    channels_last: bool = False  # Whether its outputs may be laid out so.


@dataclass(frozen=True)
class _Outcome:
    """What one input showed. The one with the lowest `rank` says the most."""

    steps: list[Step]
    notes: list[str]
    failure: Result | None = None
    cases: dict[str, CaseInfo] = field(default_factory=dict)
    rank: tuple[float, ...] = (math.inf,)


def verify_port(port: ModelPort, net: Net, given: Given, other_nets: Iterable[Net]) -> Run:
    """Compare the port with the net on every input, and then with the same net at other sizes on one each."""
    began = time.monotonic()
    outcomes, skipped = _examine(port, net, given, is_declared=True)
    sizes, unchecked, notes = [size_in_words(net)], [], [*net.notes, *skipped, *port.notes]
    input_count = len(outcomes)
    for other in () if any(outcome.failure for outcome in outcomes) else other_nets:
        try:
            found, _ = _examine(port, other, {}, is_declared=False)
        except CannotRun as reason:
            unchecked.append(f"{size_in_words(other)}, at which the port cannot run")
            if len(unchecked) == 1:
                notes.append(f"The port is of a fixed size. At {size_in_words(other)}: {reason}")
            continue
        if not found:
            unchecked.append(f"{size_in_words(other)}, at which Caffe has no answer to seeded inputs")
            continue
        outcomes += found
        sizes.append(size_in_words(other))
        if found[0].failure:
            notes.append(only_at_other_size(sizes[0], sizes[-1]))
            break

    telling = min(outcomes, key=lambda outcome: outcome.rank)
    steps = telling.steps
    if not telling.failure:
        steps = [max(each, key=describe.share) for each in zip(*(outcome.steps for outcome in outcomes))]
        notes.append(_tally(steps, input_count))
    name = port.info.name
    results = {
        step.layer: Result(step.layer, name, "forward", "pass", step.type, origin=GOLDEN, share=_rounded_share(step))
        for step in steps
        if step.status == "pass"
    }
    if telling.failure:
        results[telling.failure.case] = telling.failure
    return Run(
        tuple(results.values()),
        (port.info,),
        net.revision,
        environment(),
        cases=telling.cases,
        notes=(*notes, *telling.notes),
        networks=(Network(net.name, name, tuple(steps), tuple(sizes), tuple(unchecked)),),
        seconds=round(time.monotonic() - began, 2),
    )


def guilty_note(node: Node) -> str:
    return f"First guilty layer: {node.name} ({node.type})"


def only_at_other_size(declared: str, other: str) -> str:
    advice = "If it is only ever run at the first, say so with --fixed-size, or fixed_size=True in Python."
    return f"The port is right at {declared} and wrong at {other}. {advice}"


def _rounded_share(step: Step) -> float:
    return float(f"{describe.share(step):.2g}")


def _examine(port: ModelPort, net: Net, given: Given, is_declared: bool) -> tuple[list[_Outcome], list[str]]:
    """The outcomes at one size, and notes on the inputs that were skipped."""

    def examine(label: str, values: Mapping[str, Array]) -> _Outcome:
        trace = port.trace(values, is_declared)
        place = f"on the input {label!r}" if is_declared else f"on the input {label!r} at {size_in_words(net)}"
        with np.errstate(all="ignore"):
            outputs = {top: [*output_views(net, top, trace, port.channels_last)] for top in net.outputs}
            return _outcome(Alignment(net, values, trace, outputs), place, port.info.name)

    return each_usable(port.make_feeds(net, given), examine, first_only=not is_declared)


def _tally(steps: Sequence[Step], inputs: int) -> str:
    fused = sum(step.status == "unmatched" for step in steps)
    found = f"the port has a tensor for {len(steps) - fused} of {len(steps)} layers"
    others = "; the others were checked through later layers" if fused else ""
    return f"Compared on {plural(inputs, 'input')}: {found}{others}."


def _outcome(alignment: Alignment, place: str, port: str) -> _Outcome:
    net, trace, culprit = alignment.net, alignment.trace, blame(alignment)
    notes = list(describe.output_notes(alignment))
    if not culprit:
        steps = [describe.step(alignment, node, None) for node in net.nodes]
        for top, name in stray_outputs(alignment):
            return _stray_outcome(alignment, top, name, _Outcome(steps, notes), place, port)
        return _Outcome(steps, notes)

    fitted_layers = len({fit.node for fit in culprit.fits}) or math.inf
    rank = (not culprit.wrong, net.nodes.index(culprit.group[0]), fitted_layers)
    if not alignment.wrong_outputs:
        notes.append("The outputs agree on this input, which hides the difference.")
    opaque = len(trace.tensors) <= len(net.inputs) + len(trace.outputs) < len(net.nodes)
    if opaque and alignment.wrong_outputs and not culprit.fits:
        top = alignment.wrong_outputs[0]
        culprit = Culprit((net.maker(top),), top, next(iter(alignment.offered(top)), None))
        notes.append(f"The output {top.name!r} differs. The port shows too few of its tensors to say from which layer.")
    else:
        notes.append(guilty_note(culprit.guilty))
    differs = describe.mismatch(alignment, culprit)
    message = f"{place}, " + "\n".join(describe.reasons(alignment, culprit, differs))
    steps = [describe.step(alignment, node, culprit) for node in net.nodes]
    return _failing(_Outcome(steps, notes, rank=(*rank, not differs)), culprit.guilty, port, message, differs)


def _stray_outcome(alignment: Alignment, top: Top, name: str, outcome: _Outcome, place: str, port: str) -> _Outcome:
    """The failure of a port that has all the net's values, and beside them an output that is none of them."""
    node, value = alignment.net.maker(top), alignment.values[top]
    actual = alignment.trace.tensors[name].astype(np.float32).reshape(value.shape)
    differs = compare(f"the port's output {name!r}", value, actual, alignment.tolerance(top))[1]
    lines = [f"{place}, the port's output {name!r} could be Caffe's {top.name!r}, but has other values"]
    if differs:
        lines.append(str(differs))
    if top in alignment.returned:
        lines.append(
            f"its output {alignment.returned[top]!r} has the right ones; if that is meant, name it {top.name!r}"
        )
    position = alignment.net.nodes.index(node)
    outcome.steps[position] = Step(node.name, node.type, top.name, "fail", matched=name, case=node.name)
    return _failing(replace(outcome, rank=(2,)), node, port, "\n".join(lines), differs)


def _failing(outcome: _Outcome, node: Node, port: str, message: str, differs: Mismatch | None) -> _Outcome:
    mismatches = (differs,) if differs else ()
    failure = Result(
        node.name, port, "forward", "fail", node.type, origin=GOLDEN, message=message, mismatches=mismatches
    )
    info = CaseInfo(to_prototxt(bare(node.definition.layer)), phase=node.definition.phase)
    return replace(outcome, failure=failure, cases={node.name: info})
