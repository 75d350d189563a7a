"""A layer that cannot be read blocks only what needs it, and a fork is chosen by what the net shows."""

import numpy as np
import pytest

from conformance import InputError
from conformance.model import load_model, load_solver
from model.nets import conv, data, fc, layer, save, seeded_weights, write

SMALL = data(1, 2, 4, 4) + conv("conv", "data", 3) + fc("fc", "conv")


def refusal(folder, text, **options):
    with pytest.raises(InputError) as error:
        load_model(write(folder, text), **options).net()
    return str(error.value)


def test_one_refusal_names_each_cause_and_what_can_still_be_checked(tmp_path):
    text = SMALL + layer("p", "Frob", "fc", extra="frob_param { order: 0 inner { deep: 1 } } # nothing: {\n")
    text += layer("q", "Pooling", "p", extra="pooling_param { pool: SUM }") + layer("r", "Frob", "q")
    text += layer("s", "Python", "conv", extra="python_param { module: 'os' layer: 'abort' }")
    lines = refusal(tmp_path, text).splitlines()
    assert "line 4, layer 'p': unknown layer type 'Frob'" in lines[1] and lines[1].endswith("(and in 1 more layer)")
    assert "line 6, layer 'q'" in lines[2] and "SUM" in lines[2]
    assert "line 8, layer 's': it is the Python layer os.abort, whose code is never imported" in lines[3]
    assert lines[-1].endswith("as far as these blobs: --output fc")


def test_the_advice_goes_back_past_a_blob_that_an_unknown_layer_overwrites(tmp_path):
    assert refusal(tmp_path, SMALL + layer("odd", "Frob", "fc", "fc")).endswith(": --output conv")
    assert "Frob" in refusal(tmp_path, SMALL + layer("odd", "Frob", "fc", "fc"), outputs=["fc"])


@pytest.mark.parametrize(
    "rest", [layer("odd", "Frob", "fc", extra="frob_param { a: 1 }"), layer("sum", "Eltwise", "fc conv")]
)
def test_outputs_cut_the_net_before_anything_is_refused(tmp_path, rest):
    prototxt, weights = save(tmp_path, SMALL + rest, seeded_weights(write(tmp_path, SMALL)) | {"odd": [np.ones(2)]})
    assert "--output fc" in refusal(tmp_path, SMALL + rest)
    assert [node.name for node in load_model(prototxt, weights, outputs=["fc"]).net().nodes] == ["conv", "fc"]


def test_a_cut_keeps_a_layer_that_overwrites_the_output_under_another_name(tmp_path):
    text = SMALL + layer("flat", "Flatten", "fc") + layer("relu", "ReLU", "flat", "flat") + layer("odd", "Frob", "flat")
    net = load_model(write(tmp_path, text), outputs=["fc"]).net()
    values = net.forward({"data": np.random.default_rng(0).standard_normal((1, 2, 4, 4), "f4")})["fc"]
    assert values.min() == 0 < values.max()


def test_a_net_that_ends_in_silence_has_the_silenced_blobs_as_outputs(tmp_path):
    silence = layer("quiet", "Silence", "fc", "")
    assert [top.name for top in load_model(write(tmp_path, SMALL + silence)).net().outputs] == ["fc"]
    other = load_model(write(tmp_path, SMALL + silence + fc("head", "conv"))).net()
    assert [top.name for top in other.outputs] == ["head"]


def test_a_forks_data_layer_is_an_input_and_its_writer_is_left_out(tmp_path):
    text = layer("feed", "ImageSegData", "", "data", "seg_param { a: 1 }") + fc("fc", "data")
    net = load_model(write(tmp_path, text + layer("save", "MatWrite", "fc", ""))).net({"data": (1, 3)})
    assert [top.name for top in net.outputs] == ["fc"]
    assert sum("is not run" in note for note in net.notes) == 2


def test_a_typo_in_an_input_layer_is_named(tmp_path):
    assert "no field 'shap'; did you mean 'shape'" in refusal(tmp_path, SMALL.replace("shape", "shap"))


@pytest.mark.parametrize("opening", ["layer{", "layer: {", "layer # a comment {\n {", "layer <"])
def test_every_way_to_open_a_layer(tmp_path, opening):
    text = f'{SMALL}{opening} name: "a}}#" type: "Permute" bottom: "fc" top: "out" permute_param {{ order: 1 }} '
    net = load_model(write(tmp_path, text + (">" if "<" in opening else "}"))).net()
    assert (net.nodes[-1].name, net.outputs[0].shape) == ("a}#", (5, 1))
    assert "Permute: as in the fork ssd (weiliu89/caffe, 4817bf8)." in net.notes


def test_a_lone_carriage_return_does_not_end_a_comment(tmp_path):
    path = tmp_path / "net.prototxt"
    path.write_bytes((SMALL + "# off:\r" + layer("relu", "ReLU", "fc", "fc")).encode())
    assert [node.name for node in load_model(path).net().nodes] == ["conv", "fc"]
    path.write_bytes(SMALL.replace("\n", "\r").encode())
    assert [node.name for node in load_model(path).net().nodes] == ["conv", "fc"]
    path.write_bytes(SMALL.replace("\n", " # note\r").encode())
    with pytest.raises(InputError, match="carriage return alone"):
        load_model(path)
    path.write_bytes(b'# A solver\rnet: "net.prototxt"\rlr_policy: "fixed"\r')
    with pytest.raises(InputError, match="carriage return alone"):
        load_solver(path)
