"""Calls a backend, and takes nothing that it does on trust."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from conformance.backends.backend import Backend
from conformance.errors import Crashed, Unsupported, describe
from conformance.layers.definition import OUTPUTS, Call, Outputs
from conformance.schema import LayerParameter
from conformance.schema.blobs import Array


@dataclass(frozen=True)
class Fault:
    """A call that gave no outputs. `refused` if the backend raised an ordinary exception."""

    status: str
    message: str
    refused: bool = False


class _Nonsense(Exception):
    pass


def _checksum(tensors: Sequence[Array]) -> list[int]:
    return [zlib.crc32(np.ascontiguousarray(tensor).data) for tensor in tensors]


def call_backend(backend: Backend, call: Call) -> Outputs | Fault:
    """Call the backend with views of the inputs, which cost no copy but must come back unchanged."""
    inputs = [*call.bottoms, *call.blobs, *(call.top_diffs or ())]
    before = _checksum(inputs)
    own = replace(
        call,
        layer=LayerParameter.FromString(call.layer.SerializeToString()),
        bottoms=[x.view() for x in call.bottoms],
        blobs=[x.view() for x in call.blobs],
        top_diffs=call.top_diffs and [x.view() for x in call.top_diffs],
    )
    if "definition" in vars(call):
        own.adopt(call.definition)
    answer: Outputs | Fault
    try:
        with np.errstate(all="ignore"):
            answer = _as_arrays(backend.run(own))
    except Unsupported as reason:
        answer = Fault("unsupported", describe(reason))
    except _Nonsense as reason:
        answer = Fault("error", str(reason))
    except Crashed as reason:
        answer = Fault("crash", describe(reason))
    except SystemExit as reason:
        answer = Fault("crash", f"the backend called sys.exit({reason.code!r})")
    except Exception as error:
        answer = Fault("error", describe(error), refused=True)
    if _checksum(inputs) != before:
        return Fault("error", "the backend changed its inputs; copy them before writing to them")
    return answer


def _as_arrays(outputs: Any) -> Outputs:
    """The outputs with every tensor in float32, as Caffe would hold it."""
    if not isinstance(outputs, Outputs):
        raise _Nonsense(f"the backend returned {type(outputs).__name__}, not Outputs")
    groups: dict[str, Any] = {}
    for output in OUTPUTS:
        group = getattr(outputs, output)
        if isinstance(group, list | tuple):
            optional = output.endswith("diffs")
            groups[output] = [None if x is None and optional else _as_array(x, output) for x in group]
        elif group is not None or output == "tops":
            raise _Nonsense(f"the backend's {output} must be a list of arrays, not {type(group).__name__}")
    return Outputs(**groups)


def _as_array(value: Any, output: str) -> Array:
    try:
        array = np.asarray(value)
    except Exception as error:
        raise _Nonsense(f"one of the backend's {output} is not an array: {describe(error)}") from None
    if array.dtype.kind not in "biuf" and array.dtype.name != "bfloat16":
        raise _Nonsense(f"one of the backend's {output} is {type(value).__name__} of {array.dtype}, not real numbers")
    return array.astype(np.float32, copy=False)
