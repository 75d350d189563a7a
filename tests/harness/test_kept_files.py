"""No command loses a user's file, or leaves an old one that contradicts a new one."""

import numpy as np
import pytest

from conformance import Backend
from conformance.cases.recording import read_recording, recording_path
from conformance.errors import Crashed
from conformance.running.record import record
from model.nets import data, fc, save

CASES = "cases: [{name: a, layer: {type: ReLU}, bottoms: [[-1, 2]]}]"
WRONG = """
    from conformance import ArrayPort
    port = ArrayPort("mine")
    port.layer("ReLU")(lambda call, x: x + 1)
    port.layer("InnerProduct")(lambda call, x, weights, bias: x @ weights.T)
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("target", ["net.prototxt", "./link", "x.npy", "port.py", ".", "reports/.."])
def test_a_model_command_writes_over_none_of_its_inputs(cli, write, tmp_path, target):
    files = save(tmp_path, data(2, 3) + fc("fc", "data"))
    (tmp_path / "link").symlink_to(files[1])
    np.save(tmp_path / "x.npy", np.ones((2, 3)))
    write(WRONG, "port.py")
    before = contents(tmp_path)
    commands = [("verify", *files, "--input", "x.npy", "-b", "port.py:port", "--save", target)]
    if target != "port.py":
        commands.append(("export", *files, "--input", "x.npy", "-o", target))
    for command in commands:
        done = cli(*command)
        assert done.returncode == 2 and ("it is an input" in done.stderr or "it is a folder" in done.stderr)
    assert contents(tmp_path) == before


def test_fuzzing_again_keeps_an_edited_finding(cli, write, tmp_path):
    write(WRONG, "port.py")
    fuzz = ("fuzz", "-b", "port.py:port", "--layer", "ReLU", "--profile", "inference", "--cases", 5, "--seed", 0)
    cli(*fuzz, "--out", "found")
    first = contents(tmp_path / "found")
    cli(*fuzz, "--out", "found")
    assert first and contents(tmp_path / "found") == first
    edited = {path: text + b"# My notes.\n" for path, text in first.items()}
    for path, text in edited.items():
        path.write_bytes(text)
    cli(*fuzz, "--out", "found")
    assert edited.items() < contents(tmp_path / "found").items()
    assert cli("run", "found", "-b", "numpy").returncode == 0


def test_a_caffe_that_dies_erases_no_answer(write, backend):
    class Dies(Backend):
        def run(self, call):
            raise Crashed("killed")

    path = write(CASES)
    record(path, backend("numpy"), "1.0")
    before = recording_path(path).read_bytes()
    assert record(path, Dies(), "1.0").disagreements and recording_path(path).read_bytes() == before

    class DiesOnTheFirst(Backend):
        def run(self, call):
            return (Dies() if call.bottoms[0].size == 2 else backend("numpy")).run(call)

    write(CASES[:-1] + ", {name: b, layer: {type: ReLU}, bottoms: [[3]]}]")
    assert record(path, DiesOnTheFirst(), "1.0").count == 1
    assert set(read_recording(recording_path(path))) == {("1.0", "a"), ("1.0", "b")}


def test_a_summary_follows_the_run_beside_it(cli, write, tmp_path):
    write(WRONG, "port.py")
    cli("run", write(CASES), "-b", "numpy")
    cli("report", "reports/latest")
    assert "**Conforms" in (tmp_path / "reports/latest/summary.md").read_text()
    cli("run", "cases.yaml", "-b", "port.py:port")
    assert "**Does not conform" in (tmp_path / "reports/latest/summary.md").read_text()


@pytest.mark.parametrize("name", ["index.html", "results.json", "summary.md"])
def test_a_report_replaces_no_file_of_the_users(cli, write, name):
    own = write("Mine.", name)
    assert cli("run", write(CASES), "-b", "numpy", "--out", ".").returncode == (0 if name == "summary.md" else 2)
    assert own.read_text() == "Mine."
