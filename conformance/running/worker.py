"""What runs inside a worker process: it loads one backend and judges the cases that it is sent."""

import faulthandler
import math
import multiprocessing
import os
import signal
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from threadpoolctl import threadpool_limits

from conformance.backends.backend import Backend
from conformance.backends.registry import load_backend
from conformance.check.judge import CaseResults, judge
from conformance.check.prepare import prepare
from conformance.errors import InputError, RunsNoGraphs, Unavailable, describe
from conformance.layers.definition import Call, Outputs
from conformance.layers.fork import load_forks
from conformance.running.in_process import backend_info
from conformance.running.output import OutputWriter

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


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


def _detach(threads: int | None) -> None:
    """Leave the terminal, its Ctrl-C and its input to the parent, and never outlive it."""
    if hasattr(os, "setsid"):
        os.setsid()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_follow_parent, daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    faulthandler.enable(2, all_threads=False)
    if threads:
        threadpool_limits(threads)  # For what is loaded already; the variables are for what is not.
        os.environ.update(dict.fromkeys(_THREAD_VARIABLES, str(threads)))


class _Timed(Backend):
    """Tells the parent since when the backend has been running, so that a timeout never counts the harness."""

    def __init__(self, backend: Backend, since: Any) -> None:
        self.backend, self.precision, self.since = backend, backend.precision, since
        self.extras = backend.extras

    def run(self, call: Call) -> Outputs:
        self.since.value = time.monotonic()
        try:
            return self.backend.run(call)
        finally:
            self.since.value = math.inf


def serve(
    pipe: Connection, printed: Connection, spec: str, timeout: float, threads: int | None, since: Any, forks: list[str]
) -> None:
    """Send the backend's description, and then the results or an `InputError` for each case of each batch."""
    output = OutputWriter(printed)
    _detach(threads)
    try:
        load_forks(forks)
        backend = load_backend(spec, timeout)
        info = backend_info(spec, backend)
    except Exception as error:
        pipe.send(error if isinstance(error, RunsNoGraphs) else Unavailable(describe(error)))
        return
    pipe.send(info)
    timed = _Timed(backend, since)
    for terms, cases in iter(pipe.recv, None):
        for case in cases:
            answer: CaseResults | InputError
            try:
                answer = judge(prepare(case, terms.revision), timed, info.name, terms)
            except InputError as error:
                answer = error
            except MemoryError:
                answer = case.error("there is not enough memory to work out Caffe's answer")
            output.end_case()
            pipe.send(answer)
            if isinstance(answer, CaseResults) and answer.lost_device:
                return
    backend.close()
    pipe.send(None)
