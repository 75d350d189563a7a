"""Every bundled case on every shipped backend that can run here."""

import numpy as np
import pytest

import conformance
from bundled import BVLC_LAYERS, LAYERS, accepted, cases_of, kind_of, run_cases_of
from conformance.backends.registry import golden
from conformance.check.prepare import prepare
from conformance.schema.convert import to_prototxt


def outcome(backend, layer, revision):
    if all(case.revision not in (None, revision) for case in cases_of(layer)):
        return ()
    return run_cases_of(layer, backend, revision)


def assert_all_pass(results):
    wrong = [f"{r.case} {r.check} {r.status}: {r.message}" for r in results if r.status != "pass"]
    assert not wrong, f"{len(wrong)} checks:\n" + "\n".join(wrong[:15])


@pytest.mark.parametrize("name", ["numpy", "torch", "torch-cuda", "onnx"])
@pytest.mark.parametrize("layer", LAYERS)
def test_every_case_passes_with_room_to_spare(backend, layer, name):
    results = [result for revision in ("1.0", "master") for result in outcome(backend(name), layer, revision)]
    assert len(results) >= len(cases_of(layer))
    assert_all_pass(results)
    assert [(r.case, r.check, r.share) for r in results if (r.share or 0) > 0.5] == []


@pytest.mark.caffe
@pytest.mark.parametrize("layer", [layer for layer in BVLC_LAYERS if not kind_of(layer).master_only])
@pytest.mark.slow
def test_live_caffe_gives_the_recorded_answers(backend, layer):
    cases = [case for case in cases_of(layer) if case.revision != "master"]
    for_master = {case.id for case in cases if prepare(case, "1.0").call.revision == "master"}
    results = [result for result in outcome(backend("caffe"), layer, "1.0") if result.case not in for_master]
    assert results
    assert_all_pass(results)


@pytest.mark.parametrize("precision", ["float64", "float16", "bfloat16"])
@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.slow
def test_torch_conforms_in_other_precisions(backend, layer, precision):
    port = type(backend("torch"))(precision=precision)
    results = outcome(port, layer, "master" if kind_of(layer).master_only else "1.0")
    assert any(result.status == "pass" and result.check == "forward" for result in results)
    assert_all_pass(r for r in results if r.status != "unsupported" or precision == "float64")


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.slow
def test_torch_module_keeps_the_dtype_and_the_device(backend, layer):
    backend("torch")
    import torch

    from conformance_torch import Layer

    for prepared in list(accepted(layer))[::4]:
        call, definition = prepared.call, prepared.call.definition
        forks = [definition.fork.name] if definition.fork else []
        module = Layer(to_prototxt(call.layer), definition.shapes, call.blobs, call.top_count, call.revision, forks)
        # test_torch_device.py checks the values on another device, and that no operator mixes the two.
        for device in ["cpu"] if definition.tops_follow_values else ["cpu", "meta"]:
            module = module.train(call.phase == "TRAIN").to(device, torch.float64)
            bottoms = [torch.from_numpy(x).to(device, torch.float64).requires_grad_() for x in call.bottoms]
            tops = module(*bottoms)
            tops = tops if isinstance(tops, tuple) else (tops,)
            assert [tuple(top.shape) for top in tops] == [top.shape for top in golden(call).tops], prepared.case.id
            assert all((top.dtype, top.device.type) == (torch.float64, device) for top in tops), prepared.case.id
            if call.top_diffs and any(top.requires_grad for top in tops):
                sum(top.sum() for top in tops).backward()


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.slow
def test_exported_onnx_graphs_pass_as_a_port(backend, layer):
    """The `onnx` backend feeds a graph its constants. These hold them, and declare their shapes."""
    backend("onnx")
    from conformance_onnx import OnnxPort, export_call

    port = OnnxPort()
    port.layer(kind_of(layer).type_name())(export_call)
    results = outcome(port, layer, "master" if kind_of(layer).master_only else "1.0")
    assert results
    assert_all_pass(results)


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.slow
def test_onnx_graphs_are_standard_and_hold_no_input_values(backend, layer):
    backend("onnx")
    import onnx

    from conformance_onnx import export_call

    for prepared in accepted(layer):
        call = prepared.call
        model = export_call(call)
        onnx.checker.check_model(model, full_check=True)
        assert {node.domain for node in model.graph.node} <= {""}

        def zeros(tensors):
            return tensors and [np.zeros_like(tensor) for tensor in tensors]

        blank = conformance.Call(
            call.layer,
            zeros(call.bottoms),
            zeros(call.blobs),
            call.top_count,
            zeros(call.top_diffs),
            call.phase,
            call.revision,
        )
        blank.adopt(call.definition)
        assert export_call(blank) == model, prepared.case.id
