"""Carries a worker's verdicts to its parent without waking it, and outlives the worker's crash."""

import io
import pickle
from pathlib import Path
from typing import IO, Any


class Spool:
    """A file that one process appends to and another reads. `end` is a shared count of its complete bytes."""

    def __init__(self, path: Path, end: Any) -> None:
        self.path, self.end, self.taken = path, end, 0
        self._writer: IO[bytes] | None = None

    def put(self, item: Any) -> None:
        self._writer = writer = self._writer or self.path.open("wb")
        if not self.end.value:
            writer.seek(0)
        size = writer.write(pickle.dumps(item))
        writer.flush()
        self.end.value += size

    def take(self) -> list[Any]:
        """What was put since the last time."""
        size = self.end.value - self.taken
        if not size:
            return []
        with open(self.path, "rb") as file:
            file.seek(self.taken)
            new = io.BytesIO(file.read(size))
        self.taken += size
        return [pickle.load(new) for _ in iter(new.tell, size)]

    def rewind(self) -> None:
        """Use the file again from its start. For the reader, while the writer waits and all is taken."""
        self.end.value = self.taken = 0
