import sys
from pathlib import Path
from typing import Any

import click

from conformance.cli import _model, _options
from conformance.files import check_output


@click.command("verify")
@click.argument("prototxt", type=_model.file)
@click.argument("weights", type=_model.file, required=False)
@click.option("--onnx", "graph", metavar="FILE", type=_model.file, help="The converted model.")
@click.option("-b", "--backend", metavar="BACKEND", help=_options.BACKEND_HELP)
@_model.options
@click.option(
    "--convention",
    "conventions",
    metavar="WORD",
    multiple=True,
    help="What the graph does to its input: reversed-channels, transposed, mean=B,G,R or scale=X; repeatable.",
)
@_options.runtime
@click.option("--backward", is_flag=True, help="With -b: check each layer's gradients too.")
@click.option("--skip", metavar="LAYER", multiple=True, help="With -b: leave out this layer or type; repeatable.")
@click.option("--fixed-size", is_flag=True, help="Try no other sizes than the declared or given one.")
@click.option("--save", metavar="FILE", type=_model.file, help="With -b: write the first failing layer as a case file.")
@_options.timeout(300)
@_options.out()
def command(
    prototxt: Path,
    weights: Path | None,
    graph: Path | None,
    backend: str | None,
    conventions: tuple[str, ...],
    runtime: str | None,
    backward: bool,
    skip: tuple[str, ...],
    fixed_size: bool,
    save: Path | None,
    timeout: float,
    out: Path,
    **reading: Any,
) -> None:
    """Check an ONNX graph or a backend against a Caffe model, and name each guilty layer and its cause.

    With -b and no WEIGHTS, the weights are seeded. A caffemodel may be given without its PROTOTXT.
    """
    if (graph is None) == (backend is None):
        raise click.UsageError("give either --onnx FILE or -b BACKEND")
    if graph and _model.weights_path(prototxt, weights) is None:
        raise click.UsageError("--onnx needs the WEIGHTS that the graph was converted from")
    if graph and (backward or skip or save):
        raise click.UsageError("--backward, --skip and --save go with -b")
    if backend and conventions:
        raise click.UsageError("--convention goes with --onnx")
    from conformance.backends.registry import check_name, check_runtime, source_files
    from conformance.model.verify.backend import verify_backend
    from conformance.model.verify.graph import verify_graph
    from conformance.report import check_report_files
    from conformance.running.runtime import with_runtime

    model, inputs, files = _model.load(prototxt, weights, conventions=conventions, **reading)
    check_report_files(out)
    if runtime:
        check_runtime(runtime)
    with _options.progress_bar() as progress:
        if graph:
            run = verify_graph(
                model, graph, inputs, runtime=runtime, timeout=timeout, fixed_size=fixed_size, progress=progress
            )
        else:
            assert backend is not None
            check_name(backend)
            files += source_files(backend)
            if save:
                check_output(save, files)
            run = verify_backend(
                model,
                with_runtime([backend], runtime, isolate=True, timeout=timeout)[0],
                inputs,
                backward=backward,
                skip=skip,
                fixed_size=fixed_size,
                timeout=timeout,
                save=save,
                files=files,
                progress=progress,
            )
    _options.publish(run.with_rerun(_options.rerun_command()), out)
    sys.exit(run.exit_status)
