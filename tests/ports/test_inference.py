"""The graphs that `export` writes, against the cases: on ONNX Runtime, and on the engines whose faults are listed."""

from contextlib import closing
from importlib import resources

import numpy as np
import pytest

import conformance
from bundled import LAYERS, run_cases_of
from conformance.cases.load import select
from conformance.check.judge import Terms, judge
from conformance.check.prepare import prepare
from conformance.results.expected_failures import Excuses, read_expected_failures
from conformance.running.pool import Pool

onnx = pytest.importorskip("onnx")

FOLDER = resources.files("conformance_onnx") / "expected-failures"
# Each engine's file, by the release that it describes. Other releases have other faults.
FILES = {
    "openvino": {"2026.5.": "openvino.yaml"},
    "opencv": {"4.14.": "opencv-4.yaml", "5.1.": "opencv-5.yaml"},
}
# Besides the listed cases, an engine gets only every n-th. OpenVINO takes 25 ms to compile any graph.
STEPS = {"openvino": 10, "opencv": 2}
INFERENCE = Terms(profile="inference")


def listed_cases(entries):
    """The bundled cases that some expected failures name, by their id or by that of their matrix."""
    names = {entry.case for entry in entries}
    return [case for case in select([], [], "").cases if names & {case.id, case.id.partition("[")[0]}]


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.slow
def test_inference_graphs_pass_the_whole_profile_and_fail_nothing_outside_it(backend, layer):
    port, results = backend("onnx-inference"), []
    for revision, profile in (("1.0", "strict"), ("master", "inference")):
        results += run_cases_of(layer, port, revision, profile)
    in_profile = [result for result in results if result.profile == "inference"]
    assert in_profile
    assert [(r.case, r.message, r.share) for r in in_profile if r.status != "pass" or r.share > 0.5] == []
    assert [(r.case, r.message) for r in results if r.status not in ("pass", "unsupported")] == []


@pytest.mark.parametrize("case", ["relu/nan[slope=null]", "batch_norm/eps-cancels-the-variance"])
def test_non_finite_values_are_not_promised(backend, case):
    forward = conformance.run(backend("onnx-inference"), filter=case).results[0]
    assert forward.status == "unsupported" and "NaN or infinity" in forward.message


def test_the_weights_are_folded_into_the_graph(backend):
    backend("onnx-inference")
    from conformance.schema.convert import to_layer
    from conformance_onnx.inference import inference_graph

    blobs = [np.ones(shape, np.float32) for shape in (3, 3, 1)]
    graph = inference_graph(conformance.Call(to_layer({"type": "BatchNorm"}), [np.ones((2, 3), "f")], blobs)).graph
    assert [node.op_type for node in graph.node] == ["BatchNormalization"]
    assert [entry.name for entry in graph.input] == ["bottom_0"]


@pytest.mark.parametrize("runtime", FILES)
@pytest.mark.slow
def test_an_engine_fails_only_as_its_file_says(backend, runtime):
    version = backend(f"onnx-inference@{runtime}").versions[runtime]
    files = [name for release, name in FILES[runtime].items() if version.startswith(release)]
    if not files:
        pytest.skip(f"no expected failures describe {runtime} {version}")
    entries = read_expected_failures([FOLDER / files[0]])
    excuses, every_case = Excuses(entries), select([], [], "").cases
    cases = {case.id: case for case in [*every_case[:: STEPS[runtime]], *listed_cases(entries)]}.values()
    # Not `conformance.run`, whose diagnosis would run every case of each layer that fails.
    with closing(Pool(f"onnx-inference@{runtime}", 1, 60)) as pool:
        results = [excuses.apply(result) for outcome in pool.judge(cases, INFERENCE) for result in outcome.results]
    assert [(r.case, r.message) for r in results if r.status not in ("pass", "unsupported", "xfail")] == []
    must_fail = {case.id for case in listed_cases([entry for entry in entries if entry.check])}
    assert [r.case for r in results if r.case in must_fail and r.status != "xfail"] == []
    assert sum(result.status == "unsupported" for result in results) < 0.05 * len(results)


def test_the_reference_evaluator_agrees_with_caffe_on_every_listed_case(backend):
    """So the fault is the engine's, and not that of the graph or of the tolerance."""
    from onnx.reference import ReferenceEvaluator

    from conformance_onnx import Runtime

    class Reference(Runtime):
        def run(self, model, feeds):
            onnx.checker.check_model(model, full_check=True)
            return ReferenceEvaluator(model).run(None, feeds)

    port = type(backend("onnx-inference"))()
    port.runtime = Reference()
    cases = listed_cases(read_expected_failures(list(FOLDER.iterdir())))
    results = [result for case in cases for result in judge(prepare(case, "1.0"), port, "reference", INFERENCE).results]
    assert results and [(r.case, r.message) for r in results if r.status != "pass"] == []
