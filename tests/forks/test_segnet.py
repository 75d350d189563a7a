"""Which BN a layer is read as, what has no answer, and un-pooling by the mask of a real Pooling."""

import numpy as np
import pytest

from conformance import Call, Undefined
from conformance.backends.registry import golden
from conformance.layers.lookup import AmbiguousLayer, define, read_layer
from conformance.model import load_model

IMAGE = (1, 2, 5, 7)
UNPOOLING = """
input: "data" input_shape { dim: 1 dim: 2 dim: 5 dim: 7 }
layer { name: "pool" type: "Pooling" bottom: "data" top: "pool" top: "mask" pooling_param { kernel_size: 2 stride: 2 } }
layer { name: "up" type: "Upsample" bottom: "pool" bottom: "mask" top: "up"
        upsample_param { scale: 2 upsample_h: 5 upsample_w: 7 } }
"""


@pytest.mark.parametrize(
    ("fields", "prefix"),
    [("bn_mode: LEARN", "segnet_bn"), ("scale_filler {}", "segnet_bn"), ("frozen: true", "pspnet_bn")],
)
def test_a_bn_is_told_by_its_fields(fields, prefix):
    assert define(f'type: "BN" bn_param {{ {fields} }}', [IMAGE]).prefix() == prefix


def test_a_bn_without_a_telling_field_needs_a_fork():
    with pytest.raises(AmbiguousLayer, match="--fork"):
        define('type: "BN"', [IMAGE])
    assert define('type: "BN"', [IMAGE], forks=["segnet"]).prefix() == "segnet_bn"


def test_sampling_in_test_is_random():
    layer = read_layer('type: "Dropout" dropout_param { sample_weights_test: true }')
    assert set(golden(Call(layer, [np.ones((1, 4, 8, 8), np.float32)])).tops[0].flat) == {0, 2}


def test_learn_has_no_answer_on_a_constant_channel():
    layer, blob = read_layer('type: "BN" bn_param { bn_mode: LEARN }'), np.ones((1, 2, 1, 1), np.float32)
    with pytest.raises(Undefined, match="rounding decides its variance"):
        golden(Call(layer, [np.full(IMAGE, 0.3, np.float32)], [blob, blob]))


def test_the_index_of_an_empty_window_has_no_answer():
    layer = read_layer('type: "Upsample"', bottom_count=2)
    with pytest.raises(Undefined, match="negative index"):
        golden(Call(layer, [np.ones(IMAGE, np.float32), np.full(IMAGE, -1, np.float32)]))


def test_each_maximum_returns_to_its_cell_of_an_odd_plane(tmp_path):
    (tmp_path / "net.prototxt").write_text(UNPOOLING)
    data = np.arange(1, 71, dtype=np.float32).reshape(IMAGE)
    is_last_of_its_window = np.outer([0, 1, 0, 1, 1], [0, 1, 0, 1, 0, 1, 1])
    top = load_model(tmp_path / "net.prototxt").net().forward({"data": data})["up"]
    assert np.array_equal(top, data * is_last_of_its_window)
