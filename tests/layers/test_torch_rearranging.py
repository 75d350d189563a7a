"""The public Torch functions of the layers that rearrange values."""

from importlib import import_module

import numpy as np
import pytest

from conformance import Call, Rejected
from conformance.backends.registry import golden
from conformance.schema.convert import to_layer

torch = pytest.importorskip("torch")

X = np.arange(48, dtype=np.float32).reshape(2, 3, 2, 4)
ROWS = np.float32([1.5, 0])


def public(name):
    return getattr(import_module(f"conformance_torch.layers.{name}"), name)


@pytest.mark.parametrize(
    ("name", "bottoms", "arguments", "param", "tops"),
    [
        ("concat", [X, -X], {"axis": -2}, None, 1),
        ("crop", [X, X[:, :1, :1, :2]], {"axis": 1, "offset": [2, 0, 1]}, None, 1),
        ("crop", [X, X[:, :1, :1, :2]], {"offset": 1}, None, 1),
        ("flatten", [X], {"axis": 0, "end_axis": 2}, None, 1),
        ("reshape", [X], {"shape": (-1,), "axis": 1, "num_axes": 2}, {"shape": {"dim": [2, 6, 4]}}, 1),
        ("split", [X], {"tops": 3}, {}, 3),
        ("slice", [X], {"axis": 3, "slice_point": [1, 3]}, None, 3),
        ("slice", [X], {"tops": 3}, {}, 3),
        ("tile", [X], {"tiles": 3, "axis": 2}, None, 1),
        ("batch_reindex", [X, ROWS], {}, None, 1),
        ("silence", [X, ROWS], {}, None, 0),
    ],
)
def test_a_function_gives_the_goldens_tops(name, bottoms, arguments, param, tops):
    param = arguments if param is None else param
    layer = to_layer({"type": name.title().replace("_", ""), **({f"{name}_param": param} if param else {})})
    expected = golden(Call(layer, bottoms, top_count=tops)).tops
    actual = public(name)(*map(torch.from_numpy, bottoms), **arguments)
    assert [top.tolist() for top in (actual if isinstance(actual, list) else [actual])] == [
        top.tolist() for top in expected
    ]


def test_filter_keeps_the_selected_rows_of_every_bottom():
    tops = public("filter")(torch.from_numpy(X), torch.tensor([7, 8]), selector=torch.from_numpy(ROWS))
    assert [top.tolist() for top in tops] == [X[:1].tolist(), [7]]


def test_crop_refuses_a_window_that_a_slice_would_clamp():
    with pytest.raises(Rejected, match="does not fit"):
        public("crop")(torch.from_numpy(X), torch.from_numpy(X), offset=1)
