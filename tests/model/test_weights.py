"""Weights in every format that people have, and out again."""

import shutil

import numpy as np
import pytest
import safetensors.numpy

from conformance import InputError
from conformance.model import load_model
from conformance.schema import BVLC, NetParameter, Schema
from conformance.schema.convert import parse_prototxt
from model.nets import CLASSIC, conv, data, fc, layer, save, seeded_weights, write

TEXT = CLASSIC.replace('name: "left"', 'name: "inception/left"')
NVCAFFE = Schema("nv", "BlobProto\n 10 raw_data_type int32\n 12 raw_data bytes\n 13 raw_diff bytes", BVLC)


def assert_same(blobs, expected):
    assert list(blobs) == list(expected)
    for name, own in expected.items():
        for blob, values in zip(blobs[name], own, strict=True):
            np.testing.assert_array_equal(blob, values, strict=True)


@pytest.fixture
def weights(tmp_path):
    return seeded_weights(write(tmp_path, TEXT))


@pytest.mark.parametrize(("code", "dtype"), [(0, "<f8"), (1, "<f4"), (2, "<f2")])
def test_nvcaffes_raw_data(tmp_path, weights, code, dtype):
    net = NVCAFFE.message_class("NetParameter")()
    for name, blobs in weights.items():
        saved = net.layer.add(name=name)
        for blob in blobs:
            raw = blob.astype(dtype).tobytes()
            saved.blobs.add(shape={"dim": blob.shape}, raw_data_type=code, raw_data=raw, raw_diff=bytes(len(raw)))
    (tmp_path / "nv.caffemodel").write_bytes(net.SerializeToString())
    expected = {name: [blob.astype(dtype).astype("f4") for blob in blobs] for name, blobs in weights.items()}
    assert_same(load_model(tmp_path / "net.prototxt", tmp_path / "nv.caffemodel").net().blobs, expected)


def test_hdf5_with_slashes_in_names_and_a_shared_blob_saved_once(tmp_path, weights):
    h5py = pytest.importorskip("h5py")
    path = tmp_path / "net.caffemodel.h5"
    with h5py.File(path, "w") as file:
        file.create_group("data/relu1")
        for name, blobs in weights.items():
            for index, blob in enumerate(blobs):
                file[f"data/{name}/{index}"], file[f"diff/{name}/{index}"] = blob, blob * 0
    assert_same(load_model(tmp_path / "net.prototxt", path).net().blobs, weights)

    with h5py.File(path, "w") as file:
        file["data/a/0"], file["data/a/1"], file["data/b/1"] = np.ones((5, 4)), np.zeros(5), np.arange(5)
    shared = data(1, 4) + fc("a", "data", spec="param { name: 'w' }") + fc("b", "data", spec="param { name: 'w' }")
    outputs = load_model(write(tmp_path, shared), path).net().forward({"data": np.ones((1, 4), "f4")})
    assert outputs["b"].tolist() == [[4, 5, 6, 7, 8]]


def test_hdf5_never_reads_another_file(tmp_path):
    h5py = pytest.importorskip("h5py")
    (tmp_path / "private").write_bytes(bytes(80))
    with h5py.File(tmp_path / "w.h5", "w") as file:
        file.create_dataset("data/fc/0", (5, 4), "f4", external=[(str(tmp_path / "private"), 0, 80)])
    with pytest.raises(InputError, match="another file"):
        load_model(write(tmp_path, data(1, 4) + fc("fc", "data")), tmp_path / "w.h5")


@pytest.mark.parametrize(("name", "read"), [("w.npz", np.load), ("w.safetensors", safetensors.numpy.load_file)])
def test_exported_weights_are_named_by_layer_and_read_back(cli, tmp_path, weights, name, read):
    files = save(tmp_path, TEXT, weights, old=True)
    assert cli("export", *files, "-o", name).returncode == 0
    written = dict(read(tmp_path / name))
    assert set(written) == {f"{layer}/{i}" for layer, blobs in weights.items() for i in range(len(blobs))}
    np.testing.assert_array_equal(written["fc6/0"], weights["fc6"][0], strict=True)
    assert_same(load_model(files[0], tmp_path / name).net().blobs, weights)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-99])
    with pytest.raises(InputError, match="cannot read the weights"):
        load_model(files[0], tmp_path / name)


def test_a_caffemodel_alone_is_a_model_even_if_it_was_saved_in_training(cli, tmp_path, weights):
    net = parse_prototxt(TEXT, NetParameter())
    for saved in net.layer:
        saved.phase = 0
        for blob in weights.get(saved.name, ()):
            saved.blobs.add(shape={"dim": blob.shape}, data=blob.ravel().tolist())
    net.layer[0].include.add(phase=0)
    (tmp_path / "alone.caffemodel").write_bytes(net.SerializeToString())
    feeds = {"data": np.random.default_rng(0).standard_normal((2, 3, 10, 12), "f4")}
    expected = load_model(*save(tmp_path, TEXT, weights)).net().forward(feeds)["prob"]
    assert np.array_equal(load_model(tmp_path / "alone.caffemodel").net().forward(feeds)["prob"], expected)
    assert cli("verify", "alone.caffemodel", "-b", "numpy", "--fixed-size").returncode == 0
    assert "give the prototxt" in cli("export", "net.caffemodel", "-o", "net.onnx").stderr


