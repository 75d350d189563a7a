"""Ports of Caffe's layers with one believable fault each, and a few faithful ones in unusual styles.

A fault is written as a function `(call, out)`. `out` is a private, contiguous copy of the right answer: the function
spoils it in place, or returns other outputs, or leaves it alone where the fault does not strike. A fault of state also
takes `memory`, a dict that lasts as long as the function that `Port.make` returned.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from inspect import getdoc, signature

import numpy as np

from conformance import Call, Outputs, Rejected, Undefined, Unsupported
from conformance.backends.registry import golden


@dataclass(frozen=True)
class Port:
    name: str
    layer: str
    kind: str  # "kernel", "meaning" or "faithful"
    passes: str  # "forward" if the tops are wrong, "backward" if only gradients are
    doc: str
    example: Callable[[], Call | list[Call]]  # A list, to be made in order, for a fault of state
    make: Callable[[], Callable[[Call], Outputs]]


PORTS: list[Port] = []


def copied(arrays):
    return None if arrays is None else [None if array is None else np.array(array, order="C") for array in arrays]


def make_faulty(fault, layer, passes):
    state = [{}] if "memory" in signature(fault).parameters else []

    def run(call):
        right = golden(call)
        if call.layer.type != layer or (passes == "backward" and right.bottom_diffs is None):
            return right
        if any(np.size(array) == 0 for array in [*call.bottoms, *right.tops]):
            return right
        out = Outputs(copied(right.tops), copied(right.bottom_diffs), copied(right.blob_diffs), copied(right.blobs))
        try:
            with np.errstate(all="ignore"):
                return fault(call, out, *state) or out
        except (Rejected, Undefined):  # The fault asked for an altered call that has no answer.
            return right

    run.__doc__ = fault.__doc__
    return run


def make_faithful(function, layer):
    def run(call):
        if call.layer.type != layer:
            raise Unsupported(call.layer.type)
        golden(replace(call, top_diffs=None))  # Only to reject what Caffe rejects.
        if any(np.size(array) == 0 for array in call.bottoms):
            raise Unsupported("empty bottoms")
        with np.errstate(all="ignore"):
            return Outputs(tops=[np.asarray(top, np.float32) for top in function(call)])

    run.__doc__ = function.__doc__
    return run


def port(kind, *recipes, passes="forward"):
    """Add the decorated function to PORTS, with the recipes of its example calls."""
    layer = recipes[0].layer

    def example():
        calls = [recipe.build(seed, gradients=passes == "backward") for seed, recipe in enumerate(recipes)]
        return calls if len(calls) > 1 else calls[0]

    def register(function):
        def make():
            return make_faithful(function, layer) if kind == "faithful" else make_faulty(function, layer, passes)

        PORTS.append(Port(function.__name__, layer, kind, passes, getdoc(function), example, make))
        return function

    return register


FAMILIES = (
    "convolution",
    "pooling",
    "dense",
    "normalization",
    "losses",
    "elementwise",
    "shapes",
    "recurrent",
    "faithful",
)
for family in FAMILIES:
    import_module(f"{__name__}.{family}")
