"""InfogainLoss with H in a file, which a bundled case cannot hold."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import conformance
from conformance.backends.registry import golden
from conformance.cases.load import read_cases
from conformance.check.prepare import prepare
from conformance.errors import InputError
from conformance.layers.bvlc.infogain_loss import MAX_SOURCE_BYTES
from conformance.schema import message_class

H = [1, 0.5, 0, 0.25, 2, -1, 0, 0.75, 3]
CASES = """
cases:
  - name: from-a-file
    layer: {type: InfogainLoss, infogain_loss_param: {source: h.binaryproto}}
    bottoms: [{shape: [4, 3], normal: {std: 2}}, [0, 1, 2, 1]]
"""
SOURCE = Path("h.binaryproto")


def blob(**fields):
    return message_class("BlobProto")(**fields).SerializeToString()


@pytest.fixture
def cases(tmp_path, monkeypatch):
    """A case file in another folder than the working directory, where its source is looked for."""
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "cases" / "infogain.yaml"
    path.parent.mkdir()
    path.write_text(CASES)
    return path


def prepared(cases):
    return prepare(next(iter(read_cases(cases))), "1.0")


@pytest.mark.parametrize("name", ["torch", "onnx", pytest.param("caffe", marks=pytest.mark.caffe)])
@pytest.mark.parametrize(
    "fields",
    [
        {"num": 1, "channels": 1, "height": 3, "width": 3, "data": H},
        {"shape": {"dim": [3, 3]}, "data": [0] * 9, "double_data": H},
        {"shape": {"dim": [9]}, "data": H},
    ],
    ids=["legacy-shape", "doubles-win", "flat"],
)
def test_backends_read_the_file(backend, cases, name, fields):
    SOURCE.write_bytes(blob(**fields))
    # The session's Caffe is a process with a working directory of its own.
    cases.write_text(CASES.replace(SOURCE.name, f"'{SOURCE.resolve()}'"))
    assert [result.status for result in conformance.run(backend(name), [cases]).results] == ["pass", "pass"]


def test_the_file_acts_as_a_third_bottom(cases):
    SOURCE.write_bytes(blob(shape={"dim": [3, 3]}, data=H))
    call = prepared(cases).call
    answer, expected = golden(call), golden(replace(call, bottoms=[*call.bottoms, np.float32(H)]))
    assert answer.tops == expected.tops
    assert np.array_equal(answer.bottom_diffs[0], expected.bottom_diffs[0])


def test_a_changed_file_makes_a_recording_stale(cases):
    digests = set()
    for values in (H, H[::-1]):
        SOURCE.write_bytes(blob(shape={"dim": [3, 3]}, data=values))
        digests.add(prepared(cases).digest())
    assert len(digests) == 2


def test_a_matrix_of_another_size_is_rejected(cases):
    SOURCE.write_bytes(blob(shape={"dim": [2, 2]}, data=H[:4]))
    assert prepared(cases).rejection.rule == "infogain_loss.matrix-size"


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (None, "cannot read"),
        (b"\xff text", "not a binary BlobProto"),
        (b"", "0 values do not fit"),
        (blob(shape={"dim": [3, 4]}, data=H), "9 values do not fit"),
        (blob(shape={"dim": [-3, -3]}, data=H), "9 values do not fit"),
    ],
)
def test_a_bad_file_is_named(cases, contents, cause):
    if contents is not None:
        SOURCE.write_bytes(contents)
    with pytest.raises(InputError, match=f"h.binaryproto: .*{cause}"):
        prepared(cases)


def test_an_oversized_file_is_refused(cases):
    with SOURCE.open("wb") as file:
        file.truncate(MAX_SOURCE_BYTES + 1)
    with pytest.raises(InputError, match=r"h\.binaryproto: .*limit"):
        prepared(cases)
