"""The public Torch functions of the convolution and linear layers against the golden."""

import numpy as np
import pytest

from conformance import Call, Rejected
from conformance.backends.registry import golden
from conformance.schema.convert import to_layer

torch = pytest.importorskip("torch")
import conformance_torch  # noqa: E402

SLIDING = {"stride": [2, 1], "pad": 1, "dilation": [1, 2], "axis": 2}
GROUPED = SLIDING | {"group": 2}
IMAGE = (2, 1, 4, 5, 6)


# The function's arguments are also fields of the layer; `implied` are those that it reads from the blobs.
@pytest.mark.parametrize(
    ("name", "layer_type", "shapes", "arguments", "implied"),
    [
        ("convolution", "Convolution", [IMAGE, (6, 2, 3, 2), (6,)], GROUPED, {"num_output": 6, "kernel_size": [3, 2]}),
        ("convolution", "Convolution", [(2, 3), (4, 3)], {}, {"num_output": 4, "kernel_size": 1, "bias_term": False}),
        ("deconvolution", "Deconvolution", [IMAGE, (4, 3, 2, 2), (6,)], GROUPED, {"num_output": 6, "kernel_size": 2}),
        ("im2col", "Im2col", [IMAGE], SLIDING | {"kernel_size": [3, 2]}, {}),
        ("inner_product", "InnerProduct", [IMAGE, (30, 3), (3,)], {"axis": -2, "transpose": True}, {"num_output": 3}),
        ("inner_product", "InnerProduct", [(2, 3, 2), (4, 6)], {}, {"num_output": 4, "bias_term": False}),
        ("scale", "Scale", [IMAGE, (4, 5), (4, 5)], {"axis": 2}, {"num_axes": 2, "bias_term": True}),
        ("bias", "Bias", [IMAGE, (5,)], {"axis": -2}, {}),
        ("embed", "Embed", [(2, 5), (3, 4), (4,)], {}, {"input_dim": 3, "num_output": 4}),
        ("parameter", "Parameter", [(2, 3)], {}, {"shape": {"dim": [2, 3]}}),
    ],
)
def test_function_gives_the_goldens_top(name, layer_type, shapes, arguments, implied):
    random = np.random.default_rng(0)
    tensors = [random.uniform(0, 3, shape) for shape in shapes]
    field = "convolution_param" if "kernel_size" in arguments | implied else f"{name}_param"
    layer, bottoms = to_layer({"type": layer_type, field: arguments | implied}), int(name != "parameter")
    expected = golden(Call(layer, tensors[:bottoms], tensors[bottoms:])).tops[0]
    top = getattr(conformance_torch, name)(*map(torch.from_numpy, tensors), **arguments)
    torch.testing.assert_close(top, torch.from_numpy(expected))


@pytest.mark.parametrize(
    ("name", "shapes"),
    [
        ("convolution", [(1, 4, 3, 3), (2, 2, 1, 1)]),
        ("inner_product", [(2, 3), (4, 3), (1,)]),
        ("scale", [(2, 3), (3,), (1,)]),
        ("bias", [(2, 3), (1,)]),
    ],
)
def test_function_refuses_blobs_that_do_not_fit(name, shapes):
    with pytest.raises(Rejected):
        getattr(conformance_torch, name)(*map(torch.ones, shapes))
