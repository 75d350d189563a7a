"""Checks a port of a whole model, such as a graph or a callable, on several inputs."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from conformance.backend import Array
from conformance.compare import compare
from conformance.errors import InputError, Undefined
from conformance.expectation import GOLDEN
from conformance.gathering import environment
from conformance.model.blame import Finding, blame
from conformance.model.feeds import Feeds
from conformance.model.net import Net, Node, Top
from conformance.model.trace import Trace, View
from conformance.model.walk import Walk
from conformance.results import BackendInfo, CaseInfo, Network, Result, Run, Step
from conformance.rules import is_basic
from conformance.schema.convert import to_prototxt


@dataclass(frozen=True)
class _Outcome:
    """What one input showed. Of those that fail, the one with the lowest `rank` says the most."""

    steps: list[Step]
    notes: list[str]
    failure: Result | None = None
    guilty: Node | None = None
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
    began, outcomes, skipped = time.monotonic(), [], []
    for label, values in feeds.items():
        traced = trace(values)
        try:
            with np.errstate(all="ignore"):
                outcomes.append(_examine(net, label, values, traced, port.name, channels_last))
        except Undefined as reason:
            skipped.append(f"Caffe has no answer to the input {label!r}: {reason}.")
        del traced
    if not outcomes:
        raise no_usable_input(skipped)

    telling = min(outcomes, key=lambda outcome: outcome.rank)
    steps = telling.steps if telling.failure else [max(each, key=_share) for each in zip(*(o.steps for o in outcomes))]
    passed = [
        Result(step.layer, port.name, "forward", "pass", step.type, origin=GOLDEN, share=float(f"{_share(step):.2g}"))
        for step in {step.layer: step for step in steps}.values()
        if step.status == "pass" and not (telling.failure and step.layer == telling.failure.case)
    ]
    fused = sum(step.status == "unmatched" for step in steps)
    tally = f"Compared on {len(outcomes)} input{'s' * (len(outcomes) > 1)}: {len(steps) - fused} of {len(steps)} layers"
    tally += " have a tensor of their own in the port" + "; the others were checked through later layers" * bool(fused)
    run = Run(
        tuple(passed), (port,), net.revision, environment(), networks=(Network(net.name, port.name, tuple(steps)),)
    )
    run = replace(run, seconds=round(time.monotonic() - began, 2))
    if not (telling.failure and telling.guilty):
        return replace(run, notes=(*net.notes, *skipped, *notes, *telling.notes, f"{tally}."))
    layer = telling.guilty.definition
    return replace(
        run,
        results=(*passed, telling.failure),
        cases={telling.failure.case: CaseInfo(to_prototxt(telling.guilty.bare_layer()), phase=layer.phase)},
        notes=(*net.notes, *telling.notes, guilty_note(telling.guilty)),
    )


def no_usable_input(reasons: Sequence[str]) -> InputError:
    return InputError("\n".join([*reasons, "Give inputs that suit the net, with --input."]))


def guilty_note(node: Node) -> str:
    return f"First guilty layer: {node.name} ({node.type})"


def _share(step: Step) -> float:
    return step.error / step.allowed if step.error is not None and step.allowed else -(step.status != "pass")


def _examine(net: Net, label: str, feeds: Mapping[str, Array], trace: Trace, port: str, last: bool) -> _Outcome:
    candidates = {top: _candidates(net, top, trace) for top in net.outputs}
    walk = Walk(net, feeds, trace, {top: [*_as_output(top, names, trace, last)] for top, names in candidates.items()})
    finding = blame(walk)
    steps = [_step(walk, node, finding) for node in net.nodes]
    if not finding:
        return _Outcome(steps, [*_output_notes(walk)])
    guilty, top = finding.guilty, finding.top
    lines: list[str] = []
    mismatches = []
    if finding.view:
        value = walk.values[top]
        mismatch = compare("its top", value, trace.read(finding.view, value.shape), finding.tolerance)[1]
        mismatches += [mismatch] if mismatch else []
    elif finding.fits:
        lines.append("its top agrees, but only because the blob has little effect; the port holds a multiple of it")
    else:
        lines.append(_absence(walk, top, candidates.get(top)))
    lines += map(str, mismatches)
    lines += _explanation(walk, finding)
    failure = Result(
        guilty.name,
        port,
        "forward",
        "fail",
        guilty.type,
        origin=GOLDEN,
        message=f"on the input {label!r}, " + "\n".join(lines),
    )
    rank = (
        not finding.wrong,
        net.nodes.index(finding.group[0]),
        len({fit.node for fit in finding.fits}) or math.inf,
        not finding.view,
    )
    hidden = ["The outputs agree on this input, which hides the difference."] * (not walk.wrong_outputs)
    return _Outcome(steps, hidden, replace(failure, mismatches=tuple(mismatches)), guilty, rank)


def _candidates(net: Net, top: Top, trace: Trace) -> list[str]:
    """The port's output of the same name, or else all of those that have a name of their own."""
    names = {output.name for output in net.outputs}
    return [top.name] if top.name in trace.outputs else [name for name in trace.outputs if name not in names]


