from conformance.layers.bvlc.crop import Crop
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Crop, bottom: Value, reference: Value) -> Pass:
    shape, axis = layer.shapes[0], layer.axis
    starts, stops = layer.offsets, [part.stop for part in layer.window]
    # The size of the batch is read from the reference, so that it may change.
    ends = stops[axis:] if axis else g.Shape(reference, end=len(shape)) + starts
    top = g.Slice(bottom, starts[axis:], ends, list(range(axis, len(shape))))
    return [top], lambda diff: [g.Pad(diff, starts + [size - stop for size, stop in zip(shape, stops)])]
