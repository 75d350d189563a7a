"""Runs a backend in reused worker processes, so that its crash or hang costs one case."""

import math
import multiprocessing
import os
import pickle
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import wait as wait_for_any
from typing import Any

from conformance.cases.case import Case
from conformance.check.call import Fault
from conformance.check.judge import CaseResults, Terms, faulted
from conformance.check.prepare import prepare
from conformance.errors import Unavailable, how_it_ended
from conformance.files import check_temporary_folder
from conformance.layers.fork import loaded_files
from conformance.results import BackendInfo, Status
from conformance.running import worker
from conformance.running.output import OutputReader

_BATCH = 512  # Neighbours share a recording, imports and often a graph, so they are best left to one worker.
_BATCH_VALUES = 1 << 18  # A model's layers come with their values, and a longer message costs more for each byte.
_LONG_BATCH = 48  # A worker with more cases than this ahead of it will not run out of them in a moment.
_PATIENCE = 180.0  # On top of the timeout, for loading a backend and for the harness's own work on a case.
_FRAMEWORKS = ("torch", "onnxruntime", "cv2", "jax", "tensorflow", "openvino")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    """The parent's handle on one worker process."""

    def __init__(self, spec: str, timeout: float, threads: int | None) -> None:
        # Forking saves the imports, but is unsafe once a framework has started its threads.
        can_fork = sys.platform == "linux" and not any(name in sys.modules for name in _FRAMEWORKS)
        context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
        self.pipe, their_pipe = context.Pipe()
        printed, their_output = context.Pipe(duplex=False)
        self.output = OutputReader(printed)
        self.since = context.RawValue("d", math.inf)  # When the backend's current call began.
        arguments = (
            their_pipe,
            their_output,
            spec,
            timeout,
            threads,
            self.since,
            [fork.name for fork in loaded_files()],
        )
        self.process = context.Process(target=worker.serve, args=arguments)
        self.process.start()
        their_pipe.close()
        their_output.close()
        self.loaded = False
        self.batch: deque[Case] = deque()
        self.heard = time.monotonic()

    def is_overdue(self, timeout: float) -> bool:
        now = time.monotonic()
        return now > self.since.value + timeout or now > self.heard + timeout + _PATIENCE

    def stop(self) -> str | None:
        """End the process and all that it has started, and return what it printed last."""
        worker.kill_group(self.process.pid)
        self.process.kill()
        self.process.join()
        last_words = self.output.last_words()
        self.pipe.close()
        self.output.pipe.close()
        return last_words


