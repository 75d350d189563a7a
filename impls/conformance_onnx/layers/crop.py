from conformance.layers.bvlc.crop import Crop
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Crop, bottom: Value, reference: Value) -> Pass:
    shape, axis = layer.shapes[0], layer.axis
    starts, stops = layer.offsets, [part.stop for part in layer.window]
    # Sizes that may change, as that of the batch always may, are read from the reference.
    ends = reference.sizes(axis, len(shape)) + starts[axis:] if g.dynamic or not axis else stops[axis:]
    top = g.Slice(bottom, starts[axis:], ends, list(range(axis, len(shape))))
    return [top], lambda diff: [g.Pad(diff, starts + [size - stop for size, stop in zip(shape, stops)])]
