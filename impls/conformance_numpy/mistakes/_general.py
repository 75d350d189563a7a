"""The mistakes that can be made in any layer: a constant factor on the tops or on the gradients."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.layers.definition import Kind
from conformance.layers.mistake import Mistake
from conformance.schema.blobs import Array


def _times(tensors: Sequence[Array | None] | None, factor: float) -> list[Array | None]:
    return [None if tensor is None else tensor * np.float32(factor) for tensor in tensors or ()]


def _gradients(outputs: Outputs) -> list[Array]:
    return [tensor for tensor in (*(outputs.bottom_diffs or ()), *(outputs.blob_diffs or ())) if tensor is not None]


def _factor(right: Sequence[Array], wrong: Sequence[Array]) -> list[float]:
    """The factor between the first tensors of two lists, by least squares.

    Zero is a mistake of another kind, and a factor within 1e-4 of 1 is the trace of some small constant.
    """
    ours, theirs = right[0].astype(np.float64).ravel(), wrong[0].astype(np.float64).ravel()
    factor = float(ours @ theirs / (ours @ ours))
    return [factor] if factor and abs(factor - 1) > 1e-4 else []


def general_mistakes(kind: Kind, golden: Callable[[Call], Outputs]) -> list[Mistake]:
    def scaled_tops(call: Call, factor: float) -> Outputs:
        scaled = scaled_gradients(call, factor)
        return replace(scaled, tops=[top * np.float32(factor) for top in scaled.tops])

    def scaled_gradients(call: Call, factor: float) -> Outputs:
        right = golden(call)
        return replace(
            right, bottom_diffs=_times(right.bottom_diffs, factor), blob_diffs=_times(right.blob_diffs, factor)
        )

    def zero_gradients(call: Call) -> Outputs:
        right = golden(call)
        bottom_diffs = [None if x is None else np.zeros_like(x) for x in right.bottom_diffs or ()]
        blob_diffs = [None if x is None else np.zeros_like(x) for x in right.blob_diffs or ()]
        return replace(right, bottom_diffs=bottom_diffs, blob_diffs=blob_diffs)

    def top_factor(call: Call, theirs: Outputs) -> list[float]:
        return _factor(golden(call).tops, theirs.tops)

    def gradient_factor(call: Call, theirs: Outputs) -> list[float]:
        return _factor(_gradients(golden(call)), _gradients(theirs))

    layer_type, prefix = kind.type_name(), kind.prefix()
    forward, backward = f"{prefix}.forward", f"{prefix}.backward"
    detached = "all of its gradients are 0, as they are when the top is detached from the inputs"
    values, gradients = "its values are {number:g} times Caffe's", "its gradients are {number:g} times Caffe's"
    return [
        Mistake(layer_type, "scaled_tops", forward, values, scaled_tops, top_factor, is_bare_factor=True),
        Mistake(layer_type, "zero_gradients", backward, detached, zero_gradients),
        Mistake(
            layer_type, "scaled_gradients", backward, gradients, scaled_gradients, gradient_factor, is_bare_factor=True
        ),
    ]
