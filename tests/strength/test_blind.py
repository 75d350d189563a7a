"""The suite catches the ports that were written without sight of it, and accuses none of the faithful ones."""

import pytest

import conformance
from conformance.results.broken_rules import broken_rules
from strength.blind import SETS, backend_of
from strength.catching import first_failure

PORTS = sorted((port for ports in SETS.values() for port in ports), key=lambda port: port.layer)
BY_NAME = {port.name: port for port in PORTS}
BREAK_AN_EDGE_RULE = ["batch_norm_one_pass_variance"]


def each(ports):
    return pytest.mark.parametrize("port", ports, ids=[port.name for port in ports])


@each([port for port in PORTS if port.kind != "faithful"])
@pytest.mark.slow
def test_a_wrong_port_is_caught_by_its_values(port):
    profile = "strict" if port.name in BREAK_AN_EDGE_RULE else "training"
    failure = first_failure(backend_of(port), port.layer, profile=profile)
    assert failure and failure.status == "fail"


@each([port for port in PORTS if port.kind == "faithful"])
def test_a_faithful_port_is_not_accused(port):
    assert first_failure(backend_of(port), port.layer, profile="inference") is None


@pytest.mark.parametrize(
    ("name", "rule", "words"),
    [
        ("average_excludes_padding", "pooling.average-padding", "it divides by the cells inside the image"),
        ("loss_floor_of_keras", "softmax_with_loss.floor", "it floors the label's probability at 1e-07"),
        ("lrn_alexnet_k", "lrn.forward", "it computes as if k were 2"),
        ("batch_norm_keras_eps", "batch_norm.forward", "it computes as if eps were 0.001"),
        ("lstm_gate_order_of_onnx", "lstm.forward", "it reads the gates as input, output, forget, candidate"),
    ],
)
def test_a_misreading_gets_its_cause(name, rule, words):
    port = BY_NAME[name]
    [broken] = broken_rules(conformance.run(backend_of(port), layers=[port.layer], profile="training"))
    assert broken.rule == rule and words in broken.causes[0]


@pytest.mark.parametrize(
    "name",
    [
        "conv_bias_panel_offset",
        "conv_input_tail_doubled",
        "prelu_slope_gradient_one_block",
        "scale_gradient_scratch_uninitialised",
        "embed_parallel_scatter_races",
    ],
)
def test_a_fault_of_a_kernel_is_blamed_on_no_rule(name):
    port = BY_NAME[name]
    run = conformance.run(backend_of(port), layers=[port.layer], profile="training")
    assert run.exit_status == 1 and broken_rules(run) == []
