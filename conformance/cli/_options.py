"""Options and output that several commands share."""

import shlex
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from conformance.cli import say
from conformance.files import printable

if TYPE_CHECKING:
    from conformance.results import Run

cases = click.argument("cases", nargs=-1, type=click.Path(path_type=Path))
layers = click.option("--layer", "layers", metavar="TYPE", multiple=True, help="Only this layer type; repeatable.")
text = click.option("-k", "text", metavar="TEXT", default="", help="Only the case with this id, or ids containing it.")
revision = click.option("--revision", type=click.Choice(["1.0", "master"]), help="Caffe's revision.  [default: 1.0]")
forks = click.option(
    "--fork",
    "forks",
    metavar="NAME",
    multiple=True,
    help="A fork of Caffe, or FILE.py with your own layers; repeatable.",
)
profile = click.option(
    "--profile",
    type=click.Choice(["inference", "training", "strict"]),
    default="strict",
    show_default=True,
    help="What the port is held to: the forward pass in TEST; also TRAIN and gradients; also edge rules and refusals.",
)
runtime = click.option(
    "--runtime",
    metavar="NAME",
    help="What runs ONNX graphs: onnxruntime, onnxruntime:PROVIDER, openvino or opencv.  [default: onnxruntime]",
)
jobs = click.option("-j", "--jobs", type=click.IntRange(1), help="Worker processes.  [default: the machine's cores]")
expected_failures = click.option(
    "--expected-failures",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path),
    help="The port's known failures; repeatable.",
)
BACKEND_HELP = "A registered name, package.module:Name, path/file.py:Name or exec:COMMAND. @RUNTIME may follow."


def timeout(default: float = 60) -> Callable[..., Callable[..., None]]:
    seconds = click.FloatRange(0, min_open=True)
    return click.option(
        "--timeout", metavar="SECONDS", type=seconds, default=default, show_default=True, help="Per case."
    )


def out(default: str = "reports/latest") -> Callable[..., Callable[..., None]]:
    folder = click.Path(file_okay=False, path_type=Path)
    return click.option("--out", metavar="DIR", type=folder, default=default, show_default=True, help="Where to write.")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None] | None]:
    """A function of a label, the work done and the work in all. None unless there is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    # Drawn from this thread alone, because workers are forked while it is up.
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task, drawn = bar.add_task("loading", total=None), 0.0
        bar.refresh()

        def advance(label: str, done: int, total: int) -> None:
            nonlocal drawn
            if done == total or time.monotonic() - drawn > 0.1:
                bar.update(task, description=printable(label), completed=done, total=total, refresh=True)
                drawn = time.monotonic()

        yield advance


def rerun_command() -> str:
    """The command that is running, spelled out again so that it replaces neither its report nor a saved case."""
    context = click.get_current_context()
    words = ["conformance", str(context.command.name)]
    for parameter in context.command.params:
        name = str(parameter.name)
        if name in ("out", "save") or context.get_parameter_source(name) is not click.core.ParameterSource.COMMANDLINE:
            continue
        value, option = context.params[name], parameter.opts[-1]
        if isinstance(parameter, click.Argument):
            words.append(f"./{value}" if str(value).startswith("-") else str(value))
        elif value is True:
            words.append(option)
        else:
            for each in value if parameter.multiple else [value]:
                words += [option, str(each)]
    return shlex.join([*words, "--out", "reports/rerun"])


def publish(run: "Run", folder: Path) -> None:
    """Write a run's files and print its summary."""
    from conformance.report import write_report
    from conformance.report.terminal import summary

    try:
        page = write_report(run, folder)
    finally:  # The summary is not lost to a folder that cannot be written.
        for line, colour in summary(run):
            say(line, colour)
    say(f"Report: {page}")
