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
from conformance.schema import fork_name
from conformance.schema.blobs import Array
from conformance.schema.convert import to_mapping, to_prototxt
from conformance.waiting import call_with_timeout

VERSION = 1


class ProgramError(Exception):
    """The program answered that it refuses the call."""


_FAULTS = {"unsupported": Unsupported, "error": ProgramError, "crash": Crashed}


def split_command(command: str) -> list[str]:
    """The words of an `exec:` command. Quotes group words, and backslashes stay, as Windows paths need."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return list(words)


class Program(Backend):
    """Starts `command` once, and again after it has died. It has `timeout` seconds to write its first line."""

    def __init__(self, command: Sequence[str], env: Mapping[str, str] | None = None, timeout: float = 60.0) -> None:
        self.command, self.env, self.timeout = list(command), env, timeout
        self.process: subprocess.Popen[bytes] | None = None
        try:
            hello = self._start()
        except (OSError, Crashed) as error:
            raise Unavailable(f"{shlex.join(command)}: {error}") from None
        self.name = str(hello.get("name") or self.name)
        self.precision = hello.get("precision") or self.precision
        self.device = hello.get("device") or self.device
        self.versions = hello.get("versions") or {}
        self.extras = hello["extras"] if isinstance(hello.get("extras"), list) else ()

    def _start(self) -> dict[str, Any]:
        self.process = subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=self.env)
        self.requests, self.answers = cast(IO[bytes], self.process.stdin), cast(Any, self.process.stdout)
        try:
            # Unbuffered, since a buffer cannot be closed while another thread waits in it.
            line = call_with_timeout(lambda: self.answers.raw.readline(1 << 16), self.timeout, self.process.kill)
        except TimeoutError:
            advice = f'it must start by writing {{"protocol": {VERSION}}} and a newline, and flush'
            raise self._failure(f"it wrote no line within {self.timeout:g} s; {advice}") from None
        hello = self._parse_header(line)
        if hello.get("protocol") != VERSION:
            raise self._failure(f'its first line must hold "protocol": {VERSION}')
        return hello

    def run(self, call: Call) -> Outputs:
        if self.process is None:
            self._start()
        self._send(call)
        header = self._parse_header(self.answers.readline(1 << 24))
        # Many JSON writers spell an unset field out as null, false or "".
        faults = [key for key in _FAULTS if header.get(key)]
        if not faults and header.get("tops") is None:
            faults = [key for key in _FAULTS if header.get(key) == ""]
        if faults:
            raise _FAULTS[faults[0]](str(header[faults[0]]))
        try:
            found = {key: [self._read_tensor(s) for s in header[key]] for key in OUTPUTS if header.get(key)}
        except (TypeError, ValueError) as error:
            raise self._failure(f"its answer does not follow the protocol: {error}") from None
        return Outputs(**cast(Any, {"tops": [], **found}))

    def _send(self, call: Call) -> None:
        wanted = input_roles(call)[1]
        header = {
            "layer": to_prototxt(call.layer),
            "fork": fork_name(call.layer),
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

    def _parse_header(self, line: bytes) -> dict[str, Any]:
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
