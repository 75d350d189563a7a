"""Recorded cases that fuzzing found, in which Caffe's own rounding decides the answer.

They are not among the bundled ones, since a faithful port may round otherwise.
"""

from pathlib import Path

import numpy as np
import pytest

import conformance
from conformance.cases.load import select
from conformance.check.expect import find_recording
from conformance.check.prepare import prepare
from conformance.fuzz.search import hinges_on_rounding, is_within_caffes_drift

CASES = Path(__file__).with_name("rounding") / "drift.yaml"


@pytest.fixture(scope="module")
def prepared():
    return prepare(select([CASES]).cases[0], "1.0")


def test_the_recording_leaves_the_loss_to_the_golden(prepared):
    assert find_recording(prepared).tensors["tops", 0].kind == "drifted"
    assert conformance.run("numpy", CASES).exit_status == 0


@pytest.mark.caffe
def test_the_live_caffe_fails_by_its_drift_alone(prepared, backend):
    forward, backward = conformance.run(backend("caffe"), CASES).results
    assert (forward.status, backward.status) == ("fail", "pass") and is_within_caffes_drift(prepared, forward)


@pytest.mark.parametrize(("factor", "may_be_drift"), [(1, True), (1.01, False)])
def test_a_port_that_sums_as_caffe_does_fails_and_a_wrong_one_is_not_taken_for_it(prepared, factor, may_be_drift):
    port = conformance.ArrayPort("one at a time")

    @port.layer("SigmoidCrossEntropyLoss")
    def loss(call, logits, targets):
        return np.cumsum(np.logaddexp(0, logits) - logits * targets)[-1] / len(logits) * factor

    forward = conformance.run(port, CASES).results[0]
    assert forward.status == "fail" and is_within_caffes_drift(prepared, forward) == may_be_drift


def test_the_golden_has_caffes_answer_where_an_lrn_scale_cancels_and_holds_no_port_to_it():
    path = CASES.with_name("lrn.yaml")
    forward = conformance.run("numpy", path).results[0]
    assert forward.status == "pass" and "recording" in forward.origin
    assert hinges_on_rounding(prepare(select([path]).cases[0], "1.0"))
