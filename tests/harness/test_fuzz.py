"""Fuzzing finds narrow faults, shrinks them, and finds none in the shipped backends."""

import numpy as np
import pytest

from bundled import FORK_LAYERS, LAYERS, kind_of
from conformance.cases.load import select
from conformance.check.prepare import prepare
from conformance.fuzz.examples import fuzzer_of

PORT = """
    import os
    from dataclasses import replace
    from conformance import Backend
    from conformance.backends.registry import golden

    class LateTies(Backend):
        def run(self, call):
            if call.layer.accuracy_param.top_k > 1 and call.definition.labels(call.bottoms[1])[1].any():
                return golden(replace(call, revision="master"))
            return golden(call)

    class Crashes(Backend):
        def run(self, call):
            if call.definition.axis == 2:
                os.abort()
            return golden(call)

    class LosesRemainder(Backend):
        def run(self, call):
            outputs, layer = golden(call), call.definition
            if layer.num_output > 16 and call.layer.convolution_param.group == 1:
                for top in outputs.tops:
                    top.swapaxes(0, layer.axis)[layer.num_output // 16 * 16 :] = 0
            return outputs
"""


def saved(tmp_path):
    return sorted((tmp_path / "found").glob("*.yaml"))


def test_a_tie_rule_that_is_wrong_only_past_top_1(cli, write, tmp_path):
    write(PORT, "port.py")
    fuzz = ("fuzz", "-b", "port.py:LateTies", "--layer", "Accuracy", "--cases", 600, "--seed", 3, "--out", "found")
    assert cli(*fuzz).returncode == 1
    cases = select(saved(tmp_path)).cases
    assert len(cases) <= 3 and min(np.prod(case.bottoms[0].shape) for case in cases) <= 6
    assert all("accuracy.ties" in case.rules for case in cases)
    assert set(cli("run", "found", "-b", "port.py:LateTies").statuses.values()) == {"fail"}
    assert cli("run", "found", "-b", "numpy").returncode == 0

    write("failures: [{rule: accuracy.ties, reason: known}]", "known.yaml")
    done = cli(*fuzz, "--expected-failures", "known.yaml")
    assert done.returncode == 0 and "expected to fail" in done.stdout


@pytest.mark.parametrize("layer", ["Convolution", "InnerProduct"])
@pytest.mark.slow
def test_a_remainder_lost_past_16_channels_is_found_and_shrunk_to_17(cli, write, tmp_path, layer):
    write(PORT, "port.py")
    done = cli("fuzz", "-b", "port.py:LosesRemainder", "--layer", layer, "--cases", 300, "--seed", 1, "--out", "found")
    assert done.returncode == 1
    smallest = min((prepare(case, "1.0") for case in select(saved(tmp_path)).cases), key=lambda found: found.size)
    assert smallest.call.definition.num_output == 17 and smallest.size <= 500


def test_it_survives_crashes(cli, write, tmp_path):
    write(PORT, "port.py")
    done = cli("fuzz", "-b", "port.py:Crashes", "--layer", "Softmax", "--cases", 300, "--seed", 1, "--out", "found")
    assert done.returncode == 1 and len(saved(tmp_path)) == 1
    assert set(cli("run", "found", "-b", "port.py:Crashes").statuses.values()) == {"crash"}


def test_a_seed_gives_the_same_cases_and_nothing_is_left_in_the_folder(cli, tmp_path):
    tallies = [cli("fuzz", "-b", "numpy", "--layer", "Softmax", "--cases", 200, "--seed", 5).stdout for _ in range(2)]
    assert tallies[0].splitlines()[-2:] == tallies[1].splitlines()[-2:]
    assert "passed" in tallies[0] and "rejected" in tallies[0] and not list(tmp_path.iterdir())


def test_a_time_budget_ends_it(cli):
    assert cli("fuzz", "-b", "numpy", "--seconds", 1).returncode == 0


@pytest.mark.parametrize("name", ["torch", "onnx"])
@pytest.mark.slow
def test_a_short_round_on_the_forks_layers_finds_no_difference(cli, backend, name):
    backend(name)
    by_fork = {}
    for fork, _, layer in (each.partition(":") for each in FORK_LAYERS):
        by_fork.setdefault(fork, []).append(layer)
    while by_fork:  # Forks that have a type in common need a round each.
        forks, layers = [], []
        for fork in list(by_fork):
            if set(layers).isdisjoint(by_fork[fork]):
                forks.append(f"--fork={fork}")
                layers += by_fork.pop(fork)
        chosen = [*forks, *(f"--layer={layer}" for layer in layers)]
        done = cli("fuzz", "-b", name, *chosen, "--cases", 60 * len(layers), "--seed", 0, "--jobs", 1, "--timeout", 60)
        assert done.returncode == 0, done.stdout


def test_every_layer_can_be_drawn():
    assert [layer for layer in LAYERS if not fuzzer_of(kind_of(layer))] == []


@pytest.mark.parametrize(
    ("name", "revision"),
    [pytest.param("caffe", "1.0", marks=pytest.mark.caffe), ("torch", "master"), ("onnx", "master")],
)
@pytest.mark.slow
def test_a_short_seeded_round_finds_no_difference(cli, backend, name, revision):
    backend(name)
    done = cli("fuzz", "-b", name, "--revision", revision, "--cases", 2800, "--seed", 0, "--jobs", 1, "--timeout", 60)
    assert done.returncode == 0, done.stdout