@pytest.mark.parametrize("kind", ["InnerProduct", "Unheard"])
def test_a_lone_caffemodel_gives_its_weights_without_shapes_or_known_layers(cli, tmp_path, kind):
    net = parse_prototxt(layer("source", "Data", "", "data label") + fc("fc", "data"), NetParameter())
    net.layer[1].type = kind
    net.layer[1].blobs.add(shape={"dim": [5, 2]}, data=range(10))
    net.layer[1].blobs.add(shape={"dim": [5]}, data=range(5))
    (tmp_path / "lone.caffemodel").write_bytes(net.SerializeToString())
    assert cli("export", "lone.caffemodel", "-o", "w.npz").returncode == 0
    written = np.load(tmp_path / "w.npz")
    assert list(written) == ["fc/0", "fc/1"] and np.array_equal(written["fc/0"], np.arange(10).reshape(5, 2))
    assert cli("export", "lone.caffemodel", "--output", "typo", "-o", "w.npz").returncode == 2

    net.layer[1].blobs[1].data.pop()
    (tmp_path / "lone.caffemodel").write_bytes(net.SerializeToString())
    assert "blob 1 has the shape [5], and 4 values" in cli("export", "lone.caffemodel", "-o", "w.npz").stderr


def test_the_padded_blobs_of_an_old_lone_caffemodel_are_read_back(cli, tmp_path, weights):
    prototxt, path = save(tmp_path, TEXT, weights, old=True)
    assert "four axes" in cli("export", path, "-o", "W.SAFETENSORS").stdout
    assert_same(load_model(prototxt, tmp_path / "W.SAFETENSORS").net().blobs, weights)


@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (np.inf, "infinity")])
def test_weights_that_are_not_finite_are_named_and_the_inputs_are_not_blamed(cli, tmp_path, weights, value, word):
    weights["right"][1][2] = value
    files = save(tmp_path, TEXT, weights)
    for arguments in (["export", *files, "-o", "net.onnx"], ["verify", *files, "-b", "numpy"]):
        done = cli(*arguments)
        assert done.returncode == 2 and "--input" not in done.stderr
        assert f"layer 'right': its blob 1 holds {word} (1 of its 4 values" in done.stderr
    assert cli("export", *files, "-o", "w.npz").returncode == 0


def test_an_infinite_weight_that_leaves_the_tops_finite_is_no_fault(cli, tmp_path):
    blobs = {"bn": [np.zeros(2), np.array([1, np.inf]), np.ones(1)]}
    files = save(tmp_path, data(2, 2) + layer("bn", "BatchNorm", "data"), blobs)
    assert cli("verify", *files, "-b", "numpy").returncode == 0


def test_a_caffemodel_alone_finds_the_fork_by_its_field_numbers(tmp_path):
    net = parse_prototxt(data(2, 3) + layer("p", "Permute", "data"), NetParameter())
    net.layer[1].MergeFromString(b"\xd2\x0c\x02\x08\x01")  # Field 202 holds `order: 1`.
    (tmp_path / "net.caffemodel").write_bytes(net.SerializeToString())
    assert load_model(tmp_path / "net.caffemodel").net().outputs[0].shape == (3, 2)


COLOURS = "".join(
    [
        data(1, 3, 2, 2) + conv("conv", "data", 4),
        layer("sharpen", "Scale", "conv", extra="scale_param { filler { value: 2.5 } }"),
        conv("decode", "sharpen", 2, "kernel_size: 1") + layer("quiet", "Silence", "decode", ""),
    ]
)


def test_blobs_that_a_script_would_set(cli, tmp_path):
    files = save(tmp_path, COLOURS, {"conv": seeded_weights(write(tmp_path, COLOURS))["conv"]})
    with pytest.raises(InputError, match=r"(?s)'decode': its weights are missing.*--blob"):
        load_model(*files).net()
    centres = np.arange(8.0).reshape(2, 4)
    blobs = load_model(*files, blobs={"decode": [centres]}).net().blobs
    assert blobs["sharpen"][0].tolist() == [2.5] * 4 and blobs["decode"][1].tolist() == [0, 0]
    with pytest.raises(InputError, match=r"blob 0 has the shape \[2, 4, 1, 1\], and is given as \[4, 2\]"):
        load_model(*files, blobs={"decode": [centres.T]}).net()
    with pytest.raises(InputError, match="did you mean 'decode'"):
        load_model(*files, blobs={"decod": [centres]})

    np.save(tmp_path / "centres.npy", centres)
    options = ["--blob", "decode/0=centres.npy", "--blob", "sharpen/0=3"]
    assert cli("export", *files, *options, "-o", "w.npz").returncode == 0
    written = np.load(tmp_path / "w.npz")
    assert written["sharpen/0"].tolist() == [3] * 4 and np.array_equal(written["decode/0"][:, :, 0, 0], centres)
    shutil.copy(tmp_path / "centres.npy", tmp_path / "c.npz")
    assert "it is an input" in cli("export", *files, "--blob", "decode/0=c.npz", "-o", "c.npz").stderr
