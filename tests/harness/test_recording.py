"""Recordings of the real Caffe, and the schema against it."""

import shutil
import subprocess
from dataclasses import replace

import pytest
from google.protobuf import descriptor_pb2

import conformance
from conformance import InputError
from conformance.backends.caffe_install import caffe_python
from conformance.cases.recording import read_recording, recording_path, write_recording
from conformance.cases.rules import BUNDLED
from conformance.running.record import record
from conformance.schema import LayerParameter

CASES = """
    cases:
      - {name: small, layer: {type: Softmax}, bottoms: [[[1, 2]]]}
      - {name: large, layer: {type: Softmax}, bottoms: [{shape: [50, 100], normal: {}}]}
      - {name: refused, layer: {type: Softmax}, bottoms: [[1, 2]]}
"""


@pytest.fixture
def recorded(write, backend):
    """The format is the same whoever answers, so most of these need no Caffe."""
    path = write(CASES)
    assert record(path, backend("numpy"), "1.0").count == 3
    return path


def doctor(path, case):
    answers = read_recording(recording_path(path))
    tensors = {key: replace(x, values=x.values * 1.01) for key, x in answers["1.0", case].tensors.items()}
    write_recording(recording_path(path), answers | {("1.0", case): replace(answers["1.0", case], tensors=tensors)})


def test_the_recording_answers_and_not_the_golden(recorded):
    assert conformance.run("numpy", recorded).exit_status == 0
    doctor(recorded, "small")
    assert [r.status for r in conformance.run("numpy", recorded, filter="small").results] == ["fail", "fail"]


def test_a_sample_holds_the_golden_to_a_large_answer(recorded):
    assert recording_path(recorded).stat().st_size < 5000
    doctor(recorded, "large")
    with pytest.raises(InputError, match="golden disagrees"):
        conformance.run("numpy", recorded)


@pytest.mark.parametrize(
    "edit",
    [
        ("[[[1, 2]]]", "[[[1, 3]]]"),
        ("[[1, 2]]}", "[[1, 3]]}"),
        ("normal: {}", "normal: {std: 2}"),
        ("Softmax", "Softmax, loss_weight: 2"),
    ],
)
def test_a_stale_recording_is_an_error(recorded, write, edit):
    with pytest.raises(InputError, match=r"cases\.yaml:\d: .* is stale"):
        conformance.run("numpy", write(CASES.replace(*edit)))


@pytest.mark.parametrize("keep", [0, 10, 600])
def test_a_damaged_recording_is_an_error(recorded, keep):
    recording_path(recorded).write_bytes(recording_path(recorded).read_bytes()[:keep])
    with pytest.raises(InputError, match="damaged"):
        conformance.run("numpy", recorded)


def test_the_bundled_recordings_are_small():
    assert sum(path.stat().st_size for path in BUNDLED.glob("*/*.npz")) < 10_000_000


def test_without_caffe_the_backend_says_how_to_get_it(cli, write, tmp_path):
    done = cli("record", write(CASES), env={"XDG_CACHE_HOME": str(tmp_path)})
    assert done.returncode == 2 and "conformance caffe install" in done.stderr


@pytest.mark.caffe
def test_record_stores_caffes_answers_and_reports_what_it_contradicts(cli, write, backend):
    backend("caffe")
    assert cli("record", write(CASES)).returncode == 0
    done = cli("run", "cases.yaml", "-b", "numpy")
    assert done.returncode == 0 and all("Caffe 1.0" in result["origin"] for result in done.run["results"])
    for claim in ("expect: rejected", "expect: {tops: [[[0.5, 0.5]]]}"):
        done = cli("record", write(CASES.replace("name: small,", f"name: small, {claim},")))
        assert done.returncode == 1 and "cases.yaml:2: case 'small'" in done.stdout


@pytest.mark.caffe
@pytest.mark.slow
def test_no_port_is_asked_to_copy_the_drift_of_caffes_sums(cli, write, backend):
    backend("caffe")
    write("""
        cases:
          - name: long
            layer: {type: SoftmaxWithLoss}
            bottoms: [{shape: [4, 3, 512, 512], fill: 0}, {shape: [4, 512, 512], fill: 1}]
    """)
    assert cli("run", "cases.yaml", "-b", "caffe").statuses["long", "forward"] == "fail"
    assert "drifts" in cli("record", "cases.yaml").stdout
    assert cli("run", "cases.yaml", "-b", "numpy").returncode == 0


@pytest.mark.caffe
def test_recording_a_bundled_file_again_needs_no_change_to_its_cases(cli, backend, tmp_path):
    backend("caffe")
    shutil.copytree(BUNDLED / "softmax", tmp_path / "softmax", ignore=shutil.ignore_patterns("*.npz"))
    assert cli("record", "softmax").returncode == 0
    for path in (BUNDLED / "softmax").glob("*.npz"):
        ours, fresh = read_recording(path), read_recording(tmp_path / "softmax" / path.name)
        assert {key: x.digest for key, x in ours.items()} == {key: x.digest for key, x in fresh.items()}


def facts(serialized):
    """Every field and enum value of a schema."""
    file = descriptor_pb2.FileDescriptorProto.FromString(serialized)
    found = {}
    for message in file.message_type:
        for field in message.field:
            default = field.default_value if field.default_value not in ("0", "false") else ""
            kind = (field.type, field.type_name, field.label, field.options.packed)
            found[message.name, field.name] = (field.number, kind, default)
        found |= {(message.name, f"{e.name}.{v.name}"): v.number for e in message.enum_type for v in e.value}
    return found | {(e.name, v.name): v.number for e in file.enum_type for v in e.value}


@pytest.mark.caffe
def test_the_schema_is_caffes_plus_the_fields_of_master(backend):
    backend("caffe")
    code = "import sys, caffe; sys.stdout.buffer.write(caffe.proto.caffe_pb2.DESCRIPTOR.serialized_pb)"
    theirs = facts(subprocess.run([caffe_python(), "-c", code], capture_output=True, check=True).stdout)
    ours = facts(LayerParameter.DESCRIPTOR.file.serialized_pb)
    not_in_nets = {"SolverState", "Datum", "BlobProtoVector"}
    assert {key: ours.get(key) for key in theirs if key[0] not in not_in_nets} == {
        key: fact for key, fact in theirs.items() if key[0] not in not_in_nets
    }
    added = {"swish_param", "clip_param", "beta", "min", "max", "round_mode", "RoundMode.CEIL", "RoundMode.FLOOR"}
    added |= {"weights", "solver_param", "filler_param"}  # The last two are our own, and carry cases to a backend.
    assert {name for _, name in ours.keys() - theirs.keys()} == added
