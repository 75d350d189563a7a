import sys
from pathlib import Path
from typing import Any

import click

from conformance.cli import _model, _options


@click.command("verify")
@click.argument("prototxt", type=_model.file)
@click.argument("weights", type=_model.file, required=False)
@click.option("--onnx", "graph", metavar="FILE", type=_model.file, help="The converted model.")
@click.option("-b", "--backend", metavar="BACKEND", help=_options.BACKEND_HELP)
@_model.options
@click.option("--backward", is_flag=True, help="With -b: check each layer's gradients too.")
@click.option("--save", metavar="FILE", type=_model.file, help="With -b: write the first failing layer as a case file.")
@_options.timeout(300)
@_options.out()
def command(
    prototxt: Path,
    weights: Path | None,
    graph: Path | None,
    backend: str | None,
    backward: bool,
    save: Path | None,
    timeout: float,
    out: Path,
    **reading: Any,
) -> None:
    """Check an ONNX graph or a backend against a Caffe model, and name the first guilty layer.

    With -b and no WEIGHTS, the weights are seeded.
    """
    if (graph is None) == (backend is None):
        raise click.UsageError("give either --onnx FILE or -b BACKEND")
    if graph and weights is None:
        raise click.UsageError("--onnx needs the WEIGHTS that the graph was converted from")
    if graph and (backward or save):
        raise click.UsageError("--backward and --save go with -b")
    from conformance.backends.registry import check_name
    from conformance.model.verify.backend import verify_backend
    from conformance.model.verify.graph import verify_graph

    if backend is not None:
        check_name(backend)
    model, shapes, given = _model.load(prototxt, weights, **reading)
    if graph:
        run = verify_graph(model, graph, shapes, given)
    else:
        with _options.progress_bar() as progress:
            run = verify_backend(
                model, str(backend), shapes, given, backward=backward, timeout=timeout, save=save, progress=progress
            )
    _options.publish(run, out)
    sys.exit(run.exit_status)
