"""Caffe's layers as an engineer would convert them to ONNX's own operators. docs/porting.md says how they differ.

ONNX's operators have no gradients, so this port is forward-only.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import onnx

from conformance import Call
from conformance.backends.functions import as_list
from conformance_onnx import OnnxPort
from conformance_onnx.graph import Graph
from conformance_onnx_stock import elementwise, linear, losses, normalization, rearranging, recurrent, windows


def convert(build: Callable[..., Any], call: Call) -> onnx.ModelProto:
    """The model of `build(graph, call, *bottoms, *blobs)`. The runtime works out the shapes of its outputs."""
    g = Graph()
    inputs = [g.input(f"input_{i}", x.shape) for i, x in enumerate([*call.bottoms, *call.blobs])]
    for i, value in enumerate(as_list(build(g, call, *inputs))):
        name = f"updated_blob_{i - call.top_count}" if call.blobs and i >= call.top_count else f"top_{i}"
        g.output(name, value.cast())
    return g.model()


class OnnxStock(OnnxPort):
    name = "onnx-stock"

    def __init__(self) -> None:
        super().__init__()
        for family in (elementwise, linear, losses, normalization, rearranging, recurrent, windows):
            self.functions |= {layer: partial(convert, build) for layer, build in family.LAYERS.items()}
