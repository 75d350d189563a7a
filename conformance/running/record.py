"""Asks the real Caffe about the cases of a file, and stores its answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from conformance.backends.backend import Backend
from conformance.cases.load import read_cases
from conformance.cases.recording import Answer, Recorded, read_recording, recording_path, sample, write_recording
from conformance.check.call import Fault, call_backend
from conformance.check.compare import tolerance_shares
from conformance.check.expect import Expectation, Key, from_golden, tensor_at
from conformance.check.judge import Terms, judge
from conformance.check.prepare import PreparedCase, prepare
from conformance.errors import Unavailable
from conformance.layers.fork import Fork
from conformance.layers.tolerance import Tolerance
from conformance.schema.blobs import Array

WHOLE = 1024  # A tensor with more values is stored as a sample, if the golden has the rest right.


@dataclass
class RecordingOutcome:
    """What came of recording a file. Each disagreement is a fault in a case or in this package."""

    count: int = 0
    notes: list[str] = field(default_factory=list)
    disagreements: list[str] = field(default_factory=list)


def record(path: Path, caffe: Backend, revision: str, forks: Sequence[Fork] = ()) -> RecordingOutcome:
    """Replace the file's recorded answers for one revision. A case that gets no new answer keeps its old one."""
    build = f"{caffe.versions.get('caffe', '?')} ({caffe.versions.get('build', '?')})"
    target, outcome = recording_path(path), RecordingOutcome()
    before = read_recording(target)
    answers = {key: answer for key, answer in before.items() if key[0] != revision}
    for case in read_cases(path, forks=forks):
        if case.revision not in (None, revision):
            continue
        prepared, key = prepare(case, revision), (revision, case.id)
        if prepared.call.revision != revision:
            outcome.notes.append(f"{case.id}: only Caffe {prepared.call.revision} accepts it, so the golden answers")
        elif answer := _ask(prepared, caffe, build, outcome):
            answers[key] = answer
            outcome.count += 1
        if key in before:
            answers.setdefault(key, before[key])
    if outcome.count:
        write_recording(target, answers)
    return outcome


def _ask(prepared: PreparedCase, caffe: Backend, build: str, outcome: RecordingOutcome) -> Answer | None:
    def disagree(text: str) -> None:
        outcome.disagreements.append(str(prepared.case.error(text)))

    if prepared.rejection and prepared.may_refuse:  # It is never checked.
        return None
    outputs = call_backend(caffe, prepared.call)
    if isinstance(outputs, Fault):
        message = re.sub(r"^\w+Error: |\S+:\d+\] ", "", outputs.message)
        if outputs.status == "unsupported":
            raise Unavailable(message)
        if outputs.refused and prepared.rejection:
            return Answer(prepared.digest(), build, message)
        cause = f"Caffe rejects it, unlike the definition: {message}" if outputs.refused else message
        disagree(f"not recorded: {cause}")
        return None
    if prepared.rejection:
        disagree(f"not recorded: Caffe accepts it, but it is held to be rejected: {prepared.rejection}")
        return None

    if prepared.call.definition.is_random:  # No value is kept, only that Caffe's draw had the properties.
        faults = [result.message for result in judge(prepared, caffe, "caffe", Terms()).results if result.failure]
        if faults:
            disagree(f"not recorded: Caffe's draw lacks the golden's properties: {faults[0]}")
        return None if faults else Answer(prepared.digest(), build, None, {})

    # Tolerances are worked out from the golden's answer, whose shapes are the definition's.
    golden, layer, tensors = from_golden(prepared.call), prepared.call.definition, {}
    for key in prepared.computed("forward") + prepared.computed("backward"):
        if key[0] == "blobs" and not layer.is_layer:  # A solver's blobs come back as its tops.
            continue
        values, name = tensor_at(outputs, key), f"{key[0]}[{key[1]}]"
        share = golden.distance(key, values)
        if share > 0.25 and _has_drifted(golden, key, values):
            outcome.notes.append(f"{prepared.case.id}: Caffe's float32 sum drifts in {name}, so the golden answers")
            tensors[key] = Recorded("drifted", values.shape, np.zeros(0, np.float32))
            continue
        if share > 1:
            disagree(f"the golden differs from Caffe in {name}")
        stated = dict(enumerate(prepared.case.expect.get(key[0], ()))).get(key[1])
        if stated and not prepared.case.tolerance and share <= 1 < golden.distance(key, stated.make("")):
            disagree(f"its expect differs from Caffe in {name}")
        if values.size > WHOLE and share <= 0.5:
            tensors[key] = Recorded("sample", values.shape, sample(values))
        elif key[0] != "blobs" or layer.updates_blobs or share:
            tensors[key] = Recorded("whole", values.shape, values)
    return Answer(prepared.digest(), build, None, tensors)


def _has_drifted(golden: Expectation, key: Key, values: Array) -> bool:
    own, drift = golden.tensor(key), golden.rounding(key).caffe_drift
    if not drift or own.shape != values.shape:
        return False
    return bool(tolerance_shares(own, values, Tolerance(drift, golden.tolerance(key).atol)).max() <= 1)
