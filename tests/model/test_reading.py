"""Models as people save them, and files that are not models."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance import InputError
from conformance.model import load_model
from conformance.model.read.caffemodel import read_caffemodel
from conformance.schema import message_class
from conformance.schema.blobs import read_blob
from model.nets import CLASSIC, caffemodel, conv, data, fc, layer, save, seeded_weights, write

SMALL = data(1, 2, 4, 4) + conv("conv", "data", 3) + fc("fc", "conv")
TRAIN_VAL = "".join(
    [
        layer("train", "Data", "", "data label", "include { phase: TRAIN } data_param { source: 'a' batch_size: 64 }"),
        layer("test", "Data", "", "data label", "include { phase: TEST } data_param { source: 'b' batch_size: 50 }"),
        fc("fc", "data") + layer("accuracy", "Accuracy", "fc label", extra="include { phase: TEST }"),
        layer("loss", "SoftmaxWithLoss", "fc label"),
    ]
)


def forward(*files):
    net = load_model(*files).net()
    return net.forward({top.name: np.random.default_rng(0).standard_normal(top.shape, "f4") for top in net.inputs})


def outline(net):
    return {top.name: top.shape for top in net.inputs}, {top.name: top.shape for top in net.outputs}


@pytest.mark.parametrize("form", [{"old": True}, {"double": True}, {"old": True, "double": True}])
def test_every_form_of_weights_gives_the_same_answer(tmp_path, form):
    weights = seeded_weights(write(tmp_path, CLASSIC))
    expected = forward(*save(tmp_path, CLASSIC, weights))["prob"]
    assert np.array_equal(forward(*save(tmp_path, CLASSIC, weights, **form))["prob"], expected)


@pytest.mark.parametrize(
    "source",
    [
        'input: "data" input_dim: 1 input_dim: 2 input_dim: 4 input_dim: 4',
        'input: "data" input_shape { dim: 1 dim: 2 dim: 4 dim: 4 }',
        layer(
            "d", "MemoryData", "", "data label", "memory_data_param { batch_size: 1 channels: 2 height: 4 width: 4 }"
        ),
        layer("d", "DummyData", "", "data", "dummy_data_param { num: 1 channels: 2 height: 4 width: 4 }"),
    ],
)
def test_ways_to_declare_an_input(tmp_path, source):
    net = load_model(write(tmp_path, source + "\n" + fc("fc", "data"))).net()
    assert outline(net) == ({"data": (1, 2, 4, 4)}, {"fc": (1, 5)})


def test_a_bom_crlf_and_foreign_comments_change_nothing(tmp_path):
    prototxt, weights = save(tmp_path, SMALL)
    expected = forward(prototxt, weights)["fc"]
    prototxt.write_bytes(b"\xef\xbb\xbf# caf\xe9 {\r\n" + SMALL.replace("\n", "\r\n").encode())
    assert np.array_equal(forward(prototxt, weights)["fc"], expected)


def test_data_layers_become_inputs_and_losses_need_labels(tmp_path):
    model = load_model(write(tmp_path, TRAIN_VAL))
    with pytest.raises(InputError, match=r"'data' has no shape.*--shape data="):
        model.net()
    scores = model.net({"data": (2, 6)})
    assert outline(scores) == ({"data": (2, 6)}, {"fc": (2, 5)})
    assert "accuracy, loss" in scores.notes[0]
    assert outline(model.net({"data": (2, 6), "label": (2,)}))[1] == {"accuracy": (), "loss": ()}
    training = load_model(model.path, phase="TRAIN").net({"data": (2, 6), "label": (2,)})
    assert outline(training)[1] == {"loss": ()}


@pytest.mark.parametrize(
    ("rule", "state", "kept"),
    [
        ("include { stage: 'a' stage: 'b' }", {"stages": ["a"]}, False),
        ("include { stage: 'a' } include { stage: 'b' }", {"stages": ["b"]}, True),
        ("include { not_stage: 'a' }", {"stages": ["a"]}, False),
        ("exclude { min_level: 1 }", {"level": 1}, False),
        ("exclude { max_level: 0 phase: TRAIN }", {}, True),
    ],
)
def test_state_rules(tmp_path, rule, state, kept):
    net = load_model(write(tmp_path, SMALL + layer("prob", "Softmax", "fc", extra=rule)), **state).net()
    assert net.outputs[0].name == ("prob" if kept else "fc")


def test_a_net_that_needs_master_gets_it(tmp_path):
    path = write(tmp_path, SMALL + layer("swish", "Swish", "fc"))
    assert load_model(path).revision == "master"
    with pytest.raises(InputError, match="only in the revision master"):
        load_model(path, revision="1.0").net()


def test_unused_weights_are_listed_and_unfit_ones_all_named(tmp_path):
    weights = seeded_weights(write(tmp_path, SMALL))
    assert "head" in load_model(*save(tmp_path, SMALL, weights | {"head": [np.ones(2)]})).net().notes[0]
    unfit = {"conv": [weights["conv"][0].swapaxes(0, 1), weights["conv"][1]], "fc_old": weights["fc"]}
    with pytest.raises(InputError, match=r"(?s)'conv': blob 0 .*\[2, 3, 3, 3\].*'fc': its weights are missing.*fc_old"):
        load_model(*save(tmp_path, SMALL, unfit)).net()
    with pytest.raises(InputError, match="'fc': it has 2 blobs, and the file has 1"):
        load_model(*save(tmp_path, SMALL, weights | {"fc": weights["fc"][:1]})).net()


def test_a_shared_blob_needs_to_be_saved_only_once(tmp_path):
    spec = "param { name: 'w' } param { name: 'b' }"
    text = data(1, 4) + fc("a", "data", spec=spec) + fc("b", "data", spec=spec)
    outputs = forward(*save(tmp_path, text, {"b": [np.ones((5, 4)), np.arange(5)]}))
    assert np.array_equal(outputs["a"], outputs["b"]) and np.ptp(outputs["a"]) == pytest.approx(4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no layers"),
        (SMALL[:-20], "truncated"),
        ("net: 'a.prototxt' base_lr: 0.1", "solver"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS"),
        (SMALL + "layers { name: 'old' type: RELU }", "mixes"),
        ("layers { layer { name: 'a' type: 'relu' } }", "oldest format"),
        ('input: "data" input_dim: 1 ' + fc("fc", "data"), "four input_dim"),
        (SMALL + fc("next", "fcc"), "layer 'next': no earlier layer makes the blob 'fcc'; did you mean 'fc'"),
        (SMALL + layer("late", "ReLU", "conv", "conv"), "layer 'late': it overwrites 'conv'"),
        (SMALL + layer("again", "ReLU", "fc", "conv"), "multiple sources"),
        (SMALL + layer("flat", "Flatten", "fc", "fc"), "Flatten in place"),
        (SMALL + layer("sum", "Eltwise", "fc conv"), "layer 'sum': Eltwise"),
        (data(99999, 99999, 9) + fc("fc", "data"), "must have at most"),
        (data(1, 40000) + fc("a", "data", 40000) + fc("b", "a", 40000), "blobs exceed the limit"),
        ("a{" * 100_000, "nested past the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_prototxt(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"net\.prototxt.*({cause})"):
        load_model(write(tmp_path, text)).net()


def test_bad_weights(tmp_path):
    prototxt, weights = save(tmp_path, SMALL)
    whole = weights.read_bytes()
    for arguments in ((weights, prototxt), (prototxt, prototxt), (write(tmp_path, "\0\1", "w.bin"), prototxt)):
        with pytest.raises(InputError, match="swapped"):
            load_model(*arguments)
    for content, cause in (
        (whole[:-9], "truncated after layer 'conv'"),
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"\x89HDF\r\n\x1a\n\0", "HDF5"),
        (b"<html>Not found</html>", "not a caffemodel"),
    ):
        weights.write_bytes(content)
        with pytest.raises(InputError, match=rf"net\.caffemodel: .*{cause}"):
            load_model(prototxt, weights)


@given(st.lists(st.floats(width=32, allow_nan=False), max_size=40), st.lists(st.integers(0, 1 << 40), max_size=4))
def test_a_blob_reads_as_protobuf_wrote_it(values, shape):
    written = message_class("BlobProto")(data=values, diff=[7.0] * 3, shape={"dim": shape}).SerializeToString()
    unpacked = b"\x2d" + np.float32(2.5).tobytes()
    blob = read_blob(memoryview(written + unpacked))
    assert (blob.values.tolist(), blob.shape) == ([*values, 2.5], tuple(shape))


@given(st.integers(0, 80), st.binary(max_size=3), st.integers(0, 80))
def test_a_damaged_caffemodel_is_read_or_refused(tmp_path_factory, start, noise, cut):
    whole = caffemodel({"a": [np.ones((2, 3))], "b": [np.ones(2)]})
    path = tmp_path_factory.getbasetemp() / "damaged.caffemodel"
    path.write_bytes(whole[:start] + noise + whole[start + cut :])
    try:
        assert all(blob.values.dtype == np.float32 for _, blobs in read_caffemodel(path) for blob in blobs)
    except InputError as error:
        assert str(path) in str(error)
