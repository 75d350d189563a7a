"""Solvers and fillers as cases: their files, their backends, and what is said of a port that gets a solver wrong."""

import re
import sys
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest

import conformance
from bundled import BVLC_LAYERS, accepted, cases_of, kind_of, prepared_cases_of, run_cases_of
from conformance import ArrayPort, Backend, InputError, Outputs
from conformance.backends.registry import golden, golden_module
from conformance.cases.load import read_cases
from conformance.cases.rules import rules_of
from conformance.cases.write import write_cases
from conformance.check.expect import find_recording
from conformance.check.prepare import prepare
from conformance.layers.bvlc.solver import solver_call
from conformance.layers.lookup import EXTRAS, define
from conformance.layers.solver_settings import SolverSettings, read_settings
from conformance.model import load_model
from conformance.results.verdict import backend_verdict
from conformance.schema import SolverParameter
from conformance_numpy import mistakes

SOLVER = "solver: {base_lr: 1, lr_policy: fixed}"


def not_passed(results):
    return [(result.case, result.status, result.message) for result in results if result.status != "pass"]


@pytest.mark.parametrize("revision", ["1.0", "master"])
@pytest.mark.parametrize("name", ["numpy", "torch", "torch-cuda", "onnx"])
@pytest.mark.parametrize("extra", EXTRAS)
def test_every_case_passes_with_room_to_spare(backend, extra, name, revision):
    results = run_cases_of(extra, backend(name), revision)
    assert len(results) == len(cases_of(extra)) and not_passed(results) == []
    assert max(result.share or 0 for result in results) <= 0.5
    assert {result.profile for result in results} == {"training", "strict"}


@pytest.mark.caffe
@pytest.mark.parametrize("extra", EXTRAS)
def test_live_caffe_passes_every_case(backend, extra):
    assert not_passed(run_cases_of(extra, backend("caffe"), "1.0")) == []


@pytest.mark.parametrize("precision", ["float64", "float16", "bfloat16"])
@pytest.mark.parametrize("extra", EXTRAS)
def test_torch_conforms_in_other_precisions(backend, extra, precision):
    results = run_cases_of(extra, type(backend("torch"))(precision=precision), "1.0")
    beyond_float16 = [("solver/adam-forgets-its-divisor", "unsupported")]
    expected = beyond_float16 if (extra, precision) == ("Solver", "float16") else []
    assert [(case, status) for case, status, _ in not_passed(results)] == expected


@pytest.mark.parametrize("extra", EXTRAS)
def test_onnx_graphs_are_standard(backend, extra):
    backend("onnx")
    import onnx

    from conformance_onnx import export_call

    for prepared in list(prepared_cases_of(extra))[::3]:
        if not prepared.rejection:
            onnx.checker.check_model(export_call(prepared.call), full_check=True)


@pytest.mark.parametrize("extra", EXTRAS)
def test_cases_are_recorded_and_cite_every_rule(extra):
    cited = set()
    for prepared in prepared_cases_of(extra):
        case = prepared.case
        assert find_recording(prepared) and case.why and not case.tolerance, case.id
        assert case.rules and set(case.rules) <= set(*prepared.rules_in_play.values()), case.id
        cited.update(case.rules)
    assert set(rules_of(kind_of(extra).prefix())) <= cited


def test_cases_set_every_field_that_decides_an_update():
    found = {field.name for case in cases_of("Solver") for field, _ in case.message().solver_param.ListFields()}
    assert {field.name for field in fields(SolverSettings)} <= found


def test_steps_that_are_a_hundredth_too_long_fail():
    port = ArrayPort()

    @port.layer("Solver")
    def solver(call, *tensors):
        return [blob + (top - blob) * np.float32(1.01) for top, blob in zip(golden(call).tops, call.blobs)]

    passed = [r.case for r in run_cases_of("Solver", port, "1.0") if (r.check, r.status) == ("forward", "pass")]
    assert passed == ["solver/clip-to-zero"]  # It takes no step.


def test_a_port_that_holds_the_constants_as_decimals_passes():
    port = ArrayPort()

    @port.layer("Solver")
    def solver(call, *tensors):
        settings = call.definition.settings
        decimals = {name: float(str(np.float32(x))) for name, x in vars(settings).items() if isinstance(x, float)}
        return mistakes.golden_as(call, settings=replace(settings, **decimals))

    assert not_passed(run_cases_of("Solver", port, "1.0")) == []


