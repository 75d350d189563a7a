"""A data layer's `transform_param`, and image files as inputs."""

import json
import os
import subprocess

import numpy as np
import onnxruntime
import pytest

from conformance import InputError
from conformance.backends.caffe_install import caffe_python
from conformance.model import load_model
from conformance.model.verify.inputs import read_inputs
from conformance.schema import message_class
from conformance.testing import assert_matches
from model.nets import caffemodel, conv, data, fc, layer, write

cv2 = pytest.importorskip("cv2")

TRUNK = conv("conv", "data", 4) + layer("relu", "ReLU", "conv", "conv") + fc("fc", "conv")
MEANS = "mean_value: [104, 117, 123] scale: 0.017"
IN_CAFFE = """
import caffe, json, sys
net = caffe.Net(sys.argv[1], caffe.TEST)
net.forward()
print(json.dumps(net.blobs['data'].data.tolist()))
"""


def model_files(folder, transform, image_param=""):
    """The net reads image.png, which has 11 rows and 14 columns. Its mean file is of that size too."""
    random = np.random.default_rng(0)
    cv2.imwrite(str(folder / "image.png"), random.integers(0, 256, (11, 14, 3), np.uint8))
    (folder / "list.txt").write_text("image.png 0\n")
    mean = message_class("BlobProto")(num=1, channels=3, height=11, width=14, data=random.uniform(0, 255, 462).tolist())
    (folder / "mean.binaryproto").write_bytes(mean.SerializeToString())
    fields = f"transform_param {{ {transform} }} image_data_param {{ source: 'list.txt' batch_size: 1 {image_param} }}"
    prototxt = write(folder, layer("images", "ImageData", "", "data label", fields) + TRUNK)
    model = load_model(prototxt)
    raw = read_inputs(model, {}, [("data", folder / "image.png")]).given["data"][0]
    prepared = model.preprocessing["data"].convention(raw.shape).apply(raw)
    net = model.net({"data": prepared.shape})
    (folder / "net.caffemodel").write_bytes(caffemodel(net.blobs))
    return (prototxt, folder / "net.caffemodel"), raw, prepared, net


TRANSFORMS = [
    (MEANS, ""),
    (f"{MEANS} crop_size: 8", ""),
    ("mean_file: 'mean.binaryproto' crop_size: 6 scale: 0.5", ""),
    ("mean_file: 'mean.binaryproto'", ""),
    ("mean_value: 100 crop_size: 5", "new_height: 8 new_width: 9 is_color: false"),
    ("", "new_height: 17 new_width: 7 scale: 0.25 crop_size: 4"),  # These count only in the old `layers`.
]


@pytest.mark.caffe
@pytest.mark.parametrize(("transform", "image_param"), TRANSFORMS)
def test_an_image_becomes_what_caffes_image_layer_gives(backend, tmp_path, transform, image_param):
    backend("caffe")
    files, _, prepared, _ = model_files(tmp_path, transform, image_param)
    command, quiet = [caffe_python(), "-c", IN_CAFFE, files[0]], {**os.environ, "GLOG_minloglevel": "2"}
    theirs = json.loads(subprocess.run(command, cwd=tmp_path, env=quiet, capture_output=True, check=True).stdout)
    np.testing.assert_array_equal(prepared, np.float32(theirs), strict=True)


@pytest.mark.parametrize(("transform", "image_param"), TRANSFORMS[1:3])
@pytest.mark.slow
def test_export_must_be_told_and_verify_says_which(cli, tmp_path, transform, image_param):
    files, raw, prepared, net = model_files(tmp_path, transform, image_param)
    export = ("export", *files, "--input", "image.png", "-o", "net.onnx")
    refused = cli(*export)
    assert refused.returncode == 2 and "--transform include" in refused.stderr
    for choice, fed in (("include", raw), ("omit", prepared)):
        assert cli(*export, "--transform", choice).returncode == 0
        (scores,) = onnxruntime.InferenceSession(tmp_path / "net.onnx").run(None, {"data": fed})
        np.testing.assert_allclose(scores, net.forward({"data": prepared})["fc"], rtol=1e-4, atol=1e-4)
        for given in ((), ("--input", "image.png")):
            done = cli("verify", *files, "--onnx", "net.onnx", *given)
            assert done.returncode == 0 and f"The port {choice}s transform_param" in done.stdout


def test_means_in_the_wrong_order_are_named(tmp_path):
    torch = pytest.importorskip("torch")
    files, _, _, net = model_files(tmp_path, MEANS)
    (weight, bias), dense = (map(torch.from_numpy, net.blobs[name]) for name in ("conv", "fc"))
    dense = list(dense)

    def port(means):
        def forward(x):
            x = (torch.from_numpy(x) - torch.tensor(means).view(3, 1, 1)) * 0.017
            return torch.nn.functional.linear(torch.conv2d(x, weight, bias, 1, 1).relu().flatten(1), *dense)

        return forward

    inputs = {"data": tmp_path / "image.png"}
    assert any("includes" in note for note in assert_matches(port([104.0, 117, 123]), *files, inputs=inputs).notes)
    with pytest.raises(AssertionError, match=r"(?s)layer: data \(Input\).*mean 123, 117, 104.*means in reverse order"):
        assert_matches(port([123.0, 117, 104]), *files, inputs=inputs)


def test_a_missing_mean_file_blocks_only_its_inclusion(cli, tmp_path):
    files, *_ = model_files(tmp_path, "mean_file: 'mean.binaryproto' crop_size: 6")
    (tmp_path / "mean.binaryproto").unlink()
    assert "mean.binaryproto is missing" in cli("export", *files, "--transform", "include", "-o", "net.onnx").stderr
    assert cli("export", *files, "--transform", "omit", "-o", "net.onnx").returncode == 0
    assert cli("verify", *files, "--onnx", "net.onnx").returncode == 0


def test_the_old_layers_have_the_fields_in_another_place(tmp_path):
    text = (
        'layers { type: DATA top: "data" data_param { scale: 0.5 } } layers { type: RELU bottom: "data" top: "relu" }'
    )
    assert load_model(write(tmp_path, text)).preprocessing["data"].convention((1, 1, 2, 2)).scale == (0.5,)


def test_an_image_is_resized_to_the_declared_input(tmp_path):
    cv2.imwrite(str(tmp_path / "red.png"), np.full((30, 20, 3), (0, 0, 255), np.uint8))
    model = load_model(write(tmp_path, data(10, 3, 5, 7) + TRUNK))
    (image,) = read_inputs(model, {}, [("data", tmp_path / "red.png")]).given["data"]
    assert image.shape == (1, 3, 5, 7) and image[0, :, 0, 0].tolist() == [0, 0, 255]
    with pytest.raises(InputError, match=r"net\.prototxt: it is neither a \.npy file nor an image"):
        read_inputs(model, {}, [("data", model.path)])
