"""What the benchmarks share. It runs under Caffe's Python 3.7 too."""

import os
import subprocess
import tempfile
import time
from typing import NamedTuple


class Measurement(NamedTuple):
    """One run of a command."""

    seconds: float
    peak_mib: float  # The resident memory of its largest process.
    output: str  # What it printed to stdout.


def time_command(*command, expected=0, **options):
    """Run a command from a cold start and measure it, or exit unless it ends with the `expected` status.

    `options` go to `subprocess.Popen`.
    """
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        began = time.perf_counter()
        process = subprocess.Popen(words, stdout=stdout, stderr=stderr, **options)
        _, status, usage = os.wait4(process.pid, 0)  # Unlike `process.wait`, this reports the memory.
        seconds = time.perf_counter() - began
        process.returncode = status  # So that `process` does not wait for it again.
        stdout.seek(0)
        stderr.seek(0)
        output, errors = stdout.read(), stderr.read()
    if not os.WIFEXITED(status) or os.WEXITSTATUS(status) != expected:
        raise SystemExit(f"{' '.join(words)} failed:\n{output[-2000:]}{errors[-2000:]}")
    return Measurement(seconds, usage.ru_maxrss / 1024, output)


def best(action, seconds=0.4):
    """The shortest of at least three timings, repeated for some seconds."""
    times = []
    while len(times) < 3 or sum(times) < seconds:
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return min(times)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    """Start a Markdown table, which `row` continues."""
    print()
    row(*cells)
    row(*["---"] * len(cells))