@pytest.mark.parametrize("mistake", mistakes.own_mistakes(kind_of("Solver")), ids=lambda mistake: mistake.name)
@pytest.mark.slow
def test_each_mistake_is_named_as_the_cause(mistake):
    def is_in_play(call):
        return mistake.rule in map(call.definition.rule_id, ["forward", *call.definition.rules_in_play(call)])

    first = next(each.call for each in accepted("Solver") if is_in_play(each.call))
    number = []
    if mistake.fit:
        number = [1.7] if mistake.name == "another_rate" else mistake.fit(first, golden(first))[:1]
    port = ArrayPort()

    @port.layer("Solver")
    def solver(call, *tensors):
        if is_in_play(call):
            return mistake.compute(call, *number)
        return golden(call)

    failures = [result for result in run_cases_of("Solver", port, "1.0") if result.failure]
    words = mistake.words.format(number=number[0]) if number else mistake.words
    assert failures and {result.cause for result in failures} == {words}


def test_a_port_of_layers_alone_is_never_given_a_solver_or_a_filler():
    class Layers(Backend):
        def run(self, call):
            return {"ReLU": golden}[call.layer.type](call)

    run = conformance.run(Layers(), layers=["ReLU", *EXTRAS], profile="training")
    assert {(result.layer, result.status, result.lacks) for result in run.results} == {
        ("ReLU", "pass", None),
        ("Solver", "unsupported", None),
        ("Filler", "unsupported", None),
    }


def test_a_wrong_solver_meets_no_profile_and_leaves_inference_to_the_layers():
    port = ArrayPort()
    port.layer("ReLU")(lambda call, x: golden(call))
    port.layer("Solver")(lambda call, *tensors: mistakes.golden_as(call, lr_mults=[1.0] * len(call.blobs)))
    for layers, verdict in (
        (["Solver"], "Meets no profile."),
        (["Solver", "ReLU"], "Meets the profile inference on ReLU."),
    ):
        run = conformance.run(port, layers=layers)
        assert backend_verdict(run, run.backends[0])[0] == verdict


def test_a_program_asks_for_solvers_in_its_first_line(write):
    script = """
        import json, sys
        print(json.dumps({"protocol": 1, "extras": sys.argv[1:]}), flush=True)
        request = json.loads(sys.stdin.buffer.readline())
        print(json.dumps({"unsupported": request["fields"]["solver_param"]}), flush=True)
    """
    for extras, message in (["Solver"], "'base_lr': 0.5"), ([], "does not list Solver among its extras"):
        program = conformance.Program([sys.executable, str(write(script, "port.py")), *extras])
        [result] = conformance.run(program, filter="solver/plain").results
        program.close()
        assert message in result.message


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("solver: {base_rl: 1}, diffs: [[1]]", "did you mean 'base_lr'"),
        ("solver: 'base_rl: 1', diffs: [[1]]", "in the solver's prototxt: .* did you mean 'base_lr'"),
        (SOLVER, "'diffs' is missing"),
        (f"{SOLVER}, diffs: [[1]], bottoms: []", "unknown key 'bottoms'"),
        (f"{SOLVER}, diffs: [[1]], param: 3", "expected a mapping"),
        (f"{SOLVER}, diffs: [[1]], param: [{{lr: 1}}]", "ParamSpec has no field 'lr'"),
        (f"{SOLVER}, diffs: [1]", "first axis"),
        (f"{SOLVER}, diffs: []", "at least one blob"),
        (f"{SOLVER}, diffs: [[1], [1, 2]]", "same number of updates"),
        (f"{SOLVER}, diffs: [[[1, 2]]], blobs: [[1]]", r"must have the shapes \[\(2,\)\]"),
        (f"{SOLVER}, diffs: [[.nan]]", "depends on the BLAS"),
        ("solver: {lr_policy: step}, diffs: [[1]]", "divides by stepsize"),
        ("solver: {lr_policy: step, stepsize: -2}, diffs: [[0, 0, 0]]", "becomes infinite"),
        ("solver: {lr_policy: poly, max_iter: 1}, diffs: [[1, 2]]", "ends at max_iter"),
        ("solver: {lr_policy: fixed, iter_size: 0}, diffs: [[1]]", "runs no batch"),
        ("solver: {lr_policy: fixed, type: Adam, momentum: 1}, diffs: [[1]]", "no finite updates"),
        ("solvr: {}, diffs: [[1]]", "did you mean 'solver'"),
        ("filler: {type: xavier}, shape: 3", "shape must be a list"),
        ("filler: {type: uniform, max: .inf}, shape: [3]", "no distribution"),
        ("filler: {type: xavier}, shape: [1], expect: {tops: [[1]]}", "Caffe's are random"),
    ],
)
def test_a_wrong_case_is_refused_with_its_place(write, case, message):
    with pytest.raises(InputError, match=rf"cases\.yaml:1.*{message}"):
        conformance.run("numpy", write(f"cases: [{{name: c, {case}}}]"))


def test_cases_are_written_back_in_their_own_words(tmp_path):
    cases = [case for extra in EXTRAS for case in cases_of(extra)[::9]]
    write_cases(tmp_path / "found.yaml", cases)
    assert "layer:" not in (tmp_path / "found.yaml").read_text()
    for case, again in zip(cases, read_cases(tmp_path / "found.yaml"), strict=True):
        assert prepare(again, "1.0").digest() == prepare(case, "1.0").digest()


