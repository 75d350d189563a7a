"""Says where in a tensor the wrong values lie, since that points to the loop or the kernel at fault."""

import numpy as np

from conformance.schema.blobs import Array

_IMAGE_AXES = ("item", "channel", "row", "column")


def where_wrong(wrong: Array, actual: Array, is_image: bool) -> str | None:
    """The pattern in a mask of wrong values, such as "only channels 16 to 18 of 19". None if there is none.

    With `is_image` the axes are named as those of a batch of images.
    """
    parts = []
    if not wrong.all():
        along_axes = [_along_axis(wrong, axis, is_image) for axis in range(wrong.ndim)]
        places = _at_the_end(wrong) or " and ".join(filter(None, along_axes))
        if places:
            parts.append(f"only {places}")
    values = actual[wrong]
    if values.size > 1 and not values.any():
        parts.append("all of them 0")
    elif values.size > 1 and np.isnan(values).all():
        parts.append("all of them NaN")
    return ", ".join(parts) or None


def _along_axis(wrong: Array, axis: int, is_image: bool) -> str | None:
    """The indices along one axis that hold wrong values, if they form a run, a border or a regular step."""
    size = wrong.shape[axis]
    counts = wrong.sum(tuple(other for other in range(wrong.ndim) if other != axis))
    indices = np.flatnonzero(counts).tolist()
    fills_them = counts.sum() * size > wrong.size * len(indices) / 2
    if len(indices) == size or not (fills_them or counts.sum() >= 3 * len(indices)):  # A few values lie anywhere.
        return None
    one, many = (_IMAGE_AXES[axis], f"{_IMAGE_AXES[axis]}s") if is_image else ("index", "indices")
    suffix = "" if is_image else f" on axis {axis}"
    first, last, steps = indices[0], indices[-1], set(np.diff(indices).tolist())
    if first == last:
        return f"the last {one}{suffix}" if last == size - 1 else f"{one} {first} of {size}{suffix}"
    if steps == {1}:
        return f"{many} {first} to {last} of {size}{suffix}"
    if indices == [0, size - 1]:
        return f"the first and the last {one}{suffix}"
    if len(steps) == 1 and len(indices) > 2:
        return f"{many} {first}, {indices[1]}, ..., {last} of {size}{suffix}"
    return None


def _at_the_end(wrong: Array) -> str | None:
    """Wrong values at the very end of the tensor or of each plane, where they do not make up whole rows."""
    for axis, unit in ((2, "each plane"), (0, "the tensor")):
        if wrong.ndim < axis + 2 or max(wrong.shape[axis:-1]) == 1:
            continue
        length = int(np.prod(wrong.shape[axis:]))
        runs = wrong.reshape(-1, length)
        count = length - int(runs.any(0).argmax())
        if count > 1 and count % wrong.shape[-1] and count < length / 2 and runs[:, -count:].mean() > 0.9:
            return f"the last {count} values of {unit}"
    return None
