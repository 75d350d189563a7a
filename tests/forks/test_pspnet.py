"""The usual ports of PSPNet's layers, and its BN as a module."""

import pytest

import conformance
from bundled import files_of

torch = pytest.importorskip("torch")
library = pytest.importorskip("conformance_torch")
F = torch.nn.functional


def failures_of(layer, function, profile):
    port = library.TorchPort("mine")
    port.layer(layer)(function)
    results = conformance.run(port, files_of(f"pspnet:{layer}"), profile=profile).results
    assert any(result.status == "pass" for result in results)
    return [result for result in results if result.failure]


def cropped(layer, x):
    rows, columns = (slice(layer.crop_begin, layer.crop_begin + side) for side in layer.cropped)
    return x[:, :, rows, columns]


def test_interpolate_without_align_corners_is_told_so():
    def port(call, x):
        layer = call.definition
        return (
            cropped(layer, x) if layer.only_copies else F.interpolate(cropped(layer, x), layer.resized, mode="bilinear")
        )

    failures = failures_of("Interp", port, "inference")
    assert failures and all("align_corners=False" in str(result.cause) for result in failures)


def test_interpolation_by_a_sampling_grid_is_faithful():
    """It reaches the same positions through coordinates from -1 to 1, which round differently."""

    def port(call, x):
        layer = call.definition
        x = cropped(layer, x)
        if layer.only_copies:
            return x
        rows, columns = torch.meshgrid(*(torch.linspace(-1, 1, side) for side in layer.resized), indexing="ij")
        grid = torch.stack([columns, rows], 2).expand(len(x), -1, -1, -1)
        return F.grid_sample(x, grid, padding_mode="border", align_corners=True)

    assert failures_of("Interp", port, "training") == []


def test_torchs_batch_norm_is_right_for_inference():
    def port(call, x, slope, bias, mean, variance):
        x = x.reshape(call.definition.image_shape)
        vectors = [blob.detach().flatten() for blob in (mean, variance, slope, bias)]
        return F.batch_norm(x, *vectors, eps=max(call.definition.eps, 1e-30)).reshape(call.bottoms[0].shape)

    assert failures_of("BN", port, "inference") == []


@pytest.mark.parametrize("frozen", [False, True])
def test_only_the_slope_and_the_bias_learn_and_only_the_statistics_move(frozen):
    module = library.Layer({"type": "BN", "bn_param": {"frozen": frozen}}, [(2, 3, 4, 4)])
    before = [blob.clone() for blob in module.blobs]
    module(torch.randn(2, 3, 4, 4, requires_grad=True)).square().sum().backward()
    learns = not frozen
    assert [blob.requires_grad for blob in module.blobs] == [learns, learns, False, False]
    assert [not torch.equal(old, new) for old, new in zip(before, module.blobs)] == [False, False, learns, learns]
