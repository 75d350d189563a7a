"""What a port is held to, and what a verdict says was checked."""

from dataclasses import replace

import numpy as np
import pytest

import conformance
from bundled import LAYERS, kind_of, prepared_cases_of
from conformance import ArrayPort, Backend, InputError, Outputs, Unsupported
from conformance.backends.registry import golden
from conformance.cases.rules import rules_of
from conformance.report.markdown import render_markdown
from conformance.report.terminal import summary
from conformance.results.merge import merge
from conformance.results.verdict import backend_verdict, run_verdict

RELU = """
    import numpy as np
    from conformance import ArrayPort

    port = ArrayPort("mine")
    port.layer("ReLU")(lambda call, x: np.where(x > 0, x, x * call.layer.relu_param.negative_slope))
"""


def said(run):
    return " ".join([*backend_verdict(run, run.backends[0]), run_verdict(run)])


def backend_of(function, precision="float32"):
    return type("Port", (Backend,), {"run": lambda self, call: function(call), "precision": precision})


@pytest.fixture
def relu(write):
    return f"{write(RELU, 'port.py')}:port"


def test_a_one_line_relu_meets_inference_and_no_more(relu):
    inference, training, strict = (
        conformance.run(relu, layers="ReLU", profile=p) for p in conformance.results.PROFILES
    )
    assert [run.exit_status for run in (inference, training, strict)] == [0, 1, 1]
    assert run_verdict(inference) == "Conforms to Caffe 1.0 on ReLU under the profile inference."
    assert "Not checked: TRAIN, gradients, edge rules and refusals" in said(inference)
    assert {result.check for result in inference.results} == {"forward"}
    assert all("requires gradients" in result.message for result in training.results if result.failure)
    for run in (training, strict):
        assert "Meets the profile inference on ReLU." in said(run)
    assert "| ReLU | ⚠️ inference " in render_markdown(strict)


def test_without_gradients_a_port_that_passes_strict_is_said_to_meet_only_inference():
    run = conformance.run(backend_of(lambda call: Outputs(golden(call).tops)), layers="Softmax")
    assert run.exit_status == 0 and "Not checked: gradients in " in said(run)
    assert run_verdict(run).startswith("Conforms to Caffe 1.0 on Softmax under the profile inference, apart from ")


def test_training_requires_train_only_of_what_the_port_has_in_test():
    def only_test(call):
        if call.definition.phase == "TRAIN" or call.bottoms[0].ndim == 5:
            raise Unsupported("no")
        return golden(call)

    run = conformance.run(backend_of(only_test), layers="BatchNorm", profile="training")
    assert {result.lacks for result in run.results if result.failure} == {"TRAIN"}
    assert "unsupported" in {result.status for result in run.results}
    assert conformance.run(backend_of(only_test), layers="BatchNorm", profile="inference").exit_status == 0


def test_inference_asks_for_no_gradient_and_no_train():
    def inference_only(call):
        assert call.top_diffs is None and call.phase == "TEST"
        return golden(call)

    assert (
        conformance.run(backend_of(inference_only), layers=["BatchNorm", "Dropout"], profile="inference").exit_status
        == 0
    )


@pytest.mark.parametrize("layer", LAYERS)
def test_every_core_rule_is_checked_below_strict(layer):
    checked = {
        rule
        for prepared in prepared_cases_of(layer)
        for check in prepared.checks_under("training")
        for rule in prepared.rules_in_play[check]
    }
    core = {rule.id for rule in rules_of(kind_of(layer).prefix()).values() if rule.level == "core"}
    assert core - checked == set()


def test_every_interface_takes_the_profile(cli, relu, write, pytester):
    done = cli("run", "-b", relu, "--layer", "ReLU", "--profile", "inference")
    assert done.returncode == 0 and "Meets the profile inference on ReLU." in done.stdout
    assert "--profile training" in cli("run", "-b", relu, "--layer", "ReLU", "--profile", "training").stdout
    fuzz = ("fuzz", "-b", relu, "--layer", "ReLU", "--cases", 100, "--seed", 0, "--jobs", 1, "--profile")
    done = cli(*fuzz, "inference")
    assert done.returncode == 0 and "Meets the profile inference on ReLU." in done.stdout
    assert cli(*fuzz, "training").returncode == 1
    pytester.makepyfile(
        f"from conformance.testing import suite\ntest = suite({relu!r}, layers='ReLU', profile='inference')"
    )
    pytester.makefile(".yaml", "cases: [{name: a, layer: {type: ReLU}, bottoms: [[-1, 2]]}]")
    assert pytester.runpytest_subprocess().ret == 0
    collected = pytester.runpytest_subprocess("--conformance-backend", relu, "--conformance-profile", "training")
    assert collected.parseoutcomes()["failed"] == 1


