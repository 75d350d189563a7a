from conformance_forks.waifu2x.crop_center.definition import CropCenter
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: CropCenter, bottom: Value) -> Pass:
    axes = [axis for axis, margin in enumerate(layer.margins) if margin]
    if not axes:
        return [bottom], lambda diff: [diff]
    starts = [layer.margins[axis] for axis in axes]
    top = g.Slice(bottom, starts, [-start for start in starts], axes)  # Negative ends leave every size free.
    return [top], lambda diff: [g.Pad(diff, layer.margins + layer.margins)]
