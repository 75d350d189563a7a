"""The inputs of an integer operator are read by its specification, so that no zero point is taken for a weight."""

import numpy as np
import pytest

from conformance.model import load_model
from conformance.model.verify.graph import verify_graph
from conformance.model.verify.inputs import Inputs
from model.nets import conv, data, save, seeded_weights, write
from model.test_causes import write_int8


@pytest.mark.parametrize("form", ["QDQ", "QOperator"])
@pytest.mark.parametrize(("error", "status"), [(0, 0), (0.2, 1)])
def test_a_convolution_of_pixels_is_held_to_its_weights(tmp_path, form, error, status):
    text, random = data(1, 3, 12, 12) + conv("conv", "data", 8), np.random.default_rng(0)
    weights, image = seeded_weights(write(tmp_path, text)), random.uniform(0, 255, (1, 3, 12, 12)).astype("f4")
    model = load_model(*save(tmp_path, text, weights))
    kernel, bias = weights["conv"]
    off = {"conv": [kernel * (1 + error * random.choice([-1, 1], kernel.shape)).astype("f4"), bias]}
    graph = write_int8(tmp_path, load_model(*save(tmp_path, text, off, "port")), image, form)
    assert verify_graph(model, graph, Inputs(given={"data": [image]})).exit_status == status
