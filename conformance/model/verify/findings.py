"""Puts the faults of a port into results, steps and the sentences that a porter reads first."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from conformance.cases.case import bare
from conformance.check.compare import compare
from conformance.check.expect import GOLDEN
from conformance.errors import plural
from conformance.model.convention import Convention
from conformance.model.locate import describe
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.diagnose import LayerFault
from conformance.model.locate.explain import Culprit
from conformance.model.locate.faults import MOST_FAULTS, FaultFinder
from conformance.model.net import Node, Top
from conformance.results import CaseInfo, Result, Step
from conformance.schema.convert import to_prototxt

_MOST_NAMED = 6


@dataclass
class Findings:
    """What is reported of a port at the end."""

    steps: list[Step]
    notes: list[str]
    failures: list[Result] = field(default_factory=list)
    cases: dict[str, CaseInfo] = field(default_factory=dict)

    def add(self, fault: LayerFault, port: str, note: str) -> None:
        name, rules = fault.step.layer, (fault.rule,) if fault.rule else ()
        result = Result(
            name,
            port,
            "forward",
            "fail",
            fault.step.type,
            rules=rules,
            rule=fault.rule,
            origin=GOLDEN,
            message=f"{fault.where}, " + "\n".join(fault.lines),
            mismatches=(fault.mismatch,) if fault.mismatch else (),
            cause=fault.cause,
            note=note,
        )
        self.notes.append(note)
        self.failures.append(result)
        if fault.node:
            self.cases[name] = CaseInfo(
                to_prototxt(bare(fault.node.definition.layer)), phase=fault.node.definition.phase
            )


def guilty_note(
    name: str, layer_type: str, cause: str | None, is_first: bool, place: str | None, repeats: Sequence[Node]
) -> str:
    """`place` is where the port computes the layer, and `repeats` are the later layers with the same fault."""
    lines = [f"{'First guilty layer' if is_first else 'Also wrong'}: {name} ({layer_type})"]
    if cause:
        lines.append(f"  Cause: {cause}.")
    if place:
        lines.append(f"  In the port: {place}.")
    if repeats:
        names = ", ".join(node.name for node in repeats[:_MOST_NAMED])
        more = ", ..." if len(repeats) > _MOST_NAMED else ""
        alike = "The same in" if cause else "Of this type, also wrong in"
        lines.append(f"  {alike} {plural(len(repeats), 'more layer')}: {names}{more}.")
    return "\n".join(lines)


def first_sight(alignment: Alignment, culprit: Culprit) -> Findings:
    """The steps and the notes of the first input on which a port is wrong, before its faults are known."""
    wrong = {top for top in culprit.wrong if alignment.net.maker(top) not in culprit.group}
    notes = list(describe.output_notes(alignment))
    if not alignment.wrong_outputs:
        notes.append("The outputs agree on this input, which hides the difference.")
    return Findings([describe.step(alignment, node, wrong) for node in alignment.net.nodes], notes)


def with_faults(seen: Findings, finder: FaultFinder, port: str, transforms: Mapping[str, Convention]) -> Findings:
    """`transforms` holds what Caffe's data layers do to the inputs."""
    faults, steps = finder.faults, dict(zip(finder.net.nodes, seen.steps))
    for node in finder.net.nodes[: finder.net.positions[faults[0].node] if faults[0].node else 0]:
        if steps[node].status == "downstream":  # It was among the suspects.
            steps[node] = Step(node.name, node.type, steps[node].blob, "unmatched")
    for fault in faults:
        if fault.node:
            steps[fault.node] = fault.step
        for node in fault.repeats:
            steps[node] = Step(node.name, node.type, node.tops[0].name, "fail", case=fault.step.layer)
    findings = Findings([fault.step for fault in faults if not fault.node] + list(steps.values()), list(seen.notes))
    for fault in faults:
        findings.add(fault, port, fault_note(fault, fault is faults[0], transforms))
    if finder.is_complete:
        findings.notes.append("The later layers were checked on the port's own values, and nothing else differs.")
    elif faults[0].is_located:
        is_full = len(faults) == MOST_FAULTS
        reason = f"only {MOST_FAULTS} faults are listed" if is_full else "the port could not be followed to its end"
        findings.notes.append(f"There may be more: {reason}.")
    return findings


