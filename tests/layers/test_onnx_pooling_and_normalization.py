"""The ordinary operators that an exported model uses for these layers give Caffe's tops."""

import numpy as np
import pytest

from bundled import accepted
from conformance.check.expect import expectation


@pytest.mark.parametrize("layer", ["Pooling", "SPP", "BatchNorm", "LRN", "Eltwise"])
def test_inference_graphs_give_the_recorded_tops(backend, layer):
    backend("onnx")
    from conformance_onnx.graph import Graph
    from conformance_onnx.layers import build_layer
    from conformance_onnx.session import run_model

    def is_finite(prepared):
        """An inference graph promises nothing where a value in the net is not finite."""
        tensors = (*prepared.call.bottoms, *prepared.call.blobs, *expectation(prepared).answer.tops)
        return all(np.isfinite(tensor).all() for tensor in tensors)

    prepared_cases = list(filter(is_finite, accepted(layer)))
    assert prepared_cases
    for prepared in prepared_cases:
        call, g = prepared.call, Graph(inference=True)
        feeds = {f"bottom_{i}": bottom for i, bottom in enumerate(call.bottoms)}
        bottoms = [g.input(name, bottom.shape) for name, bottom in feeds.items()]
        tops, _ = build_layer(g, call.definition, *bottoms, *map(g.constant, call.blobs))
        for i, (top, shape) in enumerate(zip(tops, call.definition.top_shapes)):
            g.output(f"top_{i}", top, shape)
        for i, top in enumerate(run_model(g.model(), feeds).values()):
            assert expectation(prepared).distance(("tops", i), top) <= 0.5, prepared.case.id
