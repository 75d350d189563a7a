"""Carries what a backend prints from its worker to the parent, which keeps only the end of it for each case.

It goes through a pipe, so no amount of it can fill a disk, and a full disk cannot disturb it.
"""

import os
import sys
from collections import deque
from multiprocessing.connection import Connection

_END_OF_CASE = b"\0end of a case\0"
_KEPT_BYTES = 20_000
_CHUNK = 1 << 16


class OutputWriter:
    """The worker's end. Making one sends this process's standard output and error into the pipe."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._descriptor = pipe, pipe.fileno()
        if sys.platform == "win32":
            import msvcrt

            self._descriptor = msvcrt.open_osfhandle(self._descriptor, os.O_WRONLY)
        os.dup2(self._descriptor, 1)
        os.dup2(self._descriptor, 2)
        sys.stdout = sys.stderr = os.fdopen(os.dup(2), "w", buffering=1, errors="replace")

    def end_case(self) -> None:
        os.write(self._descriptor, _END_OF_CASE)


class OutputReader:
    """The parent's end."""

    def __init__(self, pipe: Connection) -> None:
        self.pipe = pipe
        self.is_open = True
        self._finished: deque[bytes] = deque()
        self._current = b""

    def read(self) -> int:
        """Take in some of what is waiting, without blocking, and return the number of bytes."""
        try:
            if not (self.is_open and self.pipe.poll()):
                return 0
            data = self.pipe.recv_bytes() if sys.platform == "win32" else os.read(self.pipe.fileno(), _CHUNK)
        except (EOFError, OSError):
            data = b""
        self.is_open = bool(data)
        *finished, self._current = [part[-_KEPT_BYTES:] for part in (self._current + data).split(_END_OF_CASE)]
        self._finished += finished
        return len(data)

    def of_next_case(self) -> str | None:
        """What was printed during the oldest case that has ended and has not been asked for."""
        while not self._finished and self.read():
            pass
        return _excerpt(self._finished.popleft()) if self._finished else None

    def last_words(self) -> str | None:
        """What a worker that has stopped printed since its last case."""
        for _ in range(64):  # A process that it started may still be writing.
            if not self.read():
                break
        return _excerpt(self._current)


def _excerpt(output: bytes) -> str | None:
    """The end of what was printed, and the innermost frames if Python has died."""
    printed, fatal, stack = output.decode(errors="replace").partition("Fatal Python error")
    return (printed[-1000:] + fatal + "\n".join(stack.splitlines()[:7])).strip() or None