def test_a_net_cannot_hold_a_solver(write):
    net = """
        input: "x" input_shape { dim: 2 }
        layer { name: "f" type: "Filler" bottom: "x" top: "y" }
    """
    with pytest.raises(InputError, match="unknown layer type 'Filler'"):
        load_model(write(net, "net.prototxt")).net()


@pytest.mark.parametrize("policy", ["step", "exp", "inv", "multistep", "poly", "sigmoid"])
def test_the_rates_of_a_long_schedule_agree(backend, policy):
    backend("torch")
    from conformance_torch.layers.solver import learning_rate

    fields = {"gamma": 0.9999, "power": 0.75, "stepsize": 100_000, "stepvalue": [5000, 5000, 300_000]}
    settings = read_settings(SolverParameter(base_lr=0.01, lr_policy=policy, max_iter=450_000, **fields))
    iterations = np.array([0, 4999, 5000, 5001, 99_999, 100_000, 300_000, 449_999])
    with np.errstate(over="ignore"):
        rates = golden_module("solver").learning_rate(settings, iterations)
    np.testing.assert_allclose([learning_rate(settings, int(t)) for t in iterations], rates, 1e-12, 1e-300)


def test_a_call_can_be_made_from_a_solver_and_its_blobs():
    param = SolverParameter(base_lr=0.5, lr_policy="fixed")
    call = solver_call(param, [np.float32([1])], [np.float32([[1], [2]])], [2], [1])
    assert golden(call) == Outputs([pytest.approx(np.float32([[0], [-2]]))])


def test_every_blob_has_a_filler_and_some_have_defaults_of_their_own():
    for layer in BVLC_LAYERS:
        definition = next(accepted(layer)).call.definition
        assert len(definition.fillers) == len(definition.blob_shapes), layer
    for layer, values in {
        'type: "Scale" scale_param { bias_term: true }': [1, 0],
        'type: "Scale" scale_param { filler {} }': [0],
        'type: "PReLU"': [0.25],
        'type: "BatchNorm"': [0, 0, 0],
    }.items():
        assert [filler.value for filler in define(layer, [(2, 3)]).fillers] == values


def test_torch_optim_conforms_with_the_changes_that_the_porting_guide_gives(backend):
    backend("torch")
    import torch

    from conformance_torch import TorchPort
    from conformance_torch.layers.solver import learning_rate
    from conformance_torch_stock.training import optimizer_for

    port = TorchPort()

    @port.layer("Solver")
    def solver(call, *tensors):
        layer, s, after = call.definition, call.definition.settings, []
        blobs = [torch.nn.Parameter(blob.clone()) for blob in tensors[call.top_count :]]
        optimizer = optimizer_for(call.layer.solver_param, [{"params": [blob]} for blob in blobs])
        for t, diffs in enumerate(zip(*tensors[: call.top_count])):
            for p, diff in zip(blobs, diffs):
                p.grad = diff / s.iter_size
            if s.clip_gradients >= 0:
                torch.nn.utils.clip_grad_norm_(blobs, s.clip_gradients / s.iter_size)
            for p, group, lr_mult, decay_mult in zip(blobs, optimizer.param_groups, layer.lr_mults, layer.decay_mults):
                p.grad += s.weight_decay * decay_mult * (p.sign() if s.regularization_type == "L1" else p)
                group["lr"] = learning_rate(s, t) * lr_mult
                if s.type in ("SGD", "Nesterov"):
                    p.grad, group["lr"] = group["lr"] * p.grad, 1
                if s.type == "Adam":
                    group["eps"] = s.delta / (1 - s.momentum2 ** (t + 1)) ** 0.5
            optimizer.step()
            after.append([p.detach().clone() for p in blobs])
        return [torch.stack(values) for values in zip(*after)]

    @port.layer("Filler")
    def xavier(call, blob):
        if call.definition.filler.type != "xavier" or call.definition.filler.variance_norm or blob.dim() < 2:
            return golden(call).tops
        return torch.nn.init.kaiming_uniform_(blob.clone(), nonlinearity="linear")

    assert not_passed(conformance.run(port, layers=EXTRAS, profile="training").results) == []


def test_the_examples_of_the_manual_pass(backend, write):
    backend("torch")
    page = (Path(__file__).parents[2] / "docs/solvers.md").read_text(encoding="utf-8")
    cases, port = (re.search(rf"(?ms)^```{language}\n(.*?)^```", page)[1] for language in ("yaml", "python"))
    assert [result.status for result in conformance.run("torch", write(cases)).results] == ["pass", "pass"]
    run = conformance.run(f"{write(port, 'port.py')}:port", layers="Solver")
    assert {result.status for result in run.results} == {"pass", "unsupported"}
