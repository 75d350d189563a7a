"""The `conformance` command. Each file here holds the `command` of its name.

A command imports what it needs inside its function, which keeps `--help` and usage errors from waiting for NumPy.
"""

import atexit
import gc
import signal
import sys
import traceback
from importlib import import_module
from typing import Any

import click

from conformance.errors import InputError, Unavailable, suggestion
from conformance.files import printable
from conformance.layer_modules import module_names


def say(text: str = "", colour: str | None = None, err: bool = False) -> None:
    """Print text that may hold anything from a user or a backend."""
    click.secho(printable(text), fg=colour, err=err)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name.replace("_", "-") for name in module_names(__name__).values()]

    def get_command(self, ctx: click.Context, name: str) -> click.Command:
        if name not in self.list_commands(ctx):
            raise click.UsageError(f"unknown command {name!r}{suggestion(name, self.list_commands(ctx))}", ctx)
        command: click.Command = import_module(f"{__name__}.{name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, Unavailable) as error:
            say(f"error: {error}", "red", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            ctx.exit(130)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise  # Click deals with these.
        except MemoryError:
            say("error: there is not enough memory; try smaller inputs", "red", err=True)
            ctx.exit(2)
        except OSError as error:
            say(f"error: {error}", "red", err=True)
            ctx.exit(2)
        except Exception:  # Python would exit with 1, which says that the port is wrong.
            say(f"{traceback.format_exc()}error: this is a bug in caffe-conformance, and no verdict", "red", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="caffe-conformance")
def conformance() -> None:
    """Check whether a port computes what the original Caffe computes.

    Exit status: 0 conforms; 1 does not; 2 bad input, bad usage, or a named backend that cannot run.
    """


def main() -> None:
    # This process is our own. Its cases and results live until it ends, so looking for garbage among them is wasted.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    for stop in (signal.SIGINT, signal.SIGTERM):  # As a cancelled CI job sends them, to a background job too.
        signal.signal(stop, signal.default_int_handler)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    conformance(prog_name="conformance")
