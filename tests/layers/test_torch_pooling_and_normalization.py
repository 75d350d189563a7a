"""The public Torch functions of the pooling, normalising and combining layers pass their arguments on."""

import numpy as np
import pytest

from conformance import Call
from conformance.backends.registry import golden
from conformance.schema.convert import to_layer

torch = pytest.importorskip("torch")
library = pytest.importorskip("conformance_torch")

X, Y = np.random.default_rng(0).standard_normal((2, 2, 3, 7, 10), np.float32)


def assert_close(tensors, arrays):
    for tensor, array in zip(tensors, arrays, strict=True):
        torch.testing.assert_close(tensor, torch.from_numpy(array))


@pytest.mark.parametrize(
    ("kind", "name", "param"),
    [
        ("Pooling", "pooling", {"kernel_size": 3, "stride": 2, "pad": 1, "pool": "AVE", "round_mode": "FLOOR"}),
        ("Pooling", "pooling", {"global_pooling": True}),
        ("Pooling", "pooling", {"kernel_size": 2}),
        ("SPP", "spp", {"pyramid_height": 3, "pool": "AVE"}),
        ("LRN", "lrn", {}),
        ("LRN", "lrn", {"local_size": 3, "alpha": 0.3, "beta": 0.6, "k": 2}),
        ("LRN", "lrn", {"norm_region": "WITHIN_CHANNEL"}),
        ("MVN", "mvn", {"across_channels": True, "eps": 0.1}),
        ("MVN", "mvn", {"normalize_variance": False}),
        ("Eltwise", "eltwise", {"coeff": [2, -0.5]}),
        ("Eltwise", "eltwise", {"operation": "MAX"}),
        ("Reduction", "reduction", {"operation": "ASUM", "axis": -2, "coeff": 0.5}),
    ],
)
def test_a_function_takes_caffes_fields(kind, name, param):
    bottoms = [X, Y] if kind == "Eltwise" else [X]
    expected = golden(Call(to_layer({"type": kind, f"{name}_param": param}), bottoms, revision="master"))
    assert_close([getattr(library, name)(*map(torch.from_numpy, bottoms), **param)], expected.tops)


def test_pooling_takes_pairs_and_returns_the_mask():
    fields = "kernel_h: 3 kernel_w: 4 stride_h: 1 stride_w: 3 pad_h: 2 pad_w: 0"
    expected = golden(Call(to_layer(f'type: "Pooling" pooling_param {{ {fields} }}'), [X], top_count=2))
    assert_close(library.pooling(torch.from_numpy(X), (3, 4), (1, 3), (2, 0), return_mask=True), expected.tops)


@pytest.mark.parametrize("use_global_stats", [True, False])
def test_batch_norm_updates_its_blobs_in_place(use_global_stats):
    param = {"use_global_stats": use_global_stats, "moving_average_fraction": 0.5, "eps": 0.1}
    blobs = [np.float32(values) for values in ([1, -2, 3], [4, 5, 6], [2])]
    expected = golden(Call(to_layer({"type": "BatchNorm", "batch_norm_param": param}), [X], blobs))
    tensors = [torch.tensor(blob) for blob in blobs]
    top = library.batch_norm(torch.from_numpy(X), *tensors, **param)
    assert_close([top, *tensors], [*expected.tops, *(expected.blobs or blobs)])


def test_eltwise_max_treats_nan_alike_with_and_without_gradients():
    bottoms = torch.cartesian_prod(*[torch.tensor([np.nan, -np.inf, np.inf, 0, 1])] * 3).T
    plain = library.eltwise(*bottoms, operation="MAX")
    tracked = library.eltwise(*bottoms.clone().requires_grad_(), operation="MAX")
    torch.testing.assert_close(plain, tracked.detach(), equal_nan=True)
