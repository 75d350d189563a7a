"""A detector's graph is compared soundly: rounding may reorder its rows, and a wrong decoding or selection fails."""

import numpy as np
import pytest

from conformance import InputError
from conformance.model import load_model
from conformance.model.verify.export import export_graph
from conformance.model.verify.graph import verify_graph
from conformance.testing import assert_matches
from conformance_forks.ssd.detection_output import onnx as ssd_onnx
from model.nets import conv, data, layer, save, seeded_weights, write


def head(name, outputs):
    text = conv(name, "trunk", outputs) + layer(
        f"{name}_p", "Permute", name, extra="permute_param { order: [0, 2, 3, 1] }"
    )
    return text + layer(f"{name}_f", "Flatten", f"{name}_p")


PRIORS = "prior_box_param { min_size: 8 max_size: 14 aspect_ratio: 2 variance: [0.1, 0.1, 0.2, 0.2] }"
SELECTION = """detection_output_param {
    num_classes: 3 code_type: CENTER_SIZE keep_top_k: 60 confidence_threshold: 0.4
    nms_param { nms_threshold: 0.45 top_k: 100 }
}"""
SSD = "".join(
    [
        data(1, 3, 24, 24)
        + conv("trunk", "data", 4, "kernel_size: 4 stride: 4")
        + layer("tanh", "TanH", "trunk", "trunk"),
        head("loc", 16) + head("conf", 12) + layer("priors", "PriorBox", "trunk data", extra=PRIORS),
        layer("rows", "Reshape", "conf_f", extra="reshape_param { shape { dim: [0, -1, 3] } }"),
        layer("prob", "Softmax", "rows", extra="softmax_param { axis: 2 }") + layer("scores", "Flatten", "prob"),
        layer("boxes", "DetectionOutput", "loc_f scores priors", extra=SELECTION),
    ]
)


def weights_of(folder, scores):
    """`silent` finds nothing on any input, and `saturated` has many equal scores."""
    weights = seeded_weights(write(folder, SSD))
    if scores == "silent":
        weights["conf"][1][::3] += 30
    if scores == "saturated":
        weights["conf"][0] *= 100
    return weights


@pytest.mark.parametrize("scores", ["ordinary", "silent", "saturated"])
@pytest.mark.parametrize(
    ("old", "new", "guilty"),
    [
        ("", "", None),
        ("0.2, 0.2]", "0.1, 0.1]", "priors|boxes"),
        ("aspect_ratio: 2", "aspect_ratio: 0.5", "priors|boxes"),
        ("nms_threshold: 0.45", "nms_threshold: 0.3", "boxes"),
        ("keep_top_k: 60", "keep_top_k: 5", "boxes"),
    ],
)
def test_a_graph_fails_if_it_decodes_or_selects_otherwise(tmp_path, scores, old, new, guilty):
    weights, graph = weights_of(tmp_path, scores), tmp_path / "net.onnx"
    assert export_graph(load_model(*save(tmp_path, SSD.replace(old, new), weights, "port")), graph).exit_status == 0
    run = verify_graph(load_model(*save(tmp_path, SSD, weights)), graph, fixed_size=True)
    failures = [result.case for result in run.results if result.failure]
    assert run.exit_status == bool(guilty)
    assert len(failures) == bool(guilty) and set(failures) <= set((guilty or "").split("|"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("confidence_threshold: 0.4", "confidence_threshold: 0.5", "confidence_threshold of 0.5 does"),
        ("confidence_threshold: 0.4", "confidence_threshold: 0.25", "confidence_threshold of 0.25 does"),
        ("confidence_threshold: 0.4", "confidence_threshold: 0.41", None),
        ("nms_threshold: 0.45", "nms_threshold: 0.46", None),
        (" top_k: 100", " top_k: 101", None),
        (" top_k: 100", " top_k: 50", "a top_k of 50 does"),
        ("keep_top_k: 60", "keep_top_k: 61", None),
        ("keep_top_k: 60", "keep_top_k: -1", "ignores keep_top_k"),
        ("keep_top_k: 60", "keep_top_k: 20", "keep_top_k of 20 does"),
    ],
)
@pytest.mark.parametrize("scores", ["ordinary", "silent"])
@pytest.mark.slow
def test_a_graph_with_another_setting_fails_and_gets_no_other_number(tmp_path, scores, old, new, cause):
    weights, graph = weights_of(tmp_path, scores), tmp_path / "net.onnx"
    export_graph(load_model(*save(tmp_path, SSD.replace(old, new), weights, "port")), graph)
    run = verify_graph(load_model(*save(tmp_path, SSD, weights)), graph, fixed_size=True)
    [failure] = [result for result in run.results if result.failure]
    assert failure.case == "boxes"
    assert cause in failure.cause if cause else failure.cause is None


