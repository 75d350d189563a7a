"""The known mistakes of MobileNet-YOLO's Upsample."""

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, diff_of, layer_of, only_if, setting
from conformance_numpy.mistakes.answers import with_gradients
from conformance_numpy.mistakes.moves import moving, variation

mistake = Mistakes("Upsample", "yolo_upsample")


def _interpolated(call: Call, aligns_corners: bool) -> Outputs:
    """Bilinear interpolation, as a matrix for the rows and one for the columns."""
    (x,), scale = call.bottoms, layer_of(call).scale

    def weights(size: int) -> Array:
        centres = (np.arange(size * scale) + 0.5) / scale - 0.5
        places = np.linspace(0, size - 1, size * scale) if aligns_corners else centres.clip(0, size - 1)
        return np.maximum(1 - np.abs(places[:, None] - np.arange(size)), 0).astype(x.dtype)

    rows, columns = weights(x.shape[2]), weights(x.shape[3])
    gradients = [rows.T @ call.top_diffs[0] @ columns] if call.top_diffs else None
    return call.definition.outputs([rows @ x @ columns.T], gradients)


@mistake("forward", "it interpolates bilinearly; Caffe repeats each value")
def bilinear(call: Call) -> Outputs:
    return _interpolated(call, aligns_corners=False)


@mistake("forward", "it interpolates bilinearly between aligned corners; Caffe repeats each value")
def bilinear_with_aligned_corners(call: Call) -> Outputs:
    return _interpolated(call, aligns_corners=True)


@mistake("forward", "it rounds i / scale to the nearest cell, which shifts the image; Caffe rounds it down")
def rounds_to_the_nearest_cell(call: Call) -> Outputs:
    scale = layer_of(call).scale
    rows, columns = (
        np.minimum((np.arange(size * scale) + scale // 2) // scale, size - 1) for size in call.bottoms[0].shape[2:]
    )
    return moving(call, lambda x: x[:, :, rows[:, None], columns])


@mistake("forward", "it tiles the whole image; Caffe repeats each value where it stands")
def tiles(call: Call) -> Outputs:
    return moving(call, lambda x: np.tile(x, (layer_of(call).scale,) * 2))


@mistake("forward", "it fills only the first cell of each square, and leaves the rest 0; Caffe fills them all")
def inserts_zeros(call: Call) -> Outputs:
    def spread(x: Array) -> Array:
        top, scale = np.zeros(call.definition.top_shapes[0], x.dtype), layer_of(call).scale
        top[:, :, ::scale, ::scale] = x
        return top

    return moving(call, spread)


@mistake("default-scale", "it takes 2 for an absent scale, as SegNet's Upsample does; this one takes 1")
def doubles_by_default(call: Call) -> Outputs:
    only_if(not call.layer.upsample_param.HasField("scale"))
    return variation(call, setting("upsample_param", scale=2))


@mistake("backward", "its gradient is the diff of each square's first cell; Caffe sums over the square")
def samples_the_diff(call: Call) -> Outputs:
    scale = layer_of(call).scale
    return with_gradients(call, [diff_of(call)[:, :, ::scale, ::scale]])