def ends_before_any_fault(first: LayerFault, alignment: Alignment) -> bool:
    """For a port that has raised: whether nothing shows that it had even begun its first missing layer."""
    if first.cause or first.node is None:
        return False
    trace, version = alignment.trace, first.step.matched
    bottoms = [alignment.matches[bottom].view.name for bottom in first.node.bottoms if bottom in alignment.matches]
    if version is None:
        return not first.place and set(bottoms).isdisjoint(trace.stopped_on)
    return version in trace.tensors and not all(trace.follows(version, bottom) for bottom in bottoms)


def of_early_end(seen: Findings, first_missing: LayerFault) -> Findings:
    """The findings of such a port. That layer is not guilty, since what stopped the port may lie in another branch."""
    steps = [
        step if step.status == "pass" else Step(step.layer, step.type, step.blob, "unmatched") for step in seen.steps
    ]
    layer = first_missing.step
    return Findings(steps, [f"The first layer that the port did not compute is {layer.layer} ({layer.type})."])


def of_random_port(seen: Findings, port: str, place: str | None) -> Findings:
    """The findings of a port that answers one input in two ways. Any cause that was fitted to one of them is chance."""
    steps = [
        step if step.status in ("pass", "unmatched") else replace(step, status="downstream", case=None)
        for step in seen.steps
    ]
    note = "\n  ".join(
        [
            "The port gives other values each time that it gets the same input, and the net does not.",
            *([f"In the port: {place}."] if place else []),
            "Is a dropout active, as F.dropout is unless it gets training=self.training?",
        ]
    )
    result = Result(port, port, "forward", "fail", "model", message="two calls on one input differ", note=note)
    return Findings(steps, [note], [result])


def fault_note(fault: LayerFault, is_first: bool, transforms: Mapping[str, Convention]) -> str:
    step = fault.step
    if not fault.is_located:
        return f"The output {step.blob!r} differs. The port shows too few of its tensors to say from which layer."
    lines = [guilty_note(step.layer, step.type, fault.cause, is_first, fault.place, fault.repeats)]
    if fault.convention:
        lines += _convention_advice(fault.convention, transforms.get(step.layer))
    return "\n".join(lines)


def _convention_advice(convention: Convention, transform: Convention | None) -> list[str]:
    lines = []
    if transform:
        lines.append(f"  Caffe's transform_param gives the input {transform.words()}.")
        if len(transform.mean) > 1 and _are_close(convention.mean[::-1], transform.mean):
            lines.append("  The port has the means in reverse order; Caffe's are in the order of its channels, BGR.")
        if transform.fixes_plane:  # No convention can declare a crop or a mean image.
            return lines
    words = convention.spelled()
    if not words:
        return [*lines, "  Leave --convention out."]
    options = " ".join(f"--convention {shlex.quote(word)}" for word in words)
    return [*lines, f"  If that is meant, declare it: {options}, or conventions={words} in Python."]


def _are_close(one: Sequence[float], other: Sequence[float]) -> bool:
    return len(one) == len(other) and all(abs(a - b) <= 1e-3 * abs(b) for a, b in zip(one, other))


def of_stray_output(alignment: Alignment, top: Top, name: str, port: str, where: str) -> Findings:
    """The failure of a port that has all the net's values, and beside them an output that is none of them."""
    node, value = alignment.net.maker(top), alignment.values[top]
    actual = alignment.trace.tensors[name].astype("float32").reshape(value.shape)
    _, differs = compare(f"the port's output {name!r}", value, actual, alignment.tolerance(top))
    lines = [f"the port's output {name!r} could be Caffe's {top.name!r}, but has other values"]
    if differs:
        lines.append(str(differs))
    if top in alignment.returned:
        right = alignment.returned[top]
        lines.append(f"its output {right!r} has the right ones; if that is meant, name it {top.name!r}")
    guilty = Step(node.name, node.type, top.name, "fail", matched=name, case=node.name)
    steps = [guilty if each is node else describe.step(alignment, each) for each in alignment.net.nodes]
    findings = Findings(steps, list(describe.output_notes(alignment)))
    findings.add(LayerFault(guilty, node, lines, differs, where=where), port, f"The port's output {name!r} is wrong.")
    return findings
