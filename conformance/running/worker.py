"""What runs inside a worker process: it loads one backend and judges the cases that it is sent."""

import faulthandler
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from conformance.backends.backend import Backend
from conformance.backends.registry import load_backend, registered
from conformance.check.judge import CaseResults, judge
from conformance.check.prepare import prepare
from conformance.errors import InputError, Unavailable, describe
from conformance.layers.definition import Call, Outputs
from conformance.results import FAILURES, BackendInfo
from conformance.running.spool import Spool

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def backend_info(spec: Any, backend: Backend) -> BackendInfo:
    name = spec if isinstance(spec, str) and spec in registered() else str(backend.name)
    versions = {str(key): str(value) for key, value in dict(backend.versions).items()}
    return BackendInfo(name, backend.precision, str(backend.device), versions)


def tail(log: Path) -> str | None:
    """The end of what a worker has printed since its last case, and the innermost frames if it has died."""
    with open(log, "rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - 20_000))
        printed, fatal, stack = file.read(20_000).decode(errors="replace").partition("Fatal Python error")
    return (printed[-1000:] + fatal + "\n".join(stack.splitlines()[:7])).strip() or None


def kill_group(pid: int) -> None:
    """End a worker together with whatever it has started."""
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    kill_group(os.getpid())
    os._exit(1)


def _detach(log: Path, threads: int | None) -> None:
    """Leave the terminal, its Ctrl-C and its streams to the parent, and never outlive it."""
    if hasattr(os, "setsid"):
        os.setsid()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_follow_parent, daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    descriptor = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    sys.stdout = sys.stderr = os.fdopen(descriptor, "w", buffering=1, errors="replace")
    faulthandler.enable(2, all_threads=False)
    if threads:
        from threadpoolctl import threadpool_limits

        threadpool_limits(threads)  # For what is loaded already; the variables are for what is not.
        os.environ.update(dict.fromkeys(_THREAD_VARIABLES, str(threads)))


class _Timed(Backend):
    """Tells the parent since when the backend has been running, so that a timeout never counts the harness."""

    def __init__(self, backend: Backend, since: Any) -> None:
        self.backend, self.precision, self.since = backend, backend.precision, since

    def run(self, call: Call) -> Outputs:
        self.since.value = time.monotonic()
        try:
            return self.backend.run(call)
        finally:
            self.since.value = math.inf


def serve(pipe: Connection, spool: Spool, spec: str, log: Path, threads: int | None, since: Any) -> None:
    """Send the backend's description, then a verdict or an `InputError` for each case of each batch.

    Waking the parent for every case would cost a seventh of a run, so only a batch's last verdict takes the pipe.
    """
    _detach(log, threads)
    try:
        backend = load_backend(spec)
        info = backend_info(spec, backend)
    except Exception as error:
        pipe.send(Unavailable(describe(error)))
        return
    pipe.send(info)
    timed = _Timed(backend, since)
    for revision, cases in iter(pipe.recv, None):
        for number, case in enumerate(cases, 1):
            send = pipe.send if number == len(cases) else spool.put
            if os.fstat(1).st_size:
                os.ftruncate(1, 0)
            try:
                verdict = judge(prepare(case, revision), timed, info.name)
                send(_with_output(verdict, log))
            except InputError as error:
                pipe.send(error)
            except MemoryError:
                pipe.send(case.error("there is not enough memory to work out Caffe's answer"))
    backend.close()
    pipe.send(None)


def _with_output(verdict: CaseResults, log: Path) -> CaseResults:
    if verdict.info is None or not os.fstat(1).st_size:
        return verdict
    output = tail(log)
    results = tuple(replace(r, output=output) if r.status in FAILURES else r for r in verdict.results)
    return replace(verdict, results=results)
