"""Checks a port of a whole model, such as a graph or a callable, on several inputs."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from conformance.cases.case import bare
from conformance.check.expect import GOLDEN
from conformance.errors import plural
from conformance.model.locate import describe
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.blame import blame
from conformance.model.locate.explain import Culprit
from conformance.model.locate.outputs import output_views
from conformance.model.locate.trace import Trace
from conformance.model.net import Net, Node
from conformance.model.verify.feeds import Feeds, each_usable
from conformance.results import BackendInfo, CaseInfo, Network, Result, Run, Step
from conformance.running.builder import environment
from conformance.schema.blobs import Array
from conformance.schema.convert import to_prototxt


@dataclass(frozen=True)
class _Outcome:
    """What one input showed. The one with the lowest `rank` says the most."""

    steps: list[Step]
    notes: list[str]
    failures: tuple[Result, ...] = ()
    cases: dict[str, CaseInfo] = field(default_factory=dict)
    rank: tuple[float, ...] = (math.inf,)


def verify_port(
    net: Net,
    feeds: Feeds,
    trace: Callable[[Mapping[str, Array]], Trace],
    port: BackendInfo,
    notes: Sequence[str] = (),
    channels_last: bool = False,
) -> Run:
    """`notes` on how the port differs in form are kept if it passes. `channels_last` allows such outputs."""

    def examine(label: str, values: Mapping[str, Array]) -> _Outcome:
        traced = trace(values)
        with np.errstate(all="ignore"):
            outputs = {top: [*output_views(net, top, traced, channels_last)] for top in net.outputs}
            return _outcome(Alignment(net, values, traced, outputs), label, port.name)

    began = time.monotonic()
    outcomes, skipped = each_usable(feeds, examine)
    telling = min(outcomes, key=lambda outcome: outcome.rank)
    steps, said = telling.steps, telling.notes
    if not telling.failures:
        steps = [max(each, key=describe.share) for each in zip(*(outcome.steps for outcome in outcomes))]
        said = [*skipped, *notes, *said, _tally(steps, len(outcomes))]
    shares = {step.layer: (step.type, float(f"{describe.share(step):.2g}")) for step in steps if step.status == "pass"}
    passed = [
        Result(name, port.name, "forward", "pass", kind, origin=GOLDEN, share=share)
        for name, (kind, share) in shares.items()
        if name not in telling.cases
    ]
    return Run(
        (*passed, *telling.failures),
        (port,),
        net.revision,
        environment(),
        cases=telling.cases,
        notes=(*net.notes, *said),
        networks=(Network(net.name, port.name, tuple(steps)),),
        seconds=round(time.monotonic() - began, 2),
    )


def guilty_note(node: Node) -> str:
    return f"First guilty layer: {node.name} ({node.type})"


def _tally(steps: Sequence[Step], inputs: int) -> str:
    fused = sum(step.status == "unmatched" for step in steps)
    found = f"the port has a tensor for {len(steps) - fused} of {len(steps)} layers"
    others = "; the others were checked through later layers" * bool(fused)
    return f"Compared on {plural(inputs, 'input')}: {found}{others}."


def _outcome(alignment: Alignment, label: str, port: str) -> _Outcome:
    net, trace, culprit = alignment.net, alignment.trace, blame(alignment)
    if not culprit:
        return _Outcome(
            [describe.step(alignment, node, None) for node in net.nodes], [*describe.output_notes(alignment)]
        )
    rank = (not culprit.wrong, net.nodes.index(culprit.group[0]), len({fit.node for fit in culprit.fits}) or math.inf)
    notes = ["The outputs agree on this input, which hides the difference."] * (not alignment.wrong_outputs)
    opaque = len(trace.tensors) <= len(net.inputs) + len(trace.outputs) < len(net.nodes)
    if opaque and alignment.wrong_outputs and not culprit.fits:
        top = alignment.wrong_outputs[0]
        culprit = Culprit((net.maker(top),), top, next(iter(alignment.offered(top)), None))
        notes.append(f"The output {top.name!r} differs. The port shows too few of its tensors to say from which layer.")
    else:
        notes.append(guilty_note(culprit.guilty))
    node, differs = culprit.guilty, describe.mismatch(alignment, culprit)
    message = f"on the input {label!r}, " + "\n".join(describe.reasons(alignment, culprit, differs))
    failure = Result(node.name, port, "forward", "fail", node.type, origin=GOLDEN, message=message)
    return _Outcome(
        [describe.step(alignment, each, culprit) for each in net.nodes],
        notes,
        (replace(failure, mismatches=(differs,) if differs else ()),),
        {node.name: CaseInfo(to_prototxt(bare(node.definition.layer)), phase=node.definition.phase)},
        (*rank, not differs),
    )
