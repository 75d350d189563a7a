"""Checks a port of a whole model on several inputs and at several sizes, and makes a `Run` of that."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from conformance.check.expect import GOLDEN
from conformance.errors import CannotRun, plural
from conformance.model.locate import describe
from conformance.model.verify.detectors import silent_detectors, unseeded_detectors
from conformance.model.verify.examiner import Examiner
from conformance.model.verify.feeds import resized
from conformance.model.verify.findings import (
    Findings,
)
from conformance.model.verify.port import ModelPort
from conformance.results import Network, Result, Run, Step
from conformance.results.broken_rules import rule_texts
from conformance.running.builder import environment
from conformance.running.runner import Progress


@dataclass
class _Coverage:
    """What has been compared of a port, and what has not."""

    inputs: int  # At the declared size.
    sizes: list[str]
    notes: list[str]
    unchecked: list[str] = field(default_factory=list)


def verify_port(port: ModelPort, progress: Progress | None = None) -> Run:
    """Compare the port with the net on every input, and then with the same net at other sizes on one each."""
    began, net, inputs = time.monotonic(), port.net, port.inputs
    examiner = Examiner(port, progress)
    count, skipped = examiner.examine(net, inputs, is_declared=True)
    if inputs.given and examiner.cannot_reach_a_detector():  # One image seldom shows all of how boxes are selected.
        count += examiner.examine_seeded()
    coverage = _Coverage(count, [inputs.size_in_words(net)], [*net.notes, *skipped, *port.notes])
    if not (examiner.failure or examiner.raised):
        examiner = _examine_other_sizes(examiner, coverage)
    return replace(_as_run(examiner, coverage), seconds=round(time.monotonic() - began, 2))


def _examine_other_sizes(examiner: Examiner, coverage: _Coverage) -> Examiner:
    """Go on until the port fails at a size. Returns the examiner that has the verdict."""
    port, inputs = examiner.port, examiner.port.inputs
    for other in port.other_nets:
        size = inputs.size_in_words(other)
        try:
            # A port of few bits is right only on values of the magnitude that it was made for.
            other_inputs = replace(inputs, given={}) if examiner.precision == "float32" else resized(inputs, other)
            found, _ = examiner.examine(other, other_inputs, is_declared=False)
        except CannotRun as reason:
            coverage.unchecked.append(f"{size}, at which the port cannot run")
            if len(coverage.unchecked) == 1:
                coverage.notes.append(f"The port is of a fixed size. At {size}: {reason}")
            continue
        if not found:
            coverage.unchecked.append(f"{size}, at which Caffe has no answer to seeded inputs")
            continue
        if examiner.failure and inputs.given and not other_inputs.given:  # Is it the size, or the seeded values?
            at_declared_size = Examiner(port, examiner.progress)
            at_declared_size.examine_seeded()
            if at_declared_size.failure:
                return at_declared_size
        coverage.sizes.append(size)
        if examiner.failure:
            coverage.notes.append(only_at_other_size(coverage.sizes[0], size))
            break
    return examiner


def _as_run(examiner: Examiner, coverage: _Coverage) -> Run:
    port, net, inputs = examiner.port, examiner.port.net, examiner.port.inputs
    notes, unchecked = list(coverage.notes), list(coverage.unchecked)
    name, gaps = port.info.name, list[str]()
    if examiner.failure:
        findings = examiner.failure
        if all(result.layer != "Input" for result in findings.failures):
            notes += inputs.notes
    else:
        steps = [max(each, key=describe.share) for each in zip(*examiner.steps)]
        findings = Findings(steps, [*inputs.notes, _tally(steps, coverage.inputs), *examiner.notes])
        gaps = [*silent_detectors(examiner.silent.values()), *examiner.drowned]
        if not examiner.has_seeded_scores:
            unchecked += unseeded_detectors(net)
    if examiner.precision != "float32":
        notes.append(f"The port computes in {examiner.precision}, so each layer is held to what that can give.")
    results = {
        step.layer: Result(step.layer, name, "forward", "pass", step.type, origin=GOLDEN, share=_rounded_share(step))
        for step in findings.steps
        if step.status == "pass"
    }
    results |= {failure.case: failure for failure in findings.failures}
    raised = []
    if examiner.raised:
        note = "The port does not run to its end.\n  Seen: " + examiner.raised.partition("\n")[0]
        findings.notes.append(note)
        own_fault = None if findings.failures else note  # After a guilty layer it is no further fault.
        raised.append(Result(name, name, "forward", "error", "model", message=examiner.raised, note=own_fault))
    return Run(
        (*results.values(), *raised),
        (replace(port.info, precision=examiner.precision, gaps=tuple(gaps)),),
        net.revision,
        environment(),
        cases=findings.cases,
        rules=rule_texts(findings.failures),
        notes=(*notes, *findings.notes),
        networks=(Network(net.name, name, tuple(findings.steps), tuple(coverage.sizes), tuple(unchecked)),),
    )


def only_at_other_size(declared: str, other: str) -> str:
    advice = "If it is only ever run at the first, say so with --fixed-size, or fixed_size=True in Python."
    return f"The port is right at {declared} and wrong at {other}. {advice}"


def _rounded_share(step: Step) -> float:
    return float(f"{describe.share(step):.2g}")


def _tally(steps: Sequence[Step], inputs: int) -> str:
    fused = sum(step.status == "unmatched" for step in steps)
    found = f"the port has a tensor for {len(steps) - fused} of {len(steps)} layers"
    others = "; the others were checked through later layers" if fused else ""
    return f"Compared on {plural(inputs, 'input')}: {found}{others}."
