"""The exceptions that the harness and its backends exchange, and the phrases that messages share."""

import signal
from collections.abc import Iterable


class InputError(Exception):
    """A file or an argument is wrong. The message names the place and the cause."""


class RunsNoGraphs(InputError):
    """A runtime was chosen for a backend that runs no ONNX graphs."""


class Unsupported(Exception):
    """The backend does not implement this call. Never counted as a pass."""


class Unavailable(Exception):
    """The backend cannot run on this machine."""


class Crashed(Exception):
    """The program behind a backend died without an answer."""


class CannotRun(Exception):
    """The port of a whole model does not load, or does not run on the inputs that it was given."""


class Rejected(ValueError):
    """Caffe aborts on this layer or these inputs, by the rule with the id `rule`."""

    def __init__(self, message: str, rule: str = "") -> None:
        super().__init__(message)
        self.rule = rule


class Undefined(ValueError):
    """Caffe has no answer here: its behaviour is undefined or random."""


def suggestion(word: object, choices: Iterable[str]) -> str:
    """A clause to append to a message about an unknown word: the closest choice, or all of a few."""
    from difflib import get_close_matches

    known = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(str(word)[:200].lower(), known, n=1):
        return f"; did you mean {known[close[0]]!r}?"
    return f"; choose from {', '.join(known.values())}" if 0 < len(known) <= 16 else ""


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def describe(error: BaseException) -> str:
    """An exception as a user should read it."""
    ours = isinstance(error, InputError | Unsupported | Unavailable | Crashed)
    text = str(error).strip()[:2000]
    return text if ours and text else f"{type(error).__name__}: {text}".removesuffix(": ")


def how_it_ended(code: int | None) -> str:
    """A process's return code in words."""
    if code is not None and code < 0:
        return f"was killed by signal {-code} ({signal.strsignal(-code)})"
    return f"exited with status {code}"
