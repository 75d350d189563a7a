"""OpenCV's Caffe importer as a backend, and what the suite finds in it."""

import json
import subprocess
import sys
from importlib import resources

import numpy as np
import pytest

from conformance import Call, Unavailable, Unsupported
from conformance.backends.registry import load_backend
from conformance.schema.convert import to_layer

MEASURED = "4.14."  # Other releases have other faults.


def call_of(layer, *bottoms, **fields):
    return Call(to_layer(layer), [np.array(bottom, np.float32) for bottom in bottoms], **fields)


@pytest.fixture(scope="module")
def opencv(backend):
    return backend("opencv")


@pytest.fixture(scope="module")
def whole_run(opencv, tmp_path_factory):
    """The exit status and the results of all bundled cases, through the command since OpenCV may crash."""
    if not opencv.versions["opencv"].startswith(MEASURED):
        pytest.skip(f"the expected failures are those of OpenCV {MEASURED}x")
    out = tmp_path_factory.mktemp("opencv")
    failures = resources.files("conformance_opencv") / "expected-failures.yaml"
    arguments = ["run", "-b", "opencv", "--expected-failures", str(failures), "--out", str(out)]
    done = subprocess.run([sys.executable, "-m", "conformance", *arguments], capture_output=True, text=True)
    return done, json.loads((out / "results.json").read_text())


@pytest.mark.slow
def test_the_expected_failures_are_complete_and_none_is_stale(whole_run):
    done, run = whole_run
    assert done.returncode == 0, done.stdout + done.stderr
    assert run["notes"] == []


@pytest.mark.parametrize(
    "rule",
    [
        "inner_product.transpose",
        "lrn.k",
        "log.forward",  # It reads none of log_param.
        "mvn.eps-outside-root",
        "deconvolution.dilation",
        "concat.concat-dim",
    ],
)
def test_the_diagnosis_names_each_silent_difference(whole_run, rule):
    assert rule in {result.get("rule") for result in whole_run[1]["results"] if result.get("observed") == "fail"}


def test_no_backward_check_is_passed_or_failed(whole_run):
    results = [result for result in whole_run[1]["results"] if result.get("observed") != "crash"]
    assert {result["status"] for result in results if result["check"] == "backward"} == {"unsupported"}


@pytest.mark.parametrize("shape", [(), (3,), (1, 3), (3, 1), (2, 1, 3)])
def test_a_top_has_caffes_number_of_axes(opencv, shape):
    (top,) = opencv.run(call_of({"type": "AbsVal"}, np.full(shape, -2))).tops
    assert top.shape == shape
    assert (top == 2).all()


def test_weights_and_every_top_are_passed(opencv):
    prelu = {"type": "PReLU", "prelu_param": {"channel_shared": True}}
    assert opencv.run(call_of(prelu, [[-2, 3]], blobs=[np.array(0.5, np.float32)])).tops[0].tolist() == [[-1, 3]]
    tops = opencv.run(call_of({"type": "Slice"}, [[1, 2, 3]], top_count=3)).tops
    assert [top.tolist() for top in tops] == [[[1]], [[2]], [[3]]]


def test_rejecting_is_left_to_opencv(opencv):
    both = {"type": "Concat", "concat_param": {"axis": 1, "concat_dim": 1}}
    assert opencv.run(call_of(both, [[1]], [[2]])).tops[0].tolist() == [[1, 2]]
    with pytest.raises(ValueError, match="Inconsistent shape"):
        opencv.run(call_of({"type": "Concat"}, [[1]], [[2], [3]]))


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (call_of({"type": "Accuracy"}, [[1]]), "does not have Caffe's Accuracy"),
        (call_of({"type": "Tile", "tile_param": {"tiles": 0}}, [[1]]), "does not have Caffe's Tile"),
        (call_of({"type": "ReLU"}, [[1]], phase="TRAIN"), "only in the phase TEST"),
        (call_of({"type": "Softmax", "softmax_param": {"axis": -1}}, [1, 2]), "at least two axes"),
        (call_of({"type": "Softmax"}, [1, 2]), "at least two axes"),
    ],
)
def test_what_opencv_cannot_be_asked_is_unsupported(opencv, call, reason):
    with pytest.raises(Unsupported, match=reason):
        opencv.run(call)


def test_without_the_importer_the_backend_says_why(opencv, monkeypatch):
    monkeypatch.delattr("cv2.dnn.readNetFromCaffe")
    with pytest.raises(Unavailable, match="no Caffe importer; it was removed in OpenCV 5"):
        load_backend("opencv")
