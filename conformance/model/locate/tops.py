"""A layer's tops with their tolerances, computed by the golden or by a patch in its place."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from conformance.check.expect import Expectation
from conformance.errors import Unsupported
from conformance.layers.definition import Call
from conformance.layers.tolerance import Tolerance, largest
from conformance.model.net import Node, Top
from conformance.schema.blobs import Array

Patch = Callable[[Call], Sequence[Array]]  # What a layer gives in the port, where that is known to differ from Caffe.
Computed = dict[Top, tuple[Array, Tolerance]]
NO_ANSWER = (ValueError, IndexError, Unsupported)  # Caffe refuses other shapes, or a mistake does not apply to them.


def golden_tops(node: Node, expected: Expectation) -> Computed:
    """A layer's tops, each with the tolerance that the layer has by itself."""
    return {top: (expected.tensor(("tops", i)), expected.tolerance(("tops", i))) for i, top in enumerate(node.tops)}


def patched_tops(node: Node, values: Mapping[Top, Array], patch: Patch) -> dict[Top, Array]:
    return {top: np.asarray(value, np.float32) for top, value in zip(node.tops, patch(node.call(values)))}


def rescaled(tolerance: Tolerance, peak: float, value: Array) -> Tolerance:
    """The tolerance of a top whose largest magnitude is `peak`, for a value of any shape and perhaps a greater one."""
    growth = max(largest(value) / peak, 1) if peak else 1
    return Tolerance(tolerance.rtol, float(np.max(tolerance.atol, initial=0)) * growth)
