"""ProposalLayer and the two poolings of its regions, beyond what the bundled cases show."""

from dataclasses import replace

import numpy as np
import pytest

from bundled import cases_of
from conformance import Backend, Call, Rejected, define
from conformance.backends.registry import golden
from conformance.check.judge import Terms, judge
from conformance.check.prepare import prepare
from conformance.layers.lookup import read_layer
from conformance_numpy import NumpyBackend
from conformance_numpy.mistakes import golden_as

IMAGE = (1, 3, 224, 320)
POOLINGS = [
    'type: "ROIPooling" roi_pooling_param { pooled_h: 3 pooled_w: 2 spatial_scale: 0.0625 }',
    'type: "PSROIPooling" psroi_pooling_param { output_dim: 2 group_size: 3 spatial_scale: 0.0625 }',
]


def proposal(param_str="feat_stride: 16"):
    fields = {"module": "rpn.proposal_layer", "layer": "ProposalLayer", "param_str": param_str}
    return read_layer({"type": "Python", "python_param": fields})


def example():
    layer = define(proposal(), [(1, 18, 14, 20), (1, 36, 14, 20), (1, 3)])
    return Call(layer.layer, [layer.example_bottom(i, IMAGE) for i in range(3)])


def is_allowed(call, tops):
    (nearest,) = NumpyBackend().run_like(call, tops, 0.0)
    return nearest.shape == tops[0].shape and np.allclose(nearest, tops[0], atol=1e-3)


def test_the_example_has_many_regions_within_the_image():
    (rois,) = golden(example()).tops
    assert len(rois) > 100 and rois.max(axis=0)[3:].tolist() == [319, 223]


def test_equal_scores_may_go_in_any_order_and_others_may_not():
    call = example()
    tied = replace(call, bottoms=[np.round(call.bottoms[0] * 4) / 4, *call.bottoms[1:]])
    shuffled = replace(call, bottoms=[tied.bottoms[0] + call.bottoms[0] / 100, *call.bottoms[1:]])
    assert not np.array_equal(golden(shuffled).tops[0], golden(tied).tops[0])
    assert is_allowed(tied, golden(shuffled).tops)
    assert not is_allowed(call, golden(tied).tops)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("crowded[s=test]", {"top_k": None}),
        ("crowded[s=train]", {"top_k": None}),
        ("crowded[s=train]", {"top_k": 6000}),
        ("limit[phase=TEST]", {"limit": 301}),
        ("faster-r-cnn[phase=TEST]", {"threshold": 0.705}),
    ],
    ids=str,
)
def test_a_wrong_suppression_fails_its_case(name, change):
    class Port(Backend):
        def run(self, call):
            return golden_as(call, suppression=replace(call.definition.suppression, **change))

    cases = {case.id: case for case in cases_of("faster-rcnn:rpn.proposal_layer.ProposalLayer")}
    (result,) = judge(prepare(cases[f"proposal/{name}"], "1.0"), Port(), "wrong", Terms()).results
    assert result.status == "fail"


def test_a_key_that_is_ignored_is_named_when_the_shapes_do_not_fit():
    layer = proposal("{feat_stride: 16, ratios: [0.333, 0.5, 0.667, 1, 1.5, 2, 3], scales: [2, 3, 5, 9, 16, 32]}")
    with pytest.raises(Rejected, match="ignores ratios in param_str"):
        define(layer, [(1, 84, 4, 5), (1, 168, 4, 5), (1, 3)])


@pytest.mark.parametrize("text", POOLINGS)
def test_example_regions_lie_within_the_image(text):
    rois = define(text, [(2, 18, 14, 20), (50, 5)]).example_bottom(1, (2, *IMAGE[1:]))
    assert set(rois[:, 0]) == {0, 1}
    assert (rois >= 0).all() and (rois[:, 1:3] < rois[:, 3:]).all() and (rois[:, 3:] <= [319, 223]).all()


@pytest.mark.parametrize("text", POOLINGS)
def test_an_inference_graph_takes_any_number_of_regions_on_any_map(backend, text):
    backend("onnx")
    from conformance_onnx.graph import Graph
    from conformance_onnx.layers import build_layer
    from conformance_onnx.session import run_model

    g, layer = Graph(inference=True), define(text, [(1, 18, 4, 4), (1, 5)])
    (top,), _ = build_layer(g, layer, g.input("x", ("n", 18, "h", "w")), g.input("rois", ("rows", 5)))
    g.output("top", top)
    x = np.random.default_rng(0).standard_normal((2, 18, 14, 20), np.float32)
    rois = define(text, [x.shape, (37, 5)]).example_bottom(1, IMAGE)
    (expected,) = golden(Call(layer.layer, [x, rois])).tops
    np.testing.assert_allclose(run_model(g.model(), {"x": x, "rois": rois})["top"], expected, atol=1e-6)
