from conformance.layers.tolerance import FLT_MAX
from conformance_forks.fast_rcnn.roi_pooling.definition import ROIPooling
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: ROIPooling, x: Value, rois: Value) -> Pass:
    """MaxRoiPool descends from this layer. On ONNX Runtime it has the same bins, down to their rounding in float32."""
    rank, scale = len(layer.shapes[0]), layer.scale
    if not g.inference:  # The operator lets NaN through.
        x = g.Where(x > -FLT_MAX, x, -FLT_MAX)
    if rank < 4:
        x = g.Unsqueeze(x, list(range(rank, 4)))
    if layer.shapes[1][1:] != (5,):
        rois = g.Slice(g.Flatten(rois), [0], [5], [1])
    if scale <= 0:  # The operator refuses such a scale.
        rois, scale = rois * [1.0, scale, scale, scale, scale], 1.0
    return [g.MaxRoiPool(x, rois, pooled_shape=list(layer.pooled), spatial_scale=scale)], None
