"""Nets that the real Caffe saves and runs: the golden and the exported graph must give its outputs."""

import os
import subprocess
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

from conformance.backends.caffe_install import caffe_python
from conformance.model import load_model
from conformance.model.verify.export import export_graph
from model.nets import CLASSIC, RESIDUAL, caffemodel, conv, data, fc, layer, pool, seeded_weights, write

pytestmark = pytest.mark.caffe

SHARED = "param { name: 'w' } param { name: 'b' }"
V1 = """
input: "data" input_dim: 2 input_dim: 3 input_dim: 7 input_dim: 6
layers { name: "conv" type: CONVOLUTION bottom: "data" top: "conv" blobs_lr: 1 blobs_lr: 2
         convolution_param { num_output: 4 kernel_size: 3 } }
layers { name: "tanh" type: TANH bottom: "conv" top: "conv" }
layers { name: "a" type: INNER_PRODUCT bottom: "conv" top: "a" param: "w" inner_product_param { num_output: 3 } }
layers { name: "b" type: INNER_PRODUCT bottom: "conv" top: "b" param: "w" inner_product_param { num_output: 3 } }
layers { name: "prob" type: SOFTMAX bottom: "b" top: "prob" exclude { phase: TRAIN } }
"""
START = data(2, 3, 6, 6) + conv("x", "data", 4) + conv("y", "data", 4)


def eltwise_in_place(params):
    return START + layer("e", "Eltwise", "x y", "x", f"eltwise_param {{ {params} }}")


NETS = {
    "residual": RESIDUAL,
    "classic": CLASSIC,
    "v1": V1,
    "siamese": data(2, 6) + data(2, 6, name="twin") + fc("a", "data", spec=SHARED) + fc("b", "twin", spec=SHARED),
    "segmentation": START
    + pool("small", "x")
    + layer("up", "Deconvolution", "small", extra="convolution_param { num_output: 2 kernel_size: 4 stride: 2 }")
    + layer("crop", "Crop", "up data", extra="crop_param { offset: 1 }"),
    "write-through-a-flatten": START
    + layer("flat", "Flatten", "x")
    + layer("before", "Sigmoid", "x")
    + layer("relu", "ReLU", "flat", "flat")
    + layer("after", "Eltwise", "x y"),
    "write-through-a-split": START + layer("s", "Split", "x", "a b") + layer("tanh", "TanH", "a", "a"),
    "sum-in-place": eltwise_in_place("coeff: 2 coeff: 3"),
    "max-in-place": eltwise_in_place("operation: MAX"),
    "product-in-place": eltwise_in_place("operation: PROD"),
    "chain-in-place": START
    + "".join(layer(kind, kind, "x", "x") for kind in ("MVN", "ELU", "Bias", "BNLL", "Log", "Exp", "Power", "Softmax"))
    + layer("threshold", "Threshold", "y", "y"),
    "input-in-place": data(2, 3) + layer("relu", "ReLU", "data", "data") + fc("fc", "data"),
    "constant-and-silence": START
    + layer("c", "DummyData", "", extra="dummy_data_param { shape { dim: [2, 1, 6, 6] } data_filler { value: 2 } }")
    + layer("padded", "Concat", "x c")
    + layer("hush", "Silence", "y", ""),
    "stages": START
    + layer("on", "ReLU", "x", extra="include { stage: 'on' }")
    + layer("off", "ReLU", "y", extra="exclude { stage: 'on' }"),
}


def in_caffe(backend, prototxt, weights):
    """Caffe's inputs and outputs."""
    backend("caffe")
    answer, script = prototxt.with_suffix(".npz"), Path(__file__).with_name("in_caffe.py")
    command = [caffe_python(), script, prototxt, weights, answer, "on"]
    subprocess.run(command, check=True, env={**os.environ, "GLOG_minloglevel": "2"})
    with np.load(answer) as arrays:
        return [{key[len(role) :]: arrays[key] for key in arrays if key.startswith(role)} for role in ("in ", "out ")]


def assert_same(actual, expected):
    assert list(actual) == sorted(expected)
    for name, values in expected.items():
        np.testing.assert_allclose(actual[name], values, rtol=1e-4, atol=1e-5 * np.abs(values).max(), strict=True)


@pytest.mark.parametrize("name", NETS)
def test_a_model_that_caffe_saved(backend, tmp_path, name):
    prototxt, weights, graph = write(tmp_path, NETS[name]), tmp_path / "net.caffemodel", tmp_path / "net.onnx"
    feeds, expected = in_caffe(backend, prototxt, weights)
    model = load_model(prototxt, weights, stages=["on"])
    assert_same(model.net().forward(feeds), expected)
    assert export_graph(model, graph).exit_status == 0
    session = onnxruntime.InferenceSession(graph)
    assert_same(dict(zip((output.name for output in session.get_outputs()), session.run(None, feeds))), expected)


def test_old_weights_that_disagree_on_a_shared_blob(backend, tmp_path):
    prototxt, weights = write(tmp_path, NETS["siamese"]), tmp_path / "net.caffemodel"
    blobs = seeded_weights(prototxt)["a"]
    weights.write_bytes(caffemodel({"b": blobs, "a": [2 * blob for blob in blobs]}, old=True, double=True))
    feeds, expected = in_caffe(backend, prototxt, weights)
    assert_same(load_model(prototxt, weights).net().forward(feeds), expected)
