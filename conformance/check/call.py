"""Calls a backend, and takes nothing that it does on trust."""

import dis
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from conformance.backends.backend import Backend
from conformance.errors import Crashed, Unsupported, describe
from conformance.files import check_temporary_folder
from conformance.layers.definition import OUTPUTS, Call, Outputs
from conformance.layers.lookup import EXTRAS
from conformance.results import Status
from conformance.schema import copy_layer, fork_name
from conformance.schema.blobs import Array

# Exceptions that come from a slip in the port's code, or from the machine, and never from a look at the layer.
_SLIPS = (NameError, AttributeError, ImportError, SyntaxError, RecursionError, MemoryError, SystemError)
# After one of these a GPU refuses all further work from the process.
_DEVICE_LOST = re.compile(
    r"device-side assert|illegal (memory access|instruction|address)|misaligned address|unspecified launch failure"
    r"|(cuda|hip)Error(Assert|Illegal|LaunchFailure)|CUDA_ERROR_(ASSERT|ILLEGAL|LAUNCH_FAILED)"
    r"|CU(BLAS|DNN)_STATUS_EXECUTION_FAILED"
)


@dataclass(frozen=True)
class Fault:
    """A call that gave no outputs."""

    status: Status
    message: str
    raised: bool = False  # The backend raised an exception.
    refused: bool = False  # And it may have meant to.
    lost_device: bool = False  # The backend's process can compute nothing more.


class _NotOutputs(Exception):
    pass


def _checksum(tensors: Sequence[Array]) -> list[int]:
    return [zlib.crc32(np.ascontiguousarray(tensor).data) for tensor in tensors]


def call_backend(backend: Backend, call: Call) -> Outputs | Fault:
    """Call the backend with views of the inputs, which cost no copy but must come back unchanged."""
    if call.layer.type in EXTRAS and not fork_name(call.layer) and call.layer.type not in backend.extras:
        return Fault("unsupported", f"the backend does not list {call.layer.type} among its extras")
    inputs = [*call.bottoms, *call.blobs, *(call.top_diffs or ())]
    before = _checksum(inputs)
    own = replace(
        call,
        layer=copy_layer(call.layer),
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
    except _NotOutputs as reason:
        answer = Fault("error", str(reason))
    except Crashed as reason:
        check_temporary_folder()
        answer = Fault("crash", describe(reason))
    except SystemExit as reason:
        answer = Fault("crash", f"the backend called sys.exit({reason.code!r})")
    except Exception as error:
        answer = _fault_of(error)
    if _checksum(inputs) != before:
        return Fault("error", "the backend changed its inputs; copy them before writing to them")
    return answer


def _fault_of(error: Exception) -> Fault:
    if _DEVICE_LOST.search(str(error)):
        return Fault("crash", describe(error), lost_device=True)
    if isinstance(error, OSError):
        check_temporary_folder()
    return Fault("error", describe(error), raised=True, refused=not _is_slip(error))


def _is_slip(error: Exception) -> bool:
    """Whether an exception shows a bug, so that it cannot count as a refusal.

    A TypeError is one, unless a `raise` statement made it, or a function was given the wrong number of tensors.
    """
    if not isinstance(error, TypeError):
        return isinstance(error, _SLIPS)
    innermost = error.__traceback__
    while innermost and innermost.tb_next:
        innermost = innermost.tb_next
    was_raised = innermost and dis.opname[innermost.tb_frame.f_code.co_code[innermost.tb_lasti]] == "RAISE_VARARGS"
    return not was_raised and "positional argument" not in str(error)


def _as_arrays(outputs: Any) -> Outputs:
    """The outputs with every tensor in float32, as Caffe would hold it."""
    if not isinstance(outputs, Outputs):
        raise _NotOutputs(f"the backend returned {type(outputs).__name__}, not Outputs")
    groups: dict[str, Any] = {}
    for output in OUTPUTS:
        group = getattr(outputs, output)
        if isinstance(group, list | tuple):
            optional = output.endswith("diffs")
            groups[output] = [None if x is None and optional else _as_array(x, output) for x in group]
        elif group is not None or output == "tops":
            raise _NotOutputs(f"the backend's {output} must be a list of arrays, not {type(group).__name__}")
    return Outputs(**groups)


def _as_array(value: Any, output: str) -> Array:
    try:
        array = np.asarray(value)
    except Exception as error:
        raise _NotOutputs(f"one of the backend's {output} is not an array: {describe(error)}") from None
    if array.dtype.kind not in "biuf" and array.dtype.name != "bfloat16":
        raise _NotOutputs(f"one of the backend's {output} is {type(value).__name__} of {array.dtype}, not real numbers")
    return array.astype(np.float32, copy=False)
