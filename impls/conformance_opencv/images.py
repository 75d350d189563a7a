"""Reads image files as Caffe's ImageData layer does. The harness finds this module through an entry point."""

import cv2
import numpy as np

from conformance.schema.blobs import Array, Shape


def decode_image(data: bytes, is_color: bool, plane: Shape | None) -> Array | None:
    """The pixels as (1, channels, height, width), from 0 to 255 and in the order BGR, or None if it is no image."""
    try:
        image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR if is_color else cv2.IMREAD_GRAYSCALE)
    except cv2.error:
        return None
    if image is None:
        return None
    if plane:
        image = cv2.resize(image, (plane[1], plane[0]))
    return np.ascontiguousarray(np.atleast_3d(image).transpose(2, 0, 1)[None], np.float32)
