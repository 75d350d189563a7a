"""OpenCV 4's Caffe importer as a forward-only backend.

A Mat has at least two axes. The backend undoes that limit, and otherwise reports what OpenCV does.
"""

from collections.abc import Sequence

import cv2

from conformance import Backend, Call, Outputs, Rejected, Unavailable, Undefined, Unsupported, define
from conformance.schema.blobs import Array, Shape
from conformance_opencv.net import forward, forward_in_subprocess, has_layer, padded

# OpenCV has layers of these names, but they are those of other frameworks and read none of Caffe's parameters.
UNRELATED_LAYERS = ("LSTM", "Tile")
LAYERS_WITH_WEIGHTS = ("BatchNorm", "Convolution", "Deconvolution", "InnerProduct", "PReLU")


class OpenCVBackend(Backend):
    name = "opencv"

    def __init__(self) -> None:
        if not hasattr(cv2.dnn, "readNetFromCaffe"):
            raise Unavailable(f"OpenCV {cv2.__version__} has no Caffe importer; it was removed in OpenCV 5")
        self.versions = {"opencv": cv2.__version__}

    def run(self, call: Call) -> Outputs:
        if call.layer.type in UNRELATED_LAYERS or not has_layer(call.layer.type):
            raise Unsupported(f"OpenCV does not have Caffe's {call.layer.type}")
        if call.phase == "TRAIN":
            raise Unsupported("OpenCV runs nets only in the phase TEST")
        if _lacks_weights(call):
            raise Unsupported("OpenCV cannot set this layer up without weights, and the call has none")
        if _overruns_a_list(call):
            raise Unsupported("OpenCV reads past the end of a list of sizes here, so its answer is arbitrary")
        shapes = _top_shapes(call, [bottom.shape for bottom in call.bottoms])
        if _depends_on_missing_axes(call, rejected=shapes is None):
            raise Unsupported("a Mat has at least two axes, so OpenCV cannot be given this call")
        try:
            tops = forward_in_subprocess(call) if _overruns_its_top(call) else forward(call)
        except ValueError as error:
            if call.top_diffs is None:
                raise
            # The error belongs to the forward check, which the harness then tries alone.
            raise Unsupported("OpenCV computes no gradients") from error
        if shapes:
            tops = [_without_padding(top, shape) for top, shape in zip(tops, shapes)]
        return Outputs(tops)


def _lacks_weights(call: Call) -> bool:
    """A call that Caffe rejects may come without weights. OpenCV would fail on that, and not on the call's fault."""
    if call.layer.type == "Scale":
        return not call.blobs and (len(call.bottoms) == 1 or call.layer.scale_param.bias_term)
    return not call.blobs and call.layer.type in LAYERS_WITH_WEIGHTS


def _overruns_a_list(call: Call) -> bool:
    """Crop's reference may have too few axes, and a Convolution's one size is repeated for two axes only."""
    ranks = [bottom.ndim for bottom in call.bottoms]
    if call.layer.type == "Crop":
        return len(ranks) == 2 and ranks[1] < ranks[0]
    if call.layer.type != "Convolution" or max(ranks, default=0) <= 4:
        return False
    param, spatial = call.layer.convolution_param, ranks[0] - 2
    lists = (param.pad, param.stride, param.dilation)
    return len(param.kernel_size) < spatial or any(0 < len(sizes) < spatial for sizes in lists)


def _overruns_its_top(call: Call) -> bool:
    """A Deconvolution with a 1x1 kernel and stride 1 writes the uncropped result into a top cropped by `pad`."""
    param = call.layer.convolution_param
    sizes = {*param.kernel_size, param.kernel_h, param.kernel_w, *param.stride, param.stride_h, param.stride_w}
    return call.layer.type == "Deconvolution" and sizes <= {0, 1} and any([*param.pad, param.pad_h, param.pad_w])


def _top_shapes(call: Call, shapes: Sequence[Shape]) -> list[Shape] | None:
    """Caffe's top shapes for bottoms of these shapes, or None if it has no answer. Rejecting is left to OpenCV."""
    try:
        return list(define(call.layer, shapes, call.top_count, call.phase, call.revision).top_shapes)
    except (Rejected, Undefined):
        return None


def _depends_on_missing_axes(call: Call, rejected: bool) -> bool:
    """Whether the padding decides if Caffe rejects the call, or moves an axis that is counted from the end."""
    if not rejected and call.bottoms[0].ndim >= 2:
        return False
    rejected_when_padded = _top_shapes(call, [padded(bottom.shape) for bottom in call.bottoms]) is None
    if rejected != rejected_when_padded:
        return True
    return not rejected and any(getattr(param, "axis", 0) < 0 for _, param in call.layer.ListFields())


def _without_padding(top: Array, shape: Shape) -> Array:
    """A top in Caffe's shape, if it differs only by the axes that a Mat must have."""
    return top.reshape(shape) if len(shape) < 2 and top.shape in (padded(shape), (1, *shape)) else top
