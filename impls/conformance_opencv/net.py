"""Runs a call in OpenCV, as a net of one layer."""

from functools import cache

import cv2
import numpy as np

from conformance import Call
from conformance.backends.own_process import call_in_own_process
from conformance.layers.fork import schema_of
from conformance.schema import Message, NetParameter, fork_name
from conformance.schema.blobs import Array, Shape
from conformance.schema.convert import to_layer, to_prototxt


def padded(shape: Shape) -> Shape:
    """The shape as a Mat holds it, with at least two axes."""
    return shape + (1,) * (2 - len(shape))


def _read(deploy: Message, weights: Message) -> cv2.dnn.Net:
    files = (to_prototxt(deploy).encode(), weights.SerializeToString())
    return cv2.dnn.readNetFromCaffe(*(np.frombuffer(data, np.uint8) for data in files))


@cache
def has_layer(layer_type: str) -> bool:
    """Whether OpenCV knows a layer type, which shows only when a net with such a layer is loaded."""
    try:
        _read(NetParameter(layer=[{"name": "layer", "type": layer_type}]), NetParameter()).getLayer("layer")
    except cv2.error as error:
        return "Can't create layer" not in str(error)  # Any other complaint is about the missing parameters.
    return True


def forward(call: Call) -> list[Array]:
    """OpenCV's tops. Raises `ValueError` with its message where it refuses."""
    bottoms = [f"bottom{i}" for i in range(len(call.bottoms))]
    tops = [f"top{i}" for i in range(call.top_count)]
    deploy = schema_of(fork_name(call.layer)).message_class("NetParameter")(input=bottoms, layer=[call.layer])
    layer = deploy.layer[0]
    layer.name, layer.bottom[:], layer.top[:] = "layer", bottoms, tops
    for top in tops:  # OpenCV counts a layer's tops by the layers that read them.
        deploy.layer.add(name=f"read_{top}", type="Identity", bottom=[top], top=[f"read_{top}"])
    # As Caffe saves them: a blob without axes has no shape at all.
    blobs = [{"shape": {"dim": x.shape} if x.ndim else None, "data": x.ravel().tolist()} for x in call.blobs]

    try:
        net = _read(deploy, NetParameter(layer=[{"name": "layer", "blobs": blobs}]))
        for name, bottom in zip(bottoms, call.bottoms):
            net.setInput(cv2.Mat(bottom.reshape(padded(bottom.shape)), wrap_channels=False), name)
        return list(net.forward([f"read_{top}" for top in tops] or ["layer"]))[: len(tops)]
    except cv2.error as error:
        cause = str(error).partition("error: ")[2] or str(error)  # Without the path on OpenCV's build machine.
        raise ValueError(" ".join(cause.replace("\n>", " ").split())) from error


def forward_in_subprocess(call: Call) -> list[Array]:
    """`forward` in a process of its own, for a call that may damage memory which later calls would use."""
    arguments = (call.layer.SerializeToString(), call.bottoms, call.blobs, call.top_count)
    return list(call_in_own_process("OpenCV", ValueError, _forward_serialized, *arguments))


def _forward_serialized(layer: bytes, bottoms: list[Array], blobs: list[Array], top_count: int) -> list[Array]:
    return forward(Call(to_layer(layer), bottoms, blobs, top_count))
