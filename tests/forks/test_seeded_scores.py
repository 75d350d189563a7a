"""Each setting of each detector decides a row in some set of seeded scores, whichever way it is wrong."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from bundled import kind_of
from conformance import Call, define
from conformance.backends.registry import golden, golden_like
from conformance.layers.fork import load_forks
from conformance.layers.lookup import read_layer
from conformance_numpy.mistakes import golden_as

IMAGE = (1, 3, 400, 480)


def ssd(fork, classes, extra_bottoms=(), **nms):
    """Priors of two sizes on a grid of 20 by 20, with so many that `keep_top_k` hides the rest under random scores."""
    random = np.random.default_rng(0)
    centres = np.tile((np.indices((20, 20)).reshape(2, -1).T + 0.5) / 20, (2, 1))
    halves = np.repeat([0.04, 0.2], 400)[:, None]
    priors = np.stack([np.hstack([centres - halves, centres + halves]), np.tile([0.1, 0.1, 0.2, 0.2], (800, 1))])
    bottoms = [random.normal(size=(1, 3200)), np.zeros((1, 800 * classes)), priors.reshape(1, 2, -1)]
    bottoms += [random.uniform(size=(1, 800 * each)) for each in extra_bottoms]
    param = {"num_classes": classes, "code_type": "CENTER_SIZE", "confidence_threshold": 0.2, "keep_top_k": 50}
    param |= {"nms_param": {"nms_threshold": 0.45, "top_k": 100} | nms}
    param |= {"objectness_score": 0.01} if extra_bottoms else {}
    layer = read_layer({"type": "DetectionOutput", "detection_output_param": param}, load_forks(fork), len(bottoms))
    return Call(layer, [bottom.astype(np.float32) for bottom in bottoms])


def from_examples(fields, shapes):
    layer = define(read_layer(fields), shapes)
    return Call(layer.layer, [layer.example_bottom(index, IMAGE) for index in range(len(shapes))])


def yolo(kind, **param):
    param |= {"num_classes": 3, "num_box": 2, "confidence_threshold": 0.3, "nms_threshold": 0.45}
    return from_examples({"type": kind, f"{kind_of(f'mobilenet-yolo:{kind}').prefix()}_param": param}, [(1, 16, 9, 9)])


def proposal():
    fields = {"module": "rpn.proposal_layer", "layer": "ProposalLayer", "param_str": "feat_stride: 16"}
    return from_examples({"type": "Python", "python_param": fields}, [(1, 18, 25, 30), (1, 36, 25, 30), (1, 3)])


SSD = ["min_score", "threshold", "top_k", "keep_top_k"]
YOLOV3 = {"biases": [81, 82, 135, 169], "mask": [0, 1], "anchors_scale": [32], "mask_group_num": 1}
DETECTORS = {
    "ssd": (lambda: ssd("ssd", 2), SSD),
    "ssd-classes": (lambda: ssd("ssd", 4), SSD),
    "ssd-eta": (lambda: ssd("ssd", 2, nms_threshold=0.8, eta=0.95), [*SSD, "eta"]),
    "textboxes": (lambda: ssd("textboxes", 2), SSD),
    "refinedet": (lambda: ssd("refinedet", 3, (2, 4)), [*SSD, "objectness_score"]),
    "yolo": (lambda: yolo("YoloDetectionOutput", biases=[1, 1.2, 9, 5]), SSD[:2]),
    "yolov3": (lambda: yolo("Yolov3DetectionOutput", **YOLOV3), SSD[:2]),
    "proposal": (proposal, ["threshold", "top_k", "limit", "min_size"]),
}


@cache
def calls_of(detector):
    call = DETECTORS[detector][0]()
    kind = type(call.definition)
    module = kind.fork.part(kind.type_name(), "scores") or kind.based_on.fork.part(kind.type_name(), "scores")
    sets = [changed for _, changed in module.score_sets(call.definition, *call.bottoms)]
    return [replace(call, bottoms=[each.get(i, bottom) for i, bottom in enumerate(call.bottoms)]) for each in sets]


def with_setting_off(call, setting, direction):
    """The top with a count that is off by one, or with another number that is off by 1%."""
    layer = call.definition
    own = getattr(layer if hasattr(layer, setting) else layer.suppression, setting)
    other = own + direction if isinstance(own, int) else own * (1 + direction / 100)
    if setting == "keep_top_k":
        return golden_as(call, keep_top_k=other, suppression=replace(layer.suppression, limit=other)).tops
    if hasattr(layer, setting):
        return golden_as(call, **{setting: other}).tops
    return golden_as(call, suppression=replace(layer.suppression, **{setting: other})).tops


@pytest.mark.parametrize("direction", [-1, 1])
@pytest.mark.parametrize(("detector", "setting"), [(name, each) for name in DETECTORS for each in DETECTORS[name][1]])
def test_a_setting_that_is_a_little_off_changes_a_row_beyond_rounding(detector, setting, direction):
    def shows(call):
        theirs = with_setting_off(call, setting, direction)
        if np.array_equal(theirs[0], golden(call).tops[0]):
            return False
        nearest = golden_like(call, theirs, 1e-5)[0]
        return nearest.shape != theirs[0].shape or not np.allclose(nearest, theirs[0], atol=1e-3)

    assert any(map(shows, calls_of(detector)))