def failures_of_edited_graph(folder):
    """The guilty layers and their causes, as `export` finds them in its own graph after a test has patched it."""
    run = export_graph(load_model(*save(folder, SSD, weights_of(folder, "ordinary"))), folder / "net.onnx")
    return [(result.case, result.cause) for result in run.results if result.failure]


def test_a_graph_that_clips_its_decoded_boxes_has_that_fault_alone(tmp_path, monkeypatch):
    decode = ssd_onnx.decode
    monkeypatch.setattr(ssd_onnx, "decode", lambda g, *others: g.Clip(decode(g, *others), 0.0, 1.0))
    cause = "it clips the boxes to the image before suppression; SSD never clips them"
    assert failures_of_edited_graph(tmp_path) == [("boxes", cause)]


@pytest.mark.parametrize(
    "change",
    [lambda g, boxes: g.Clip(boxes, 0.0, 1.0), lambda g, boxes: boxes + np.float32([0, 0, 1, 1]) / 24],
    ids=["clipped", "one-more-pixel"],
)
def test_other_boxes_in_the_overlaps_blame_no_earlier_layer_and_no_threshold(tmp_path, monkeypatch, change):
    suppress = ssd_onnx.suppress
    monkeypatch.setattr(ssd_onnx, "suppress", lambda g, boxes, *others: suppress(g, change(g, boxes), *others))
    assert failures_of_edited_graph(tmp_path) == [("boxes", None)]


def test_a_wrong_tensor_within_the_detector_does_not_put_the_blame_on_its_bottom(tmp_path, monkeypatch):
    select = ssd_onnx.select

    def without_the_last_row(g, layer, boxes, scores):
        return g.Slice(select(g, layer, boxes * 1.001, scores), [0], [-1], [2])

    monkeypatch.setattr(ssd_onnx, "select", without_the_last_row)
    assert failures_of_edited_graph(tmp_path) == [("boxes", None)]


def test_a_cause_that_fits_only_the_last_input_is_not_named(tmp_path):
    weights = weights_of(tmp_path, "ordinary")
    first, last = (
        load_model(*save(tmp_path, SSD.replace("nms_threshold: 0.45", f"nms_threshold: {each}"), weights, "port")).net()
        for each in (0.05, 0.3)
    )

    def port(x):
        return (last if np.abs(x).max() < 0.5 else first).forward({"data": x})

    with pytest.raises(AssertionError) as raised:
        assert_matches(port, *save(tmp_path, SSD, weights), fixed_size=True)
    assert "Cause" not in str(raised.value)


def test_the_verdict_says_whether_selection_was_compared_on_seeded_scores(tmp_path):
    files, graph = save(tmp_path, SSD, weights_of(tmp_path, "ordinary")), tmp_path / "net.onnx"
    net = load_model(*files).net()
    with pytest.warns(UserWarning, match="Not checked: how boxes selects"):
        [unchecked] = assert_matches(lambda x: net.forward({"data": x}), *files, fixed_size=True).networks[0].unchecked
    assert "how boxes selects its boxes on other inputs than these" in unchecked
    export_graph(load_model(*files), graph)
    assert not verify_graph(load_model(*files), graph, fixed_size=True).networks[0].unchecked


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda rows: np.delete(rows, 3, axis=2), r"returns 59\nthe port lacks 1 of Caffe's rows: row 3 \[0, "),
        (lambda rows: np.insert(rows, 5, 9, axis=2), r"returns 61\nCaffe lacks 1 of the port's rows: row 5 \[9, 9,"),
        (lambda rows: rows[:, :, ::-1], "has Caffe's rows, in another order"),
    ],
)
def test_the_message_names_the_row_that_is_missing_or_extra(tmp_path, change, words):
    files = save(tmp_path, SSD, weights_of(tmp_path, "saturated"))
    net = load_model(*files).net()
    with pytest.raises(AssertionError, match=words):
        assert_matches(lambda x: change(net.forward({"data": x})["boxes"]), *files, fixed_size=True)