class Pool:
    """Up to `jobs` workers for one backend. Always `close` it.

    The first worker loads the backend alone, and others follow only if it runs on the CPU, since a backend for an
    accelerator must be loaded only once.
    Raises `Unavailable` if it cannot be loaded.
    """

    def __init__(self, spec: str, jobs: int, timeout: float) -> None:
        self.spec, self.timeout, self._jobs = spec, timeout, jobs
        self.info = BackendInfo(spec)
        self._threads = max(1, cores() // jobs) if jobs > 1 else None
        self._workers: list[_Worker] = []
        self._spare: _Worker | None = None  # It loads the backend for the next restart.
        self._waiting: deque[Case] = deque()
        self._terms = Terms()
        self._batch_limit = _BATCH
        try:
            self._add_worker()
            while not self._workers[0].loaded:
                list(self._listen())
        except BaseException:
            self.close()
            raise

    def judge(self, cases: Iterable[Case], terms: Terms) -> Iterator[CaseResults]:
        """The results of each case, in the order in which they are reached."""
        self._waiting, self._terms = deque(cases), terms
        if self.info.device.lower().startswith("cpu"):
            while len(self._workers) < min(self._jobs, len(self._waiting)):
                self._add_worker()
        while self._waiting or any(each.batch for each in self._workers):
            for each in self._workers:
                if each.loaded and not each.batch:
                    self._send_batch(each)
            yield from self._listen()

    def expect_restart(self) -> None:
        """Have a fresh worker load meanwhile, which takes seconds. A backend that runs alone is not loaded twice."""
        if self._spare is None and len(self._workers) > 1:
            self._spare = _Worker(self.spec, self.timeout, self._threads)

    def restart(self) -> bool:
        """Replace all workers with one in which the backend has computed nothing yet."""
        spare, self._spare = self._spare, None
        try:
            self.close()
        finally:
            if spare:
                spare.heard = time.monotonic()
                self._workers.append(spare)
        if not spare:
            self._add_worker()
        return True

    def cancel(self) -> None:
        """While judging: give up every case that no worker has been sent."""
        self._waiting.clear()

    def close(self) -> None:
        """Let idle backends close themselves, then end every process."""
        idle = [each for each in self._workers if each.loaded and not each.batch]
        try:
            for each in idle:
                with suppress(OSError):
                    each.pipe.send(None)
            deadline = time.monotonic() + 5
            for each in idle:
                while not each.pipe.poll(0.01) and time.monotonic() < deadline:
                    each.output.read()
        finally:
            for each in list(self._workers):
                self._remove(each)
            if self._spare:
                self._spare.stop()
                self._spare = None

    def _add_worker(self) -> None:
        self._workers.append(_Worker(self.spec, self.timeout, self._threads))

    def _remove(self, one: _Worker) -> str | None:
        self._workers.remove(one)
        return one.stop()

    def _send_batch(self, idle: _Worker) -> None:
        count = min(len(self._waiting), self._batch_limit, 1 + len(self._waiting) // (4 * len(self._workers)))
        self._batch_limit = min(2 * self._batch_limit, _BATCH)
        idle.batch, values = deque(), 0
        while len(idle.batch) < count and values < _BATCH_VALUES:
            idle.batch.append(case := self._waiting.popleft())
            values += sum(
                math.prod(each.shape) for each in (*case.bottoms, *(case.blobs or ())) if each.kind == "values"
            )
        if idle.batch:
            with suppress(OSError):  # It has died, which listening will show.
                idle.pipe.send_bytes(pickle.dumps((self._terms, list(idle.batch)), 5))  # It copies no array twice.
            idle.heard = time.monotonic()

    def _listen(self) -> Iterator[CaseResults]:
        """Wait a moment for messages, and deal with them and with any worker that is dead or overdue."""
        active = [each for each in self._workers if each.batch or not each.loaded]
        outputs = [each.output.pipe for each in active if each.output.is_open]
        if active and all(len(each.batch) > _LONG_BATCH for each in active):
            time.sleep(0.02)  # Waking for every single result would take the workers' cores from them.
        wait_for_any([*(each.pipe for each in active), *outputs], 0.1)
        for each in active:
            # Looked at before the pipe, so that if that is empty, the first case of the batch is to blame.
            overdue, dead = each.is_overdue(self.timeout), each.process.exitcode is not None
            each.output.read()
            if each.pipe.poll():
                yield from self._receive(each)
                while each in self._workers and each.batch and each.pipe.poll():
                    yield from self._receive(each)
            elif overdue:
                yield self._give_up(each, "timeout", f"no answer within {self.timeout:g} s")
            elif dead:
                yield self._give_up(each, "crash", f"the worker {how_it_ended(each.process.exitcode)}")

    def _receive(self, one: _Worker) -> Iterator[CaseResults]:
        try:
            message = one.pipe.recv()
        except (EOFError, OSError):
            one.process.join(1)
            yield self._give_up(one, "crash", f"the worker {how_it_ended(one.process.exitcode)}")
            return
        one.heard = time.monotonic()
        if isinstance(message, Unavailable):
            raise Unavailable("\n".join(filter(None, [str(message), self._remove(one)])))
        if isinstance(message, Exception):
            raise message
        if isinstance(message, BackendInfo):
            self.info, one.loaded = message, True
            return
        one.batch.popleft()
        output = one.output.of_next_case()
        if message.lost_device:
            self._replace(one)
        yield _with_output(message, output)

    def _give_up(self, one: _Worker, status: Status, message: str) -> CaseResults:
        """Put a worker's death or hang down to the case that it was on."""
        if not one.loaded:
            cause = message if status == "crash" else "it did not finish"
            raise Unavailable(f"while the backend was loading, {cause}\n{self._remove(one) or ''}".strip())
        check_temporary_folder()
        prepared = prepare(one.batch.popleft(), self._terms.revision)
        return _with_output(
            faulted(prepared, self.info.name, self._terms.profile, Fault(status, message)), self._replace(one)
        )

    def _replace(self, one: _Worker) -> str | None:
        """Start a new worker for the rest of an old one's cases, and return what the old one printed last."""
        last_words = self._remove(one)
        self._waiting.extendleft(reversed(one.batch))
        self._batch_limit = 8  # If deaths are frequent, a long batch would be sent again and again.
        self._add_worker()
        return last_words


def _with_output(outcome: CaseResults, output: str | None) -> CaseResults:
    if not output:
        return outcome
    results = tuple(replace(result, output=output) if result.failure else result for result in outcome.results)
    return replace(outcome, results=results)
