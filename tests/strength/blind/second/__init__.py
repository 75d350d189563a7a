"""Ports of Caffe layers with one believable fault each, and a few faithful ones in unusual styles."""

import importlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from conformance import Call, Outputs, Unsupported
from conformance.backends.registry import golden

FAMILIES = ("convolution", "pooling", "dense", "classification", "normalization", "others", "meanings", "faithful")


@dataclass(frozen=True)
class Port:
    name: str
    layer: str
    kind: str  # "kernel", "meaning" or "faithful"
    passes: str  # "forward" if the tops are wrong, "backward" if only gradients are
    doc: str
    make: Callable[[], Callable[[Call], Outputs]]
    example: Callable[[], Call | list[Call]]


PORTS: list[Port] = []


def writable(outputs):
    """A copy of the outputs that shares nothing with them."""

    def copies(arrays):
        return None if arrays is None else [None if array is None else np.array(array, order="C") for array in arrays]

    return Outputs(*map(copies, (outputs.tops, outputs.bottom_diffs, outputs.blob_diffs, outputs.blobs)))


def port(kind, *examples, passes="forward"):
    """Registers a port.

    A faithful port takes the call and returns its outputs. Any other takes the call and a copy of the right outputs,
    which it edits or replaces by returning others. Several examples mark a fault of state: the function then also
    takes a dictionary that lasts from call to call.
    """
    layer, stateful = examples[0].layer, len(examples) > 1

    def register(function):
        def run(memory, call):
            if kind == "faithful":
                if call.layer.type != layer or any(array.size == 0 for array in call.bottoms):
                    raise Unsupported(call.layer.type)
                with np.errstate(all="ignore"):
                    return function(call)
            out = writable(golden(call))
            if call.layer.type != layer or any(array.size == 0 for array in (*call.bottoms, *out.tops)):
                return out
            if passes == "backward" and (call.top_diffs is None or out.bottom_diffs is None):
                return out
            with np.errstate(all="ignore"):
                replaced = function(call, out, memory) if stateful else function(call, out)
            return out if replaced is None else replaced

        def example():
            calls = [recipe.build(seed, passes == "backward") for seed, recipe in enumerate(examples)]
            return calls if stateful else calls[0]

        doc = inspect.getdoc(function)
        PORTS.append(Port(function.__name__, layer, kind, passes, doc, lambda: partial(run, {}), example))
        return function

    return register


kernel = partial(port, "kernel")
backward_kernel = partial(port, "kernel", passes="backward")
meaning = partial(port, "meaning")
backward_meaning = partial(port, "meaning", passes="backward")

for family in FAMILIES:
    importlib.import_module(f"{__name__}.{family}")
