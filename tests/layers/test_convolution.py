"""The golden convolutions and their tolerances at sizes that the bundled cases do not reach."""

import numpy as np
import pytest

from conformance import Call, define
from conformance.backends.registry import golden
from conformance.check.compare import tolerance_shares
from conformance.layers.tolerance import PRECISIONS, Tolerance
from conformance.schema.convert import to_layer


def heavy_tailed(random, shape):
    """Sparse, with channels that differ by orders of magnitude, as in a trained network."""
    scales = random.lognormal(0, 1.5, shape[:2] + (1,) * (len(shape) - 2))
    return random.standard_t(3, shape) * (random.random(shape) < 0.3) * scales


def flat_planes(random, shape):
    """As the diffs behind global pooling: long runs of equal terms, which cancel between items."""
    return np.broadcast_to(random.standard_normal(shape[:2] + (1,) * (len(shape) - 2)), shape)


@pytest.mark.parametrize("name", ["torch", "onnx"])
@pytest.mark.parametrize("values", [heavy_tailed, flat_planes])
@pytest.mark.parametrize(
    ("layer_type", "shape", "param"),
    [
        ("Convolution", (2, 64, 45, 45), {"num_output": 4, "kernel_size": 3, "pad": 1}),  # Cut into rows.
        ("Convolution", (7, 64, 14, 14), {"num_output": 4, "kernel_size": 3, "pad": 1}),  # Cut into items.
        ("Convolution", (2, 16, 56, 56), {"num_output": 16, "kernel_size": 3, "pad": 1, "group": 16}),
        ("Deconvolution", (2, 4, 35, 35), {"num_output": 8, "kernel_size": 8, "stride": 4, "group": 2}),
    ],
)
def test_rounding_passes_and_one_part_in_a_thousand_fails(backend, name, values, layer_type, shape, param):
    layer, random = to_layer({"type": layer_type, "convolution_param": param}), np.random.default_rng(0)
    definition = define(layer, [shape])
    bottom, diff = (values(random, each).astype(np.float32, "C") for each in (shape, *definition.top_shapes))
    blobs = [heavy_tailed(random, each).astype(np.float32) for each in definition.blob_shapes]
    call = Call(layer, [bottom], blobs, 1, [diff])
    answer, other = golden(call), backend(name).run(call)
    for output in ("tops", "bottom_diffs", "blob_diffs"):
        for i, (expected, actual) in enumerate(zip(getattr(answer, output), getattr(other, output), strict=True)):
            tolerance = Tolerance.of(definition.rounding(call, answer, output, i), PRECISIONS["float32"], expected)
            assert tolerance_shares(expected, actual, tolerance).max() <= 1, (output, i)
            assert tolerance_shares(expected, actual * 1.001, tolerance).max() > 1, (output, i)
