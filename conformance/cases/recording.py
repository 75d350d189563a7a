"""The real Caffe's answers, stored beside a case file. docs/cases.md describes the format."""

import io
import json
import math
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from conformance.errors import InputError
from conformance.files import write_atomically
from conformance.schema.blobs import Array

FORMAT = 1
MAX_BYTES = 1 << 31  # Unpacked.
SAMPLE = 256


@dataclass(frozen=True)
class Recorded:
    """One tensor: whole, a `sample` to check the golden with, or `drifted` and so left to the golden."""

    kind: str
    shape: tuple[int, ...]
    values: Array


@dataclass(frozen=True)
class Answer:
    """What one build of Caffe did with the inputs that have this digest."""

    digest: str
    build: str
    rejection: str | None = None
    tensors: dict[tuple[str, int], Recorded] = field(default_factory=dict)


Answers = dict[tuple[str, str], Answer]  # By revision and case id.


@lru_cache(8)
def recording_path(case_file: Path) -> Path:
    return case_file.with_suffix(".recording.npz")


def sample(tensor: Array) -> Array:
    """The same scattered values of any tensor of this size."""
    return np.asarray(tensor.flat[np.arange(SAMPLE, dtype=np.int64) * 2_654_435_761 % tensor.size])


def write_recording(path: Path, answers: Answers) -> None:
    index = [
        {
            "revision": revision,
            "case": case_id,
            "inputs": answer.digest,
            "build": answer.build,
            "rejection": answer.rejection,
            "tensors": [[*key, tensor.kind, tensor.shape] for key, tensor in answer.tensors.items()],
        }
        for (revision, case_id), answer in answers.items()
    ]
    values = [tensor.values.ravel() for answer in answers.values() for tensor in answer.tensors.values()]
    text = json.dumps({"format": FORMAT, "answers": index}, separators=(",", ":"))
    packed = io.BytesIO()
    np.savez_compressed(
        packed,
        index=np.frombuffer(text.encode(), np.uint8),
        values=np.concatenate([[], *values], dtype="<f4"),
    )
    write_atomically(path, packed.getvalue())


def read_recording(path: Path) -> Answers:
    """The answers in a file; none if it does not exist."""
    try:
        stat = path.stat()
        return _read(path, stat.st_mtime_ns, stat.st_size)
    except FileNotFoundError:
        return {}
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        EOFError,
        MemoryError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(f"{path}: the recording is damaged ({error}); delete it and record again") from None


@lru_cache(8)
def _read(path: Path, *version: int) -> Answers:
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
            raise InputError(f"{path}: the recording unpacks to more than the limit of {MAX_BYTES >> 20:,} MiB")
        packed, values = (np.lib.format.read_array(archive.open(f"{name}.npy")) for name in ("index", "values"))
    index = json.loads(packed.tobytes())
    if index["format"] != FORMAT:
        raise InputError(f"{path}: the recording has format {index['format']}; upgrade caffe-conformance to read it")
    values.flags.writeable = False
    answers, start = {}, 0
    for entry in index["answers"]:
        tensors = {}
        for output, position, kind, shape in entry["tensors"]:
            stored = {"whole": shape, "sample": [SAMPLE], "drifted": [0]}[kind]
            end = start + math.prod(stored)
            tensors[output, position] = Recorded(kind, tuple(shape), values[start:end].reshape(stored))
            start = end
        answers[entry["revision"], entry["case"]] = Answer(entry["inputs"], entry["build"], entry["rejection"], tensors)
    return answers
