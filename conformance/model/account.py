"""Puts a walk and its finding into words, and into steps for the report."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from conformance.compare import compare
from conformance.model.explain import Finding
from conformance.model.net import Node, Top
from conformance.model.outputs import output_names
from conformance.model.trace import View
from conformance.model.walk import Walk
from conformance.results import Mismatch, Step
from conformance.rules import find_rule, is_basic


def share(step: Step) -> float:
    """Of its tolerance; -1 for a layer that was not compared."""
    return step.error / step.allowed if step.error is not None and step.allowed else -(step.status != "pass")


def step(walk: Walk, node: Node, finding: Finding | None) -> Step:
    """The layer's worst top."""
    steps = [_top_step(walk, node, top, finding) for top in node.tops]
    return max(steps, key=lambda each: (each.status == "downstream", share(each)))


def _top_step(walk: Walk, node: Node, top: Top, finding: Finding | None) -> Step:
    blank = Step(node.name, node.type, top.name, "unmatched")
    if finding and node is finding.guilty:
        tolerance, peak = walk.tolerance(finding.top), walk.peaks[finding.top] or 1.0
        allowed = _rounded(tolerance.rtol + float(np.max(tolerance.atol)) / peak) if finding.view else None
        return _differing(
            walk, replace(blank, status="fail", allowed=allowed, case=node.name), finding.top, finding.view
        )
    if finding and node in finding.group:
        return blank
    if finding and top in finding.wrong:
        view = next((view for view in walk.unexplained(top) if view.distance < 1), None)
        return _differing(walk, replace(blank, status="downstream"), top, view)
    if match := walk.matches.get(top):
        error, allowed = (_rounded(size / (walk.peaks[top] or 1.0)) for size in (match.error, match.allowed))
        return Step(node.name, node.type, top.name, "pass", error, allowed, match.view.name, node.name)
    return blank


def _differing(walk: Walk, blank: Step, top: Top, view: View | None) -> Step:
    if view is None:
        return blank
    error = np.abs(walk.values[top] - walk.trace.read(view, walk.values[top].shape)).max(initial=0)
    return replace(blank, error=_rounded(float(error) / (walk.peaks[top] or 1.0)), matched=view.name)


def _rounded(value: float) -> float | None:
    return float(f"{value:.3g}") if math.isfinite(value) else None


def output_notes(walk: Walk) -> Iterator[str]:
    for top, name in walk.returned.items():
        shape = walk.trace.tensors[name].shape
        if name != top.name or shape != walk.values[top].shape:
            yield f"Caffe's output {top.name!r} {list(top.shape)} is the port's {name!r} {list(shape)}."
    if extra := [name for name in walk.trace.outputs if name not in walk.returned.values()]:
        yield f"The port has more outputs than Caffe, which were not required to match: {', '.join(extra)}."


def mismatch(walk: Walk, finding: Finding) -> Mismatch | None:
    if finding.view is None:
        return None
    value = walk.values[finding.top]
    return compare("its top", value, walk.trace.read(finding.view, value.shape), walk.tolerance(finding.top))[1]


def reasons(walk: Walk, finding: Finding, differs: Mismatch | None) -> Iterator[str]:
    """What is wrong with the guilty layer. It names neither other layers nor tensors, which are named after them."""
    guilty = finding.guilty
    if differs:
        yield str(differs)
    elif finding.fits:
        yield "the values agree, but only because one of its blobs has too little effect to show"
    else:
        yield _absence(walk, finding.top)
    if len(finding.group) > 1:
        yield f"the port computes {' + '.join(node.type for node in finding.group)} as one; this is their result"
    for fit in finding.fits:
        owner = "its blob" if fit.node is guilty else f"equally, in the fused layer {fit.node.name}, blob"
        yield f"{owner} {fit.blob} times {fit.factor:.4g} gives the port's values"
    layer = guilty.definition
    in_play = (find_rule(layer.rule_id(name)) for name in layer.rules_in_play(guilty.call(walk.values)))
    rules = dict.fromkeys(rule.id for rule in in_play if rule and rule.check != "backward" and not is_basic(rule.id))
    if rules and finding.wrong and not finding.fits:
        yield f"rules in play (see `conformance list rules`): {', '.join(rules)}"


def _absence(walk: Walk, top: Top) -> str:
    """Why the port has no version of a top to compare."""
    trace, shape = walk.trace, list(walk.values[top].shape)
    if top in walk.net.outputs and (top in walk.matches or not walk.near(top)):
        shapes = " and ".join(str(list(trace.tensors[name].shape)) for name in output_names(walk.net, top, trace))
        found = f"what the port returns, of shape {shapes}, is something else" if shapes else "the port lacks it"
        return f"its top of shape {shape} is an output, and {found}"
    if walk.near(top):
        return f"no tensor of the port has the values of its top, of shape {shape}: the layer is wrong or dropped"
    sources = [walk.matches[bottom].view.name for bottom in walk.net.maker(top).bottoms if bottom in walk.matches]
    for name, tensor in trace.tensors.items():
        if name not in walk.explained and tensor.ndim > 1 and any(trace.follows(name, each) for each in sources):
            return f"its top has the shape {shape}, and from its bottom the port makes {list(tensor.shape)}"
    return f"its top has the shape {shape}, and the port has no such tensor"
