"""Cases, results and pytest's items all live to the end of a run, so looking for garbage among them is wasted."""

import atexit
import gc
from functools import cache


@cache
def collect_rarely() -> None:
    """For the rest of the process, and not at all as it exits."""
    young, *older = gc.get_threshold()
    gc.set_threshold(young and max(young, 20_000), *older)  # Zero means never.
    atexit.register(gc.freeze)
