"""HED's Crop. The offsets and the refusals here are those of s9xie/hed at 912632b, except where a test says not."""

import numpy as np
import pytest

from conformance import InputError, Rejected
from conformance.model import load_model
from conformance.schema.convert import to_layer
from conformance_forks.hed.offsets import reread


def layer(layer_type, bottoms, top, fields=""):
    wiring = " ".join(f'bottom: "{name}"' for name in bottoms.split())
    return f'name: "{top}" type: "{layer_type}" {wiring} top: "{top}" {fields}'


def convolution(bottom, top, sizes, layer_type="Convolution"):
    return layer(layer_type, bottom, top, f"convolution_param {{ num_output: 1 {sizes} }}")


def deconvolution(bottom, top, sizes):
    return convolution(bottom, top, sizes, "Deconvolution")


def pooling(bottom, top, sizes):
    return layer("Pooling", bottom, top, f"pooling_param {{ {sizes} }}")


PADDED = convolution("data", "padded", "kernel_size: 3 pad: 6")
NET = [
    PADDED,
    layer("ReLU", "padded", "padded"),
    layer("Crop", "padded data", "fine"),
    pooling("padded", "half", "kernel_size: 2 stride: 2"),
    deconvolution("half", "doubled", "kernel_size: 4 stride: 2"),
    layer("Crop", "doubled data", "coarse"),
    convolution("half", "uneven", "kernel_h: 3 kernel_w: 1 stride_h: 2 stride_w: 1 pad_h: 2 pad_w: 0"),
    deconvolution("uneven", "restored", "kernel_h: 8 kernel_w: 4 stride_h: 4 stride_w: 2"),
    layer("Crop", "restored data", "oblong"),
    convolution("data", "valid", "kernel_size: 5"),
    layer("Eltwise", "coarse fine", "sum"),
    layer("Crop", "sum valid", "through-a-crop"),
    layer("Crop", "oblong data", "aligned"),
]
OFFSETS = {"fine": [5, 5], "coarse": [6, 6], "oblong": [10, 6], "through-a-crop": [2, 2], "aligned": []}
CROP = layer("Crop", "x data", "crop")
REFUSED = {
    "no common ancestor": [layer("ReLU", "label", "x"), CROP],
    "no common ancestor along the layers' first bottoms": [layer("Eltwise", "label data", "x"), CROP],
    "scales differ: along the height": [pooling("data", "x", "kernel_size: 1 stride: 2"), CROP],
    "scales differ: along the width": [convolution("data", "x", "kernel_size: 1 stride_h: 1 stride_w: 2"), CROP],
    "the Flatten 'x' lies between them": [layer("Flatten", "data", "x", "flatten_param { axis: 3 }"), CROP],
    "is negative, -1.0": [convolution("data", "x", "kernel_size: 3"), CROP],
    "comes to 0.5": [convolution("data", "x", "kernel_size: 2 pad: 1"), CROP],
    "0.9999999 in the second, in float32": [
        convolution("data", "third", "kernel_size: 3 stride: 3 pad: 20"),
        pooling("third", "small", "kernel_size: 7 stride: 7"),
        deconvolution("small", "x", "kernel_size: 21 stride: 21"),
        CROP,
    ],
    "has a dilation": [convolution("data", "x", "kernel_size: 3 pad: 4 dilation: 2"), CROP],
    "repeats kernel_size": [convolution("data", "x", "kernel_size: 3 kernel_size: 1 pad: 1"), CROP],
    "a kernel and a stride above 0": [convolution("data", "x", "kernel_size: 1 stride: 0"), CROP],
}


def prototxt(layers):
    inputs = "".join(f'input: "{name}" input_shape {{ dim: 1 dim: 1 dim: 11 dim: 9 }}\n' for name in ("data", "label"))
    return inputs + "".join(f"layer {{ {text} }}\n" for text in layers)


def offsets(layers):
    read = reread([to_layer(text) for text in layers])
    return {each.name: list(each.crop_param.offset) for each in read if each.type == "Crop"}


def test_the_offsets_are_those_of_hed():
    assert offsets(NET) == OFFSETS


def test_only_the_crops_that_move_are_copied():
    given = [to_layer(text) for text in NET]
    read = reread(given)
    assert given == [to_layer(text) for text in NET]
    copied = [new.name for old, new in zip(given, read, strict=True) if new is not old]
    assert copied == [name for name in OFFSETS if OFFSETS[name]]
    assert all(again is once for again, once in zip(reread(read), read, strict=True))


@pytest.mark.parametrize("cause", REFUSED)
def test_what_hed_aborts_on_is_rejected(cause):
    with pytest.raises(Rejected, match=f"HED's Crop 'crop' cannot align 'x' with 'data': .*{cause}"):
        offsets(REFUSED[cause])


def test_a_layer_without_a_map_matters_only_on_the_way_from_the_common_ancestor():
    flatten = layer("Flatten", "label", "data", "flatten_param { axis: 3 }")
    assert offsets([flatten, PADDED, layer("Crop", "padded data", "crop")]) == {"crop": [5, 5]}


def test_global_pooling_is_refused():
    """HED can align through it, but with offsets that follow the input's size, which no `crop_param` can hold."""
    with pytest.raises(Rejected, match="is global"):
        offsets([pooling("data", "mean", "global_pooling: true"), layer("Crop", "data mean", "crop")])


@pytest.mark.parametrize(
    ("param", "rest"),
    [("", [5, 5]), ("offset: 1", [4, 4]), ("axis: 1 offset: [0, 1, 2]", [4, 3]), ("axis: -1 offset: 2", [5, 3])],
)
def test_a_crop_param_is_kept_and_followed(param, rest):
    """HED has no such message, so this is our own reading of a net that has both kinds of Crop."""
    stated = layer("Crop", "padded padded", "x", f"crop_param {{ {param} }}")
    assert offsets([PADDED, stated, CROP]) == {"x": list(to_layer(stated).crop_param.offset), "crop": rest}


def test_a_deep_net_needs_no_recursion():
    chain = [layer("ReLU", f"blob{i}", f"blob{i + 1}") for i in range(3000)]
    first = convolution("data", "blob0", "kernel_size: 1 pad: 2")
    assert offsets([first, *chain, layer("Crop", "blob3000 data", "crop")]) == {"crop": [2, 2]}


def test_the_loader_crops_as_hed_only_when_asked(tmp_path):
    path = tmp_path / "net.prototxt"
    path.write_text(prototxt(NET))
    feeds = {"data": np.arange(99, dtype=np.float32).reshape(1, 1, 11, 9), "label": np.zeros((1, 1, 11, 9), "f")}
    for forks, start in (([], 0), (["hed"], 5)):
        net = load_model(path, forks=forks).net()
        values = {top.name: value for top, value in net.activations(feeds).items()}
        assert np.array_equal(values["fine"], values["padded"][:, :, start : start + 11, start : start + 9])
        assert any("--fork hed" in note for note in net.notes) == (not forks)


def test_a_net_that_hed_refuses_still_loads_as_bvlcs(tmp_path):
    path = tmp_path / "net.prototxt"
    path.write_text(prototxt(REFUSED["comes to 0.5"]))
    assert not any("hed" in note.split() for note in load_model(path).net().notes)
    with pytest.raises(InputError, match="not a whole number"):
        load_model(path, forks=["hed"])
