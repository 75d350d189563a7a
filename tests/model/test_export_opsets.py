"""`export --opset`: every layer's graph at other opsets, against its cases."""

import pytest

from bundled import LAYERS, cases_of
from conformance import InputError, Unsupported
from conformance.check.judge import Terms, judge
from conformance.check.prepare import prepare
from conformance.model import load_model
from conformance.model.verify.export import export_graph
from model.nets import CLASSIC, data, layer, write

onnx = pytest.importorskip("onnx")

MOST_CASES = 8  # Of each layer, for each form of graph.


def port_for(opset, dynamic):
    from conformance_onnx.inference import OnnxInference, inference_graph

    class Port(OnnxInference):
        def graph(self, call):
            try:
                model = inference_graph(call, opset, dynamic)
            except InputError as error:
                raise Unsupported(str(error)) from None
            assert model.opset_import[0].version == opset
            if model.graph.output:
                onnx.checker.check_model(model, full_check=True)
            return model

    return Port()


@pytest.mark.parametrize("name", LAYERS)
@pytest.mark.slow
def test_every_layer_passes_its_cases_at_other_opsets(name):
    from conformance_onnx.opsets import HIGHEST

    cases = [prepare(case, case.revision or "master") for case in cases_of(name)]
    cases = [case for case in cases if not case.rejection and case.checks_under("inference")]
    step, results = -(-len(cases) // MOST_CASES) or 1, []
    forms = [(11, False), (11, True), (12, False), (13, False), (17, True), (HIGHEST, False)]
    for index, form in enumerate(forms):
        for case in cases[index % step :: step]:
            results += judge(case, port_for(*form), str(form), Terms(profile="inference")).results
    allowed = ("needs --opset 16", "upsample_h and upsample_w fix")
    others = [r for r in results if r.status != "pass" and not any(words in r.message for words in allowed)]
    assert [(r.backend, r.case, r.message) for r in others] == []
    assert not cases or any(result.status == "pass" for result in results)


@pytest.mark.parametrize(("opset", "ir_version"), [(11, 6), (13, 7), (None, 8), (21, 10)])
def test_a_net_is_verified_and_written_with_a_fitting_ir_version(tmp_path, opset, ir_version):
    assert export_graph(load_model(write(tmp_path, CLASSIC)), tmp_path / "net.onnx", opset=opset).exit_status == 0
    graph = onnx.load(tmp_path / "net.onnx")
    onnx.checker.check_model(graph, full_check=True)
    assert (graph.opset_import[0].version, graph.ir_version) == (opset or 18, ir_version)


@pytest.mark.parametrize("opset", [-1, 0, 10, 99])
def test_an_opset_out_of_range_is_refused(tmp_path, opset):
    with pytest.raises(InputError, match=f"--opset must be from 11 to .., not {opset}"):
        export_graph(load_model(write(tmp_path, CLASSIC)), tmp_path / "net.onnx", opset=opset)


def test_a_layer_that_an_opset_cannot_express_is_named_with_the_least_that_can(tmp_path):
    wide = layer("a/wide", "Deconvolution", "data", extra="convolution_param { num_output: 2 kernel_size: 2 }")
    model = load_model(write(tmp_path, data(1, 2, 2, 2, 2, 2) + wide))
    with pytest.raises(InputError, match="layer 'a/wide' needs --opset 16 or later"):
        export_graph(model, tmp_path / "net.onnx", opset=15)
    assert export_graph(model, tmp_path / "net.onnx", opset=16).exit_status == 0
