"""Calls a function in a process of its own, for an engine that may damage memory which later calls would use.

As a program, it reads one pickled request and writes the outcome.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from conformance.errors import Crashed, how_it_ended


def call_in_own_process(engine: str, refusal: type[Exception], function: Callable[..., Any], *arguments: Any) -> Any:
    """What a module's function returns. A `refusal` that it raises is raised here, and any other end is `Crashed`."""
    request = pickle.dumps((refusal, function, arguments))
    done = subprocess.run([sys.executable, "-P", "-m", __name__], input=request, stdout=subprocess.PIPE)
    if done.returncode:
        raise Crashed(f"{engine} {how_it_ended(done.returncode)}")
    outcome = pickle.loads(done.stdout)
    if isinstance(outcome, refusal):
        raise outcome
    return outcome


def _answer_parent() -> None:
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # An engine may log to both.
    refusal, function, arguments = pickle.load(sys.stdin.buffer)
    with pipe:
        try:
            pickle.dump(function(*arguments), pipe)
        except refusal as reason:
            pickle.dump(reason, pipe)
    os._exit(0)  # Before a damaged heap is cleaned up.


if __name__ == "__main__":
    _answer_parent()
