"""The YOLO detectors forgive what rounding decides, and nothing else."""

from dataclasses import replace

import numpy as np
import pytest

from bundled import kind_of, run_cases_of
from conformance import Backend, Call, Undefined, define
from conformance.backends.registry import golden
from conformance.layers.lookup import read_layer
from conformance_numpy import NumpyBackend
from conformance_numpy.mistakes import golden_as

LAYERS = {
    "Yolov3DetectionOutput": (
        {"num_classes": 20, "biases": [81, 82, 135, 169, 344, 319], "mask": [0, 1, 2] * 2, "anchors_scale": [32, 16]},
        [(1, 75, 10, 10), (1, 75, 20, 20)],
    ),
    "YoloDetectionOutput": ({"num_classes": 20, "num_box": 2, "biases": [1, 1.2, 9, 5]}, [(1, 50, 13, 13)]),
}
each_detector = pytest.mark.parametrize("layer", LAYERS)


def layer_with(layer, **fields):
    return read_layer({"type": layer, f"{kind_of(f'mobilenet-yolo:{layer}').prefix()}_param": fields})


def example(layer, **fields):
    param, shapes = LAYERS[layer]
    message = layer_with(layer, **param, **fields)
    return Call(message, [define(message, shapes).example_bottom(i, (1, 3, 320, 320)) for i in range(len(shapes))])


def is_allowed(call, tops):
    (nearest,) = NumpyBackend().run_like(call, tops, 0.0)
    return nearest.shape == tops[0].shape and np.allclose(nearest, tops[0], rtol=1e-5, atol=1e-6)


@each_detector
def test_the_example_has_many_boxes_of_which_some_suppress_others(layer):
    kept, candidates = (golden(example(layer, confidence_threshold=0.3, nms_threshold=nms)).tops for nms in (0.45, 2))
    assert not example(layer).definition.finds_nothing(kept)
    assert 10 <= kept[0].shape[2] < 0.8 * candidates[0].shape[2]


@each_detector
def test_a_box_may_cross_the_threshold_by_rounding_but_not_by_more(layer):
    scores = golden(example(layer, confidence_threshold=0.3)).tops[0][0, 0, :, 2]
    call = example(layer, confidence_threshold=float(scores[8]))

    def with_threshold(factor):
        return golden(example(layer, confidence_threshold=float(scores[8]) * factor)).tops

    below, above = with_threshold(1 - 3e-7), with_threshold(1 + 3e-7)
    assert (below[0].shape[2], above[0].shape[2]) == (9, 8)
    assert is_allowed(call, below) and is_allowed(call, above)
    assert not is_allowed(call, [above[0][:, :, :-1]])
    assert not is_allowed(example(layer, confidence_threshold=float(scores[8]) * 1.0001), below)


@each_detector
def test_only_equal_scores_may_swap(layer):
    call = example(layer, confidence_threshold=0.1)
    assert not is_allowed(call, [golden(call).tops[0][:, :, ::-1]])
    tied = replace(call, bottoms=[np.zeros_like(x) for x in call.bottoms], layer=example(layer).layer)
    assert is_allowed(tied, [golden(tied).tops[0][:, :, ::-1]])


@each_detector
def test_a_slightly_wrong_suppression_fails_the_cases(layer):
    class Port(Backend):
        def run(self, call):
            settings = call.definition.suppression
            return golden_as(call, suppression=replace(settings, threshold=settings.threshold * 1.02))

    assert "fail" in {result.status for result in run_cases_of(f"mobilenet-yolo:{layer}", Port(), "1.0")}


def test_gaussian_boxes_have_no_answer():
    with pytest.raises(Undefined, match="gaussian_box"):
        example("Yolov3DetectionOutput", gaussian_box=True)


def test_an_upsample_with_one_bottom_is_this_one():
    layer = define('type: "Upsample" upsample_param { scale: 2 }', [(1, 2, 3, 4)])
    assert (layer.fork.name, layer.top_shapes) == ("mobilenet-yolo", [(1, 2, 6, 8)])
