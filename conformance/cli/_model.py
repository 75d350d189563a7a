"""The options that say how a model is read and fed."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from conformance.cli import _options
from conformance.errors import InputError

if TYPE_CHECKING:
    from conformance.model.read.model import Model
    from conformance.model.verify.inputs import Inputs

file = click.Path(path_type=Path)
_OPTIONS = (
    click.option("--shape", "shapes", metavar="[BLOB=]N,C,H,W", multiple=True, help="An input's shape; repeatable."),
    click.option(
        "--input", "inputs", metavar="[BLOB=]FILE", multiple=True, help="An input: .npy or an image; repeatable."
    ),
    click.option("--output", "outputs", metavar="BLOB", multiple=True, help="End the net at this blob; repeatable."),
    click.option("--phase", type=click.Choice(["TEST", "TRAIN"]), default="TEST", show_default=True, help="Net state."),
    click.option("--stage", "stages", metavar="NAME", multiple=True, help="Net state; repeatable."),
    click.option("--level", type=int, default=0, help="Net state."),
    click.option(
        "--revision", type=click.Choice(["1.0", "master"]), help="[default: 1.0, unless the net needs master]"
    ),
    _options.forks,
    click.option(
        "--blob",
        "blobs",
        metavar="LAYER/INDEX=FILE",
        multiple=True,
        help="A blob's values (.npy), or one number; repeatable.",
    ),
)


def options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def weights_path(prototxt: Path, weights: Path | None) -> Path | None:
    """A caffemodel that is given alone is both the net and its weights."""
    return weights or (prototxt if prototxt.suffix.lower() == ".caffemodel" else None)


def _supplied_blobs(options: Sequence[str]) -> tuple[dict[str, list[Any]], list[Path]]:
    """The values of --blob as `load_model` takes them, and the files that they come from."""
    from conformance.cases.tensors import open_npy
    from conformance.model.read.named_weights import split_name

    supplied: dict[str, list[Any]] = {}
    files = []
    for option in options:
        name, _, source = option.partition("=")
        layer, index = split_name(name, "--blob")
        own = supplied.setdefault(layer, [])
        own += [None] * (index + 1 - len(own))
        try:
            own[index] = float(source)
        except ValueError:
            files.append(Path(source))
            own[index] = open_npy(files[-1])
    return supplied, files


def load(
    prototxt: Path,
    weights: Path | None,
    shapes: Sequence[str],
    inputs: Sequence[str],
    blobs: Sequence[str],
    conventions: Sequence[str] = (),
    **state: Any,
) -> "tuple[Model, Inputs, list[Path]]":
    """The model, what the user has said of its inputs, and the files that were read."""
    from conformance.model.read.load import load_model
    from conformance.model.verify.inputs import read_inputs

    supplied, files = _supplied_blobs(blobs)
    files += [prototxt, *([weights] if weights else []), *map(Path, state["forks"])]
    model = load_model(prototxt, weights, blobs=supplied, **state)

    def split(text: str) -> tuple[str, str]:
        """Without a name, it is for the first input."""
        name, equals, rest = text.partition("=")
        return (name, rest) if equals and not Path(text).is_file() else (next(iter(model.inputs), ""), text)

    named = {}
    for name, sizes in map(split, shapes):
        if not re.fullmatch(r"\d{1,10}(\s*[,x]\s*\d{1,10})*", sizes):
            raise InputError(f"--shape: {sizes!r} is not a shape; write it as data=1,3,224,224")
        named[name] = [int(size) for size in re.split("[,x]", sizes)]
    given = [(name, Path(path)) for name, path in map(split, inputs)]
    files += [path for _, path in given] + [each.mean_path for each in model.preprocessing.values() if each.mean_path]
    return model, read_inputs(model, named, given, conventions), files