def test_a_function_passes_with_tied_rows_in_another_order(tmp_path):
    files = save(tmp_path, SSD, weights_of(tmp_path, "saturated"))
    net = load_model(*files).net()
    swaps = []

    def port(x):
        rows = net.forward({"data": x})["boxes"][0, 0]
        order = np.lexsort((-np.arange(len(rows)), -rows[:, 2], rows[:, 1]))
        swaps.append((order != np.arange(len(rows))).sum())
        return rows[order][None, None]

    assert_matches(port, *files, fixed_size=True)
    assert max(swaps) > 5
    with pytest.raises(AssertionError):
        assert_matches(lambda x: port(x)[:, :, ::-1], *files, fixed_size=True)


def test_a_function_that_never_finds_anything_is_not_shown_to_be_right(tmp_path):
    files = save(tmp_path, SSD, weights_of(tmp_path, "silent"))
    with pytest.raises(AssertionError, match="how boxes decodes and selects its boxes, since it finds none"):
        assert_matches(lambda x: np.float32([[[[0, -1, -1, -1, -1, -1, -1]]]]), *files, fixed_size=True)


def test_a_backend_is_given_scores_on_which_it_must_select(cli, write, tmp_path):
    write(
        """
        import numpy as np
        from conformance import Backend, Outputs
        from conformance.backends.registry import golden

        class Blind(Backend):
            def run(self, call):
                if call.layer.type == "DetectionOutput":
                    return Outputs([np.float32([[[[0, -1, -1, -1, -1, -1, -1]]]])])
                return golden(call)
        """,
        "port.py",
    )
    files = save(tmp_path, SSD, weights_of(tmp_path, "silent"))
    assert cli("verify", *files, "-b", "numpy", "--fixed-size").returncode == 0
    done = cli("verify", *files, "-b", "port.py:Blind", "--fixed-size")
    failing = {case for (case, _), status in done.statuses.items() if status != "pass"}
    sets = ["seeded-scores", "overlaps-near-the-threshold", "crowded-up-to-top-k", "many-boxes-apart"]
    assert failing == {f"boxes[{name}]" for name in (*sets, "scores-near-the-threshold")}


def test_a_layer_that_two_forks_define_needs_its_fields_or_a_choice(tmp_path):
    def blobs(extra, **options):
        return len(
            load_model(write(tmp_path, data(2, 3, 4, 4) + layer("bn", "BN", "data", extra=extra)), **options)
            .net()
            .blobs["bn"]
        )

    assert (blobs("bn_param { bn_mode: INFERENCE }"), blobs("bn_param { frozen: true }")) == (2, 4)
    assert (blobs("", forks="segnet"), blobs("", forks="pspnet")) == (2, 4)
    with pytest.raises(InputError, match=r"the forks pspnet and segnet each have a layer type BN .* --fork pspnet"):
        blobs("")


def test_priors_that_fit_only_one_fork_choose_it(tmp_path):
    text = SSD.replace("num_output: 16", "num_output: 32").replace("num_output: 12", "num_output: 24")
    notes = load_model(write(tmp_path, text)).net().notes
    assert "The net's shapes fit together only as the fork textboxes reads it." in notes
    with pytest.raises(InputError, match=r"Other forks read some of its layers differently; try .*--fork textboxes"):
        load_model(write(tmp_path, SSD.replace("num_output: 16", "num_output: 20"))).net()


def test_heds_crop_is_pointed_out_and_can_be_chosen(tmp_path):
    path = write(
        tmp_path,
        data(1, 1, 6, 6) + conv("wide", "data", 1, "kernel_size: 3 pad: 3") + layer("crop", "Crop", "wide data"),
    )
    usual, hed = load_model(path).net(), load_model(path, forks="hed").net()
    assert (usual.nodes[-1].definition.offsets[2:], hed.nodes[-1].definition.offsets[2:]) == ([0, 0], [2, 2])
    assert any("give --fork hed" in note for note in usual.notes)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("nms_threshold: 0.45", "nms_threshold: 0.3", "were 0.3"), ("0.1, 0.1, 0.2, 0.2", "0.2, 0.2, 0.1, 0.1", "swaps")],
)
def test_a_function_gets_seeded_inputs_beside_an_image_that_shows_nothing(tmp_path, old, new, cause):
    weights = weights_of(tmp_path, "ordinary")
    weights["conf"][1][::3] += 1
    net = load_model(*save(tmp_path, SSD.replace(old, new), weights, "port")).net()
    blank = {"data": np.zeros((1, 3, 24, 24))}
    with pytest.raises(AssertionError, match=cause):
        assert_matches(lambda x: net.forward({"data": x}), *save(tmp_path, SSD, weights), inputs=blank, fixed_size=True)
