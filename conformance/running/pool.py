"""Runs a backend in reused worker processes, so that its crash or hang costs one case."""

import math
import multiprocessing
import os
import shutil
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import wait as wait_for_any
from pathlib import Path
from typing import Any

from conformance.cases.case import Case
from conformance.check.call import Fault
from conformance.check.judge import CaseResults, faulted
from conformance.check.prepare import prepare
from conformance.errors import Unavailable, how_it_ended
from conformance.results import BackendInfo
from conformance.running import worker
from conformance.running.spool import Spool

_BATCH = 512  # Neighbours share a recording, imports and often a graph, so they are best left to one worker.
_PATIENCE = 180.0  # On top of the timeout, for loading a backend and for the harness's own work on a case.
_FRAMEWORKS = ("torch", "onnxruntime", "cv2", "jax", "tensorflow")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    def __init__(self, spec: str, threads: int | None) -> None:
        # Forking saves the imports, but is unsafe once a framework has started its threads.
        can_fork = sys.platform == "linux" and not any(name in sys.modules for name in _FRAMEWORKS)
        context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
        self.folder = Path(tempfile.mkdtemp(prefix="conformance-"))
        self.log = self.folder / "log"
        self.log.touch()
        self.pipe, theirs = context.Pipe()
        self.since = context.RawValue("d", math.inf)  # When the backend's current call began.
        self.spool = Spool(self.folder / "spool", context.RawValue("q", 0))
        arguments = (theirs, self.spool, spec, self.log, threads, self.since)
        self.process = context.Process(target=worker.serve, args=arguments)
        self.process.start()
        theirs.close()
        self.loaded = False
        self.batch: deque[Case] = deque()
        self.heard = time.monotonic()

    def is_overdue(self, timeout: float) -> bool:
        now = time.monotonic()
        return now > self.since.value + timeout or now > self.heard + timeout + _PATIENCE

    def stop(self) -> None:
        worker.kill_group(self.process.pid)
        self.process.kill()
        self.process.join()
        self.pipe.close()
        shutil.rmtree(self.folder, ignore_errors=True)


class Pool:
    """Workers for one backend. Always `close` it.

    Raises `Unavailable` if the backend cannot be loaded. Without `wait`, the caller goes on while it loads,
    and calls `wait_until_loaded` before anything else.
    """

    def __init__(self, spec: str, jobs: int, timeout: float, wait: bool = True) -> None:
        self.spec, self.timeout = spec, timeout
        self.threads = max(1, cores() // jobs) if jobs > 1 else None
        self.workers: list[_Worker] = []
        self.info = BackendInfo(spec)
        self.waiting: deque[Case] = deque()
        self.revision = "1.0"
        self.batch_limit = _BATCH
        try:
            for _ in range(jobs):
                self._add_worker()
            if wait:
                self.wait_until_loaded()
        except BaseException:
            self.close()
            raise

    def wait_until_loaded(self) -> None:
        while not any(each.loaded for each in self.workers):
            list(self._listen())
        if not self.info.device.lower().startswith("cpu"):  # One process for one accelerator.
            first = next(each for each in self.workers if each.loaded)
            for other in [each for each in self.workers if each is not first]:
                self._remove(other)

    def judge(self, cases: Iterable[Case], revision: str) -> Iterator[CaseResults]:
        """The verdicts, in the order in which they are reached."""
        self.waiting, self.revision = deque(cases), revision
        while self.waiting or any(each.batch for each in self.workers):
            for idle in [each for each in self.workers if each.loaded and not each.batch]:
                self._send_batch(idle)
            yield from self._listen()

    def cancel(self) -> None:
        """While judging: give up every case that no worker has been sent."""
        self.waiting.clear()

    def close(self) -> None:
        """Let idle backends close themselves, then end every process."""
        idle = [each for each in self.workers if each.loaded and not each.batch]
        try:
            for each in idle:
                with suppress(OSError):
                    each.pipe.send(None)
            for each in idle:
                each.pipe.poll(5)
        finally:
            for each in list(self.workers):
                self._remove(each)

    def _add_worker(self) -> None:
        self.workers.append(_Worker(self.spec, self.threads))

    def _remove(self, one: _Worker) -> None:
        one.stop()
        self.workers.remove(one)

    def _send_batch(self, idle: _Worker) -> None:
        count = min(len(self.waiting), self.batch_limit, 1 + len(self.waiting) // (4 * len(self.workers)))
        self.batch_limit = min(2 * self.batch_limit, _BATCH)
        idle.batch = deque(self.waiting.popleft() for _ in range(count))
        if idle.batch:
            idle.spool.rewind()
            with suppress(OSError):  # It has died, which listening will show.
                idle.pipe.send((self.revision, list(idle.batch)))
            idle.heard = time.monotonic()

    def _listen(self) -> Iterator[CaseResults]:
        """Wait a moment for messages, and deal with them and with any worker that is dead or overdue."""
        active = [each for each in self.workers if each.batch or not each.loaded]
        ready = wait_for_any([each.pipe for each in active], 0.1)
        for each in active:
            # Looked at before the spool, so that if that is empty, the first case of the batch is to blame.
            overdue, dead = each.is_overdue(self.timeout), not ready and each.process.exitcode is not None
            if spooled := each.spool.take():
                for verdict in spooled:
                    yield from self._receive(each, verdict)
            elif each.pipe in ready:
                try:
                    message = each.pipe.recv()
                except (EOFError, OSError):
                    each.process.join(1)
                    yield from self._replace(each, "crash", f"the worker {how_it_ended(each.process.exitcode)}")
                else:
                    yield from self._receive(each, message)
            elif overdue and not each.pipe.poll():
                yield from self._replace(each, "timeout", f"no answer within {self.timeout:g} s")
            elif dead and not each.pipe.poll():
                yield from self._replace(each, "crash", f"the worker {how_it_ended(each.process.exitcode)}")

    def _receive(self, one: _Worker, message: Any) -> Iterator[CaseResults]:
        one.heard = time.monotonic()
        if isinstance(message, Unavailable):
            raise Unavailable("\n".join(filter(None, [str(message), worker.tail(one.log)])))
        if isinstance(message, Exception):
            raise message
        if isinstance(message, BackendInfo):
            self.info, one.loaded = message, True
        else:
            one.batch.popleft()
            yield message

    def _replace(self, one: _Worker, status: str, message: str) -> Iterator[CaseResults]:
        output = worker.tail(one.log)
        self._remove(one)
        if not one.loaded:
            cause = message if status == "crash" else "it did not finish"
            raise Unavailable(f"while the backend was loading, {cause}\n{output or ''}".strip())
        verdict = faulted(prepare(one.batch.popleft(), self.revision), self.info.name, Fault(status, message))
        self.waiting.extendleft(reversed(one.batch))
        self.batch_limit = 8  # If deaths are frequent, a long batch would be sent again and again.
        self._add_worker()
        yield replace(verdict, results=tuple(replace(result, output=output) for result in verdict.results))
