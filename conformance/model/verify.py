"""Checks a port of a whole model, such as a graph or a callable, on several inputs."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from conformance.backend import Array
from conformance.cases.case import bare
from conformance.errors import plural
from conformance.expectation import GOLDEN
from conformance.gathering import environment
from conformance.model import account
from conformance.model.blame import blame
from conformance.model.explain import Finding
from conformance.model.feeds import Feeds, each_usable
from conformance.model.net import Net, Node
from conformance.model.outputs import output_views
from conformance.model.trace import Trace
from conformance.model.walk import Walk
from conformance.results import BackendInfo, CaseInfo, Network, Result, Run, Step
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
            return _outcome(Walk(net, values, traced, outputs), label, port.name)

    began = time.monotonic()
    outcomes, skipped = each_usable(feeds, examine)
    telling = min(outcomes, key=lambda outcome: outcome.rank)
    steps, said = telling.steps, telling.notes
    if not telling.failures:
        steps = [max(each, key=account.share) for each in zip(*(outcome.steps for outcome in outcomes))]
        said = [*skipped, *notes, *said, _tally(steps, len(outcomes))]
    shares = {step.layer: (step.type, float(f"{account.share(step):.2g}")) for step in steps if step.status == "pass"}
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


def _outcome(walk: Walk, label: str, port: str) -> _Outcome:
    net, trace, finding = walk.net, walk.trace, blame(walk)
    if not finding:
        return _Outcome([account.step(walk, node, None) for node in net.nodes], [*account.output_notes(walk)])
    rank = (not finding.wrong, net.nodes.index(finding.group[0]), len({fit.node for fit in finding.fits}) or math.inf)
    notes = ["The outputs agree on this input, which hides the difference."] * (not walk.wrong_outputs)
    opaque = len(trace.tensors) <= len(net.inputs) + len(trace.outputs) < len(net.nodes)
    if opaque and walk.wrong_outputs and not finding.fits:
        top = walk.wrong_outputs[0]
        finding = Finding((net.maker(top),), top, next(iter(walk.offered(top)), None))
        notes.append(f"The output {top.name!r} differs. The port shows too few of its tensors to say from which layer.")
    else:
        notes.append(guilty_note(finding.guilty))
    node, differs = finding.guilty, account.mismatch(walk, finding)
    message = f"on the input {label!r}, " + "\n".join(account.reasons(walk, finding, differs))
    failure = Result(node.name, port, "forward", "fail", node.type, origin=GOLDEN, message=message)
    return _Outcome(
        [account.step(walk, each, finding) for each in net.nodes],
        notes,
        (replace(failure, mismatches=(differs,) if differs else ()),),
        {node.name: CaseInfo(to_prototxt(bare(node.definition.layer)), phase=node.definition.phase)},
        (*rank, not differs),
    )
