"""A program in any language as a backend, over standard input and output. See docs/protocol.md."""

import json
import math
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO, Any, cast

import numpy as np

from conformance.backends.backend import Backend
from conformance.backends.functions import input_roles
from conformance.cases.tensors import MAX_VALUES
from conformance.errors import Crashed, Unavailable, Unsupported, how_it_ended
from conformance.layers.definition import OUTPUTS, Call, Outputs
from conformance.schema.blobs import Array
from conformance.schema.convert import to_mapping, to_prototxt

VERSION = 1


class ProgramError(Exception):
    """The program answered that it refuses the call."""


class Program(Backend):
    """Starts `command` once, and again after it has died."""

    def __init__(self, command: Sequence[str], env: Mapping[str, str] | None = None) -> None:
        self.command, self.env = list(command), env
        self.process: subprocess.Popen[bytes] | None = None
        try:
            hello = self._start()
        except (OSError, Crashed) as error:
            raise Unavailable(f"{shlex.join(command)}: {error}") from None
        self.name = str(hello.get("name", self.name))
        self.precision = hello.get("precision", self.precision)
        self.device = hello.get("device", self.device)
        self.versions = hello.get("versions", {})

    def _start(self) -> dict[str, Any]:
        self.process = subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=self.env)
        self.requests, self.answers = cast(IO[bytes], self.process.stdin), cast(Any, self.process.stdout)
        hello = self._read_header()
        if hello.get("protocol") != VERSION:
            raise self._failure(f'its first line must hold "protocol": {VERSION}')
        return hello

    def run(self, call: Call) -> Outputs:
        if self.process is None:
            self._start()
        self._send(call)
        header = self._read_header()
        for key, error in (("unsupported", Unsupported), ("error", ProgramError), ("crash", Crashed)):
            if key in header:
                raise error(str(header[key]))
        try:
            found = {key: [self._read_tensor(s) for s in header[key]] for key in OUTPUTS if header.get(key)}
        except (TypeError, ValueError) as error:
            raise self._failure(f"its answer does not follow the protocol: {error}") from None
        return Outputs(**cast(Any, {"tops": [], **found}))

    def _send(self, call: Call) -> None:
        wanted = input_roles(call)[1]
        header = {
            "layer": to_prototxt(call.layer),
            "fields": _finite(to_mapping(call.layer)),
            "bottoms": [x.shape for x in call.bottoms],
            "blobs": [x.shape for x in call.blobs],
            "top_count": call.top_count,
            "top_diffs": None if call.top_diffs is None else [x.shape for x in call.top_diffs],
            "gradient_bottoms": [i in wanted for i in range(len(call.bottoms))],
            "phase": call.phase,
            "revision": call.revision,
        }
        try:
            self.requests.write(json.dumps(header).encode() + b"\n")
            for tensor in (*call.bottoms, *call.blobs, *(call.top_diffs or ())):
                self.requests.write(np.ascontiguousarray(tensor, "<f4").data)
            self.requests.flush()
        except OSError:
            raise self._failure() from None

    def _read_header(self) -> dict[str, Any]:
        line = self.answers.readline(1 << 24)
        if not line:
            raise self._failure()
        with suppress(ValueError, RecursionError):
            if isinstance(header := json.loads(line), dict):
                return header
        raise self._failure(f"it wrote {line[:80]!r} where a line of JSON was due; log to standard error")

    def _read_tensor(self, shape: list[int] | None) -> Array | None:
        if shape is None:
            return None
        if not all(type(size) is int for size in shape) or math.prod(shape) > MAX_VALUES:
            raise ValueError(f"{shape} is not a shape of at most {MAX_VALUES} values")
        tensor = np.empty(shape, "<f4")
        if self.answers.readinto(tensor.reshape(-1).view(np.uint8)) != tensor.nbytes:
            raise self._failure()
        return tensor

    def _failure(self, cause: str = "") -> Crashed:
        """Stop the program, whose stream can no longer be trusted, and say why."""
        process = self.process
        self.close()
        if cause or process is None:
            return Crashed(f"the program broke the protocol: {cause}")
        return Crashed(f"the program {how_it_ended(process.returncode)}")

    def close(self) -> None:
        process, self.process = self.process, None
        if process is not None:
            with suppress(OSError):
                self.requests.close()
            self.answers.close()
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            process.kill()
            process.wait()


def _finite(value: Any) -> Any:
    """JSON has no infinity or NaN, so those go as the strings "inf", "-inf" and "nan"."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
