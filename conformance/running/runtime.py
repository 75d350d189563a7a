"""Hands the runtime that the user has chosen to the backends that run ONNX graphs."""

from collections.abc import Sequence
from typing import Any

from conformance.backends.registry import OnRuntime, Spec, check_runtime, split_runtime
from conformance.errors import InputError, RunsNoGraphs, Unavailable
from conformance.running.in_process import InProcess
from conformance.running.pool import Pool


def with_runtime(specs: Sequence[Spec], runtime: str | None, isolate: bool = False, timeout: float = 60.0) -> list[Any]:
    """The backends, with `BACKEND@RUNTIME` in place of each that runs ONNX graphs and names no runtime yet.

    For example, `numpy` and `onnx` become `numpy` and `onnx@openvino`. No backend at all stands for `onnx`.
    It is an error if none takes the runtime. With `isolate`, no backend is loaded into this process.
    """
    if runtime is None:
        return list(specs)
    check_runtime(runtime)
    specs = specs or ["onnx"]
    changed, is_used = [], False
    for spec in specs:
        candidate = _joined(spec, runtime)
        # A lone backend is not loaded just to ask it, since loading it for the run raises `RunsNoGraphs` too.
        if candidate and (len(specs) == 1 or _runs_graphs(candidate, isolate, timeout)):
            spec, is_used = candidate, True
        if spec not in changed:
            changed.append(spec)
    if not is_used:
        cause = "each backend either runs no ONNX graphs or names its own runtime"
        raise InputError(f"the runtime {runtime} has nothing to run: {cause}")
    return changed


def _joined(spec: Spec, runtime: str) -> Spec | None:
    """The backend on the runtime, or None for a command and for a backend that names its own."""
    backend, own_runtime = split_runtime(spec)
    if own_runtime:
        return spec if own_runtime == runtime else None
    if not isinstance(backend, str):
        return OnRuntime(backend, runtime)
    return None if backend.startswith("exec:") else f"{backend}@{runtime}"


def _runs_graphs(spec: Spec, isolate: bool, timeout: float) -> bool:
    try:
        host = Pool(spec, 1, timeout) if isolate and isinstance(spec, str) else InProcess(spec, timeout)
    except RunsNoGraphs:
        return False
    except Unavailable:  # The run will say why, and fail.
        return True
    host.close()
    return True
