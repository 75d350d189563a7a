import sys
from pathlib import Path
from typing import Any

import click

from conformance.cli import _model, _options, say
from conformance.errors import InputError, plural
from conformance.files import check_output

_OTHER_FORMATS = (".caffemodel", ".prototxt", ".h5", ".hdf5", ".npy", ".pt", ".pth", ".tflite", ".xml")
_NEED_A_NET = ("shapes", "inputs", "outputs", "blobs", "forks")  # The options that mean nothing without one.


@click.command("export")
@click.argument("prototxt", type=_model.file)
@click.argument("weights", type=_model.file, required=False)
@click.option(
    "-o", "--onnx", "target", metavar="FILE", type=_model.file, required=True, help="FILE.onnx, .npz or .safetensors."
)
@_model.options
@click.option(
    "--transform", type=click.Choice(["include", "omit"]), help="Whether the graph does the data layer's preprocessing."
)
@click.option("--dynamic", is_flag=True, help="Leave the height and the width free, or say which layer prevents it.")
@click.option("--opset", type=int, metavar="N", help="The graph's ONNX opset, from 11 to 21.  [default: 18]")
def command(
    prototxt: Path,
    weights: Path | None,
    target: Path,
    transform: str | None,
    dynamic: bool,
    opset: int | None,
    **reading: Any,
) -> None:
    """Convert a Caffe model to an ONNX graph, which is verified before it is written, or write out its weights.

    The weights are named LAYER/INDEX. A caffemodel may be given without its PROTOTXT.
    """
    if _model.weights_path(prototxt, weights) is None:
        raise click.UsageError("give the WEIGHTS after the prototxt")
    from conformance.model.read.named_weights import SUFFIXES
    from conformance.model.verify.export import export_graph
    from conformance.report.terminal import summary

    if target.suffix.lower() in SUFFIXES:
        if dynamic or opset is not None:
            raise click.UsageError(f"--dynamic and --opset are for a graph, and {target.name} holds only weights")
        _export_weights(prototxt, weights, target, reading)
        return
    model, inputs, files = _model.load(prototxt, weights, **reading)
    check_output(target, files)
    if target.suffix.lower() in _OTHER_FORMATS:
        raise click.UsageError(f"{target.name}: only .onnx, .npz and .safetensors can be written")
    with _options.progress_bar() as progress:
        run = export_graph(model, target, inputs, transform=transform, dynamic=dynamic, opset=opset, progress=progress)
    for line, colour in summary(run):
        say(line, colour)
    say(f"{target} was not written." if run.exit_status else f"Wrote {target}")
    sys.exit(run.exit_status)


def _export_weights(prototxt: Path, weights: Path | None, target: Path, reading: dict[str, Any]) -> None:
    """Write the blobs of the net. A lone caffemodel has its blobs even if its net cannot be set up."""
    from conformance.model.read.caffemodel import blobs_as_stored
    from conformance.model.read.named_weights import write_named_weights
    from conformance.model.verify.transforms import omitting, with_raw_shapes

    try:
        model, inputs, files = _model.load(prototxt, weights, **reading)
        net = model.net(omitting(model, with_raw_shapes(model, inputs, {})).shapes)
        blobs, notes = net.blobs, list(net.notes)
    except InputError:
        if weights or any(reading[option] for option in _NEED_A_NET):
            raise
        files = [prototxt]
        blobs, notes = blobs_as_stored(prototxt)
    check_output(target, files)
    write_named_weights(target, blobs)
    for note in notes:
        say(note)
    say(f"Wrote the blobs of {plural(len(blobs), 'layer')} to {target}")
