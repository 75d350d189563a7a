"""Detections are compared soundly: a port that only rounds otherwise passes, and one that is wrong fails."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from conformance import Call, InputError, Rejected
from conformance.backends.registry import golden, golden_like
from conformance.check.compare import tolerance_shares
from conformance.check.expect import from_golden
from conformance.layers.fork import load_forks
from conformance.layers.lookup import define, read_layer
from conformance.layers.tolerance import Tolerance
from conformance.model import load_model
from conformance.schema import NetParameter
from conformance_forks.ssd.detection_output import mistakes

SLACK = 1e-4
FORKS = ["ssd", "textboxes", "refinedet"]
SETTINGS = {"code_type": "CENTER_SIZE", "confidence_threshold": 0.25, "keep_top_k": 40}


def layer(fork, **fields):
    return read_layer(fields, load_forks(fork), bottom_count=3)


@cache
def priors():
    """576 boxes, of which the neighbours overlap by many different amounts."""
    param = {"min_size": [30], "max_size": [50], "aspect_ratio": [2], "variance": [0.1, 0.1, 0.2, 0.2]}
    bottoms = [np.zeros((1, 1, size, size), np.float32) for size in (12, 100)]
    return golden(Call(layer("ssd", type="PriorBox", prior_box_param=param), bottoms)).tops[0]


def detector(seed, fork="ssd", scores="distinct", nms=(), **settings):
    """A call with two images and three classes. Saturated scores are mostly 0 or 1, and crowded ones nearly tie."""
    random, count = np.random.default_rng(seed), priors().shape[2] // 4
    uniform = random.random((2, 3 * count))
    values = {
        "distinct": uniform,
        "saturated": np.clip(3 * uniform - 1.6, 0, 1),
        "crowded": np.round(uniform**4 * 4) / 4 * (1 + SLACK * random.uniform(-2, 2, uniform.shape)),
    }[scores]
    bottoms = [random.normal(size=(2, 4 * count)), values, priors()]
    if fork == "refinedet":
        near = 0.01 * (1 + SLACK * random.uniform(-2, 2, (2, 2 * count)))
        low = near / 2 if scores == "distinct" else near
        bottoms += [np.where(random.random(near.shape) < 0.3, low, 0.9), random.normal(size=(2, 4 * count))]
    param = SETTINGS | settings | {"num_classes": 3, "nms_param": {"nms_threshold": 0.45, "top_k": 60, **dict(nms)}}
    message = layer(fork, type="DetectionOutput", detection_output_param=param)
    return Call(message, [bottom.astype(np.float32) for bottom in bottoms])


def passes(call, top, slack=0.0):
    [nearest] = golden_like(call, [top], slack)
    own = from_golden(call)
    tolerance = replace(own, answer=replace(own.answer, tops=[nearest])).tolerance(("tops", 0))
    allowed = Tolerance(tolerance.rtol + slack, tolerance.atol + 4 * slack * (np.arange(7) > 2))
    return nearest.shape == top.shape and tolerance_shares(nearest, top, allowed).max() <= 1


def shuffled(call, seed):
    """The same candidates in another order, so that ties go another way."""
    order = np.random.default_rng(seed).permutation(call.definition.priors)
    bottoms = [x.reshape(2, len(order), -1)[:, order].reshape(x.shape) for x in call.bottoms]
    return replace(call, bottoms=bottoms)


def perturbed(call, seed):
    random = np.random.default_rng(seed)
    bottoms = [(x * (1 + SLACK * random.uniform(-0.95, 0.95, x.shape))).astype(np.float32) for x in call.bottoms]
    return replace(call, bottoms=bottoms)


@pytest.mark.parametrize("scores", ["distinct", "saturated", "crowded"])
@pytest.mark.parametrize("fork", FORKS)
def test_the_goldens_own_top_comes_back(fork, scores):
    for seed, slack in enumerate([0, SLACK, 0.01]):
        call = detector(seed, fork, scores, keep_top_k=[40, -1, 500][seed])
        tops = golden(call).tops
        assert np.array_equal(golden_like(call, tops, slack)[0], tops[0])


@pytest.mark.parametrize("keep", [-1, 25])
@pytest.mark.parametrize("fork", FORKS)
def test_ties_may_go_any_way(fork, keep):
    for seed in range(4):
        call = detector(seed, fork, "saturated", keep_top_k=keep)
        [top] = golden(shuffled(call, seed)).tops
        assert not np.array_equal(top, golden(call).tops[0])
        assert passes(call, top)


@pytest.mark.parametrize("settings", [{}, {"keep_top_k": -1}, {"keep_top_k": -1, "nms": {"top_k": -1}}], ids=str)
@pytest.mark.parametrize("scores", ["saturated", "crowded"])
@pytest.mark.parametrize("fork", FORKS)
def test_bottoms_that_differ_within_the_slack_pass(fork, scores, settings):
    for seed in range(3):
        call = detector(seed, fork, scores, **settings)
        [top] = golden(perturbed(call, seed)).tops
        assert passes(call, top, SLACK)
        assert not passes(call, top)


@pytest.mark.parametrize("second", [[0.1, 0, 0.4, 0.4], [0.05, 0.05, 0.25, 0.35]], ids=["beside", "inside"])
def test_an_overlap_on_the_threshold_may_go_either_way(second):
    boxes = np.array([[[0, 0, 0.3, 0.4, *second], [1] * 8]], np.float32)  # They overlap by a half.
    bottoms = [np.zeros((1, 8), np.float32), np.array([[0, 0.9, 0, 0.8]], np.float32), boxes]

    def call(threshold):
        param = {"num_classes": 2, "nms_param": {"nms_threshold": threshold}}
        return Call(layer("ssd", type="DetectionOutput", detection_output_param=param), bottoms)

    one, both = (golden(call(threshold)).tops[0] for threshold in (0.4, 0.6))
    assert [passes(call(threshold), one) for threshold in (0.499, 0.5, 0.501)] == [True, True, False]
    assert [passes(call(threshold), both) for threshold in (0.499, 0.5, 0.501)] == [False, True, True]


def test_a_score_on_the_threshold_is_free_only_with_slack():
    call = detector(0, keep_top_k=-1, nms={"top_k": -1})
    call = replace(call, bottoms=[call.bottoms[0], np.maximum(call.bottoms[1] ** 20, 0.25), priors()])
    [top] = mistakes.keeps_the_threshold(call).tops
    assert passes(call, top, SLACK) and not passes(call, top)


def rows_changed(change):
    return lambda call: mistakes.with_rows(call, change)


WRONG = {
    "variances": mistakes.first_variances_only,
    "order of priors": lambda call: golden(
        replace(call, bottoms=[*call.bottoms[:2], shuffled(call, 0).bottoms[2], *call.bottoms[3:]])
    ),
    "higher overlap": lambda call: mistakes.another_threshold(call, 0.5),
    "lower overlap": lambda call: mistakes.another_threshold(call, 0.4),
    "top_k afterwards": mistakes.top_k_after_suppression,
    "across the classes": mistakes.across_the_classes,
    "sorted by score": mistakes.sorted_by_score,
    "missing row": rows_changed(lambda rows: rows[1:]),
    "missing last row": rows_changed(lambda rows: rows[:-1]),
    "repeated row": rows_changed(lambda rows: np.insert(rows, 0, rows[0], axis=0)),
    "reversed": rows_changed(lambda rows: rows[np.lexsort((rows[:, 2], rows[:, 1], rows[:, 0]))]),
    "one row": rows_changed(lambda rows: rows[:1]),
    "nothing": lambda call: mistakes.suppressing(call, top_k=0),
}


@pytest.mark.parametrize("slack", [0, SLACK])
@pytest.mark.parametrize("name", WRONG)
@pytest.mark.parametrize("fork", FORKS)
def test_a_wrong_port_fails(fork, name, slack):
    for seed in range(2):
        call = detector(seed, fork, keep_top_k=-1)
        assert not passes(call, WRONG[name](call).tops[0], slack)


@pytest.mark.parametrize("name", ["variances", "higher overlap", "lower overlap", "missing row", "one row", "nothing"])
def test_saturated_scores_excuse_no_wrong_port(name):
    call = detector(0, scores="saturated", keep_top_k=-1, nms={"top_k": -1})
    assert not passes(call, WRONG[name](call).tops[0], SLACK)


@pytest.mark.parametrize("keep", [-1, 25])
def test_more_ties_than_top_k_do_not_excuse_finding_little(keep):
    call = detector(0, scores="saturated", keep_top_k=keep)
    assert not passes(call, mistakes.suppressing(call, limit=5).tops[0], SLACK)


@pytest.mark.parametrize("fork", FORKS)
def test_any_top_gets_only_the_goldens_values(fork):
    call = detector(0, fork)
    [own] = golden(call).tops
    spoiled = [np.where(np.arange(7) == column, value, own) for column in (0, 2, 4) for value in (np.nan, np.inf)]
    shapes = [(), (0, 7), (3,), (2, 5), (1, 1, 9, 7)]
    for theirs in [[], *([top] for top in [*spoiled, own * 1.01, np.tile(own, 30), *map(np.ones, shapes)])]:
        assert np.array_equal(golden_like(call, theirs, 0)[0], own)


@pytest.mark.parametrize("classes", [2, 21])
def test_the_example_scores_give_each_limit_work(classes):
    param = SETTINGS | {"num_classes": classes, "keep_top_k": 60, "nms_param": {"nms_threshold": 0.45, "top_k": 50}}
    message, count = layer("ssd", type="DetectionOutput", detection_output_param=param), priors().shape[2] // 4
    definition = define(message, [(1, 4 * count), (1, classes * count), priors().shape])
    scores = definition.example_bottom(1, (1, 3, 100, 100))
    assert len(np.unique(scores)) == scores.size
    call = Call(message, [np.zeros((1, 4 * count), np.float32), scores, priors()])
    assert not definition.finds_nothing(golden(call).tops)
    wrong = [mistakes.never_suppresses, mistakes.ignores_top_k]
    if classes > 2:
        wrong.append(mistakes.keep_top_k_for_each_class)
    assert not any(passes(call, mistake(call).tops[0], SLACK) for mistake in wrong)


def test_priors_that_do_not_fit_the_predictions_are_rejected():
    with pytest.raises(Rejected, match="288 priors need 1152 offsets"):
        define(detector(0).layer, [(1, 2304), (1, 1728), (1, 2, 1152)])


@pytest.mark.parametrize("name", ["torch", "onnx", "onnx-inference"])
@pytest.mark.parametrize("fork", FORKS)
def test_the_backends_agree_on_many_candidates(backend, fork, name):
    adaptive = {"top_k": 300} if fork == "textboxes" else {"top_k": 300, "nms_threshold": 0.8, "eta": 0.9}
    for call in (detector(0, fork, "saturated"), detector(1, fork, keep_top_k=-1, nms=adaptive)):
        assert passes(call, backend(name).run(call).tops[0])


@pytest.mark.parametrize("fork", FORKS)
def test_an_exported_graph_takes_any_batch(backend, fork):
    backend("onnx")
    from conformance_onnx.inference import inference_graph
    from conformance_onnx.session import run_model

    call = detector(0, fork)
    model = inference_graph(call)
    for entry in model.graph.input:
        if entry.name != "bottom_2":
            entry.type.tensor_type.shape.dim[0].dim_param = "N"
    for images, factor in (([1], 1), ([1, 0, 1], 1), ([0, 1, 0], 0)):
        bottoms = [x if i == 2 else x[images] * np.float32(factor) for i, x in enumerate(call.bottoms)]
        [top] = run_model(model, {f"bottom_{i}": x for i, x in enumerate(bottoms)}).values()
        assert passes(replace(call, bottoms=bottoms), top)


def net_file(write, layers):
    return write('input: "data" input_shape { dim: 1 dim: 2 dim: 1 dim: 1 }\n' + layers, "net.prototxt")


def test_a_normalize_without_weights_is_filled_only_if_its_prototxt_says_how(write, tmp_path):
    weights = tmp_path / "net.caffemodel"
    weights.write_bytes(NetParameter(layer=[{"name": "renamed", "blobs": [{"data": [20]}]}]).SerializeToString())

    def net(fields):
        text = f'layer {{ name: "norm" type: "Normalize" bottom: "data" top: "norm" {fields} }}'
        return load_model(net_file(write, text), weights).net()

    assert net("norm_param { scale_filler { value: 20 } }").blobs["norm"][0] == 20
    with pytest.raises(InputError, match="missing"):
        net("")


def test_a_cut_net_keeps_what_overwrites_the_bottom_of_a_permute_that_moves_nothing(write):
    """Such a Permute's top shares its bottom's memory, so the ReLU changes `early` too."""
    layers = """
        layer { name: "early" type: "Power" bottom: "data" top: "early" }
        layer { name: "same" type: "Permute" bottom: "early" top: "same" permute_param { order: 0 order: 1 } }
        layer { name: "relu" type: "ReLU" bottom: "same" top: "same" }
    """
    net = load_model(net_file(write, layers), outputs=["early"]).net()
    assert net.forward({"data": np.float32([-1, 2]).reshape(1, 2, 1, 1)})["early"].ravel().tolist() == [0, 2]