def _as_output(top: Top, names: Sequence[str], trace: Trace, channels_last: bool) -> Iterator[View]:
    """The ways to read outputs as a top. Their shapes may differ only in axes of size 1."""
    layouts = {1: top.shape}
    if channels_last and len(top.shape) > 2:
        layouts[top.shape[1]] = (top.shape[0], *top.shape[2:], top.shape[1])
    for name in names:
        actual = trace.tensors[name].shape
        for block, shape in layouts.items():
            fewer_rows = actual[1:] == shape[1:] and len(actual) == len(shape)  # As Filter leaves; the size is checked.
            if fewer_rows or [size for size in actual if size != 1] == [size for size in shape if size != 1]:
                yield View(name, block, 0.0, True)


def _output_notes(walk: Walk) -> Iterator[str]:
    for top, name in walk.returned.items():
        shape = walk.trace.tensors[name].shape
        if name != top.name or shape != walk.values[top].shape:
            yield f"Caffe's output {top.name!r} {list(top.shape)} is the port's {name!r} {list(shape)}."
    if extra := [name for name in walk.trace.outputs if name not in walk.returned.values()]:
        yield f"The port has more outputs than Caffe, which were not required to match: {', '.join(extra)}."


def _absence(walk: Walk, top: Top, candidates: Sequence[str] | None) -> str:
    """Why the port has no version of a top to compare."""
    tensors, shape = walk.trace.tensors, list(walk.values[top].shape)
    if candidates is not None and (top in walk.matches or not walk.near(top)):
        shapes = " and ".join(str(list(tensors[name].shape)) for name in candidates)
        found = f"the port returns {shapes}, which is not it" if candidates else "the port does not return it"
        return f"its top of shape {shape} is an output, and {found}"
    if any(view.name not in walk.explained for view in walk.near(top)):
        return f"no tensor of the port has the values of its top, of shape {shape}: the layer is wrong or dropped"
    sources = [walk.matches[bottom].view.name for bottom in walk.net.maker(top).bottoms if bottom in walk.matches]
    later = (
        x
        for name, x in tensors.items()
        if name not in walk.explained and any(walk.trace.follows(name, s) for s in sources)
    )
    instead = next((f"; from its bottom the port makes {list(x.shape)}" for x in later), "")
    return f"its top has the shape {shape}, and the port has no such tensor{instead}"


def _explanation(walk: Walk, finding: Finding) -> Iterator[str]:
    if len(finding.group) > 1:
        yield f"the port computes {' + '.join(node.type for node in finding.group)} as one; this is their result"
    for fit in finding.fits:
        owner = "its blob" if fit.node is finding.guilty else f"equally, in the fused layer {fit.node.name}, blob"
        yield f"{owner} {fit.blob} times {fit.factor:.4g} gives the port's values"
    layer = finding.guilty.definition
    rules = [layer.rule_id(rule) for rule in layer.rules_in_play(finding.guilty.call(walk.values))]
    if not finding.fits and (rules := [rule for rule in dict.fromkeys(rules) if not is_basic(rule)]):
        yield f"rules in play (`conformance list rules`): {', '.join(rules)}"


def _step(walk: Walk, node: Node, finding: Finding | None) -> Step:
    """The layer's worst top."""
    steps = []
    for top in node.tops:
        step, peak = Step(node.name, node.type, top.name, "unmatched"), walk.peaks[top] or 1.0
        if finding and node is finding.guilty:
            step = _differing(walk, replace(step, status="fail", case=node.name), finding.top, finding.view)
            if finding.view:
                step = replace(
                    step, allowed=_rounded(float(np.max(finding.tolerance.atol)) / peak + finding.tolerance.rtol)
                )
        elif finding and top in finding.wrong and node not in finding.group:
            view = next((view for view in walk.near(top) if view.name not in walk.explained), None)
            step = _differing(
                walk, replace(step, status="downstream"), top, view if view and view.distance < 1 else None
            )
        elif (match := walk.matches.get(top)) and not (finding and node in finding.group):
            error, allowed = _rounded(match.error / peak), _rounded(match.allowed / peak)
            step = Step(node.name, node.type, top.name, "pass", error, allowed, match.view.name, node.name)
        steps.append(step)
    return max(steps, key=lambda step: (step.status in ("fail", "downstream"), _share(step)))


def _differing(walk: Walk, step: Step, top: Top, view: View | None) -> Step:
    if view is None:
        return step
    error = np.abs(walk.values[top] - walk.trace.read(view, walk.values[top].shape)).max(initial=0)
    return replace(step, error=_rounded(float(error) / (walk.peaks[top] or 1.0)), matched=view.name)


def _rounded(value: float) -> float | None:
    return float(f"{value:.3g}") if math.isfinite(value) else None
