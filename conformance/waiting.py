"""Waits for a call that may never return, in a way that Ctrl-C can interrupt."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Value = TypeVar("Value")


def call_with_timeout(function: Callable[[], Value], seconds: float, abort: Callable[[], None]) -> Value:
    """Return what `function` returns, or raise `TimeoutError` if it takes longer than `seconds`.

    It runs on a thread of its own. If the wait ends early, `abort` is called to make the function return.
    """
    outcome: Future[Value] = Future()

    def run() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        return outcome.result(min(seconds, threading.TIMEOUT_MAX))
    finally:
        if not outcome.done():
            abort()
            thread.join(2)