def test_a_selection_outside_the_profile_is_bad_input():
    with pytest.raises(InputError, match="no check of the selected cases is in the profile inference"):
        conformance.run("numpy", filter="softmax/two-bottoms", profile="inference")
    with pytest.raises(InputError, match="did you mean 'inference'"):
        conformance.run("numpy", layers="ReLU", profile="inferance")


def test_a_named_layer_of_which_nothing_ran_fails_the_run(cli, relu, write):
    options = {"layers": ["ReLU", "Accuracy"], "profile": "inference"}
    run = conformance.run(relu, **options)
    assert run.exit_status == 1 and "it does not support Accuracy" in run_verdict(run)
    assert merge({str(i): conformance.run(relu, shard=(i, 2), **options) for i in (1, 2)}).exit_status == 1
    only_relu = write("cases: [{name: a, layer: {type: ReLU}, bottoms: [[-1, 2]]}]")
    assert "no check of Accuracy" in run_verdict(conformance.run("numpy", only_relu, **options))
    done = cli("fuzz", "-b", relu, "--layer", "ReLU", "--layer", "TanH", "--cases", 150, "--profile", "inference")
    assert done.returncode == 1 and "passed no case of TanH" in done.stdout


def test_a_layer_of_master_is_run_under_master():
    run = conformance.run("numpy", layers="Clip")
    assert run.revision == "master" and len(run.results) > 20
    with pytest.raises(InputError, match="Clip exists only in the revision master"):
        conformance.run("numpy", layers=["Clip", "ReLU"])


@pytest.mark.parametrize(
    "case",
    [
        "layer: {type: ReLU, relu_param: {engine: CUDNN}}",
        "layer: {type: ReLU, relu_param: {engine: CUDNN}}, expect: rejected",
        "layer: {type: Swish}, expect: rejected",
        "layer: {type: Pooling, pooling_param: {kernel_size: 1, round_mode: FLOOR}}, expect: rejected",
    ],
)
def test_what_some_build_accepts_may_be_refused_but_not_answered_wrongly(write, case):
    path = write(f"cases: [{{name: a, {case}, bottoms: [[[[[1, 2]]]]]}}]")
    answers = (golden, lambda call: 1 / 0, lambda call: Outputs([call.bottoms[0] * 3]))
    statuses = [conformance.run(backend_of(answer), path).results[0].status for answer in answers]
    assert statuses == ["pass", "unsupported", "fail"]


def test_stochastic_pooling_need_not_be_refused(write):
    layer = "{type: Pooling, pooling_param: {kernel_size: 1, pool: STOCHASTIC}}"
    path = write(f"cases: [{{name: a, layer: {layer}, bottoms: [[[[[1]]]]], expect: rejected}}]")
    [result] = conformance.run(backend_of(lambda call: Outputs(call.bottoms)), path).results
    assert result.status == "unsupported"


def deliberately(error):
    raise error


@pytest.mark.parametrize(
    ("refusal", "status", "text"),
    [
        (lambda: deliberately(ValueError("no axis 1")), "pass", "ValueError: no axis 1"),
        (lambda: deliberately(TypeError("a vector")), "pass", "TypeError: a vector"),
        (lambda: np.zeros(2).sum(1), "pass", "AxisError"),
        (lambda: deliberately(), "pass", "positional argument"),
        (lambda: eval("ValeuError"), "error", "NameError"),
        (lambda: np.no_such_function, "error", "AttributeError"),
        (lambda: __import__("no_such_module"), "error", "ModuleNotFoundError"),
        (lambda: deliberately(ValueError("no axis " + 1)), "error", "TypeError"),
    ],
)
def test_a_bug_is_no_refusal_and_the_text_is_kept(write, refusal, status, text):
    path = write("cases: [{name: a, layer: {type: Softmax}, bottoms: [[1, 2]]}]")
    [result] = conformance.run(backend_of(lambda call: refusal()), path).results
    assert (result.check, result.status, result.rule) == ("reject", status, None) and text in result.message


@pytest.mark.parametrize("factor", [1.04, 0.96])
@pytest.mark.parametrize("layer", ["Softmax", "SoftmaxWithLoss", "Accuracy", "ReLU", "Convolution", "LSTM"])
@pytest.mark.slow
def test_a_bfloat16_port_may_not_be_biased(layer, factor):
    def biased(call):
        outputs = golden(call)
        return replace(outputs, tops=[top * np.float32(factor) for top in outputs.tops])

    run = conformance.run(backend_of(biased, "bfloat16"), layers=layer, profile="inference")
    assert run.exit_status == 1 and any("4.0% too" in result.message for result in run.results if result.failure)


def test_the_summary_names_the_layers_that_a_port_lacks():
    port = ArrayPort("mine")
    port.layer("AbsVal")(lambda call, x: np.abs(x))
    text = " ".join(" ".join(line.split()) for line, _ in summary(conformance.run(port, profile="inference")))
    assert " layers, which it does not support" in text and "Conforms to Caffe 1.0 on AbsVal under the profile" in text
