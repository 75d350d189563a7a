"""OpenCV 4's Caffe importer as a forward-only backend: each call becomes a net of one layer."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from conformance import Backend, Call, Outputs, Rejected, Unavailable, Undefined, Unsupported, define
from conformance.backend import Array, Shape
from conformance.schema import NetParameter
from conformance.schema.convert import to_prototxt

# OpenCV has layers of these names, but they are those of other frameworks and read none of Caffe's parameters.
NAMESAKES = ("LSTM", "Tile")


class OpenCVBackend(Backend):
    name = "opencv"

    def __init__(self) -> None:
        if not hasattr(cv2.dnn, "readNetFromCaffe"):
            raise Unavailable(f"OpenCV {cv2.__version__} has no Caffe importer; it was removed in OpenCV 5")
        self.versions = {"opencv": cv2.__version__}

    def run(self, call: Call) -> Outputs:
        if call.layer.type in NAMESAKES or not _has_layer(call.layer.type):
            raise Unsupported(f"OpenCV does not have Caffe's {call.layer.type}")
        if call.phase == "TRAIN":
            raise Unsupported("OpenCV runs nets only in the phase TEST")
        shapes = _top_shapes(call, [bottom.shape for bottom in call.bottoms])
        if _depends_on_missing_axes(call, rejected=shapes is None):
            raise Unsupported("a Mat has at least two axes, so OpenCV cannot be given this call")
        try:
            tops = _forward(call)
        except cv2.error as error:
            if call.top_diffs is not None:  # The error belongs to the forward check, which is then tried alone.
                raise Unsupported("OpenCV computes no gradients") from error
            cause = str(error).partition("error: ")[2] or str(error)  # Without the path on OpenCV's build machine.
            raise ValueError(" ".join(cause.replace("\n>", " ").split())) from error
        return Outputs([*map(_without_padding, tops, shapes)] if shapes else tops)


def _read(prototxt: str, caffemodel: bytes = b"") -> cv2.dnn.Net:
    return cv2.dnn.readNetFromCaffe(*(np.frombuffer(data, np.uint8) for data in (prototxt.encode(), caffemodel)))


@cache
def _has_layer(layer_type: str) -> bool:
    try:
        _read(to_prototxt(NetParameter(layer=[{"name": "layer", "type": layer_type}]))).getLayer("layer")
    except cv2.error as error:
        return "Can't create layer" not in str(error)  # Any other complaint is about the missing parameters.
    return True


def _forward(call: Call) -> list[Array]:
    bottoms, tops = [f"bottom{i}" for i in range(len(call.bottoms))], [f"top{i}" for i in range(call.top_count)]
    deploy = NetParameter(input=bottoms, layer=[call.layer])
    layer = deploy.layer[0]
    layer.name, layer.bottom[:], layer.top[:] = "layer", bottoms, tops
    for top in tops:  # OpenCV counts a layer's tops by the layers that read them.
        deploy.layer.add(name=f"read_{top}", type="Identity", bottom=[top], top=[f"read_{top}"])
    # As Caffe saves them: a blob without axes has no shape at all.
    blobs = [{"shape": {"dim": x.shape} if x.ndim else None, "data": x.ravel().tolist()} for x in call.blobs]

    net = _read(to_prototxt(deploy), NetParameter(layer=[{"name": "layer", "blobs": blobs}]).SerializeToString())
    for name, bottom in zip(bottoms, call.bottoms):
        net.setInput(cv2.Mat(bottom.reshape(_padded(bottom.shape)), wrap_channels=False), name)
    return list(net.forward([f"read_{top}" for top in tops] or ["layer"]))[: len(tops)]


# A Mat has at least two axes. What follows undoes that limit, and nothing else.


def _padded(shape: Shape) -> Shape:
    return shape + (1,) * (2 - len(shape))


def _without_padding(top: Array, shape: Shape) -> Array:
    return top.reshape(shape) if len(shape) < 2 and top.shape in (_padded(shape), (1, *shape)) else top


def _top_shapes(call: Call, shapes: Sequence[Shape]) -> list[Shape] | None:
    """Caffe's top shapes for bottoms of these shapes, or None if it has no answer. Rejecting is left to OpenCV."""
    try:
        return list(define(call.layer, shapes, call.top_count, call.phase, call.revision).top_shapes)
    except (Rejected, Undefined):
        return None


def _depends_on_missing_axes(call: Call, rejected: bool) -> bool:
    """Whether the padding decides if Caffe rejects the call, or moves an axis that is counted from the end."""
    if not rejected and call.bottoms and call.bottoms[0].ndim >= 2:
        return False
    if rejected != (_top_shapes(call, [_padded(bottom.shape) for bottom in call.bottoms]) is None):
        return True
    return not rejected and any(getattr(param, "axis", 0) < 0 for _, param in call.layer.ListFields())
