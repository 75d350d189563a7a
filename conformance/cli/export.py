import sys
from pathlib import Path
from typing import Any

import click

from conformance.cli import _model, say
from conformance.files import check_output


@click.command("export")
@click.argument("prototxt", type=_model.file)
@click.argument("weights", type=_model.file)
@click.option(
    "-o", "--onnx", "graph", metavar="FILE", type=_model.file, required=True, help="Where to write the graph."
)
@_model.options
def command(prototxt: Path, weights: Path, graph: Path, **reading: Any) -> None:
    """Convert a Caffe model to an ONNX graph, which is verified before it is written."""
    from conformance.model.verify.graph import export_graph
    from conformance.report.terminal import summary

    model, shapes, given, inputs = _model.load(prototxt, weights, **reading)
    check_output(graph, inputs)
    run = export_graph(model, graph, shapes, given)
    for line, colour in summary(run):
        say(line, colour)
    say(f"{graph} was not written." if run.exit_status else f"Wrote {graph}")
    sys.exit(run.exit_status)
