"""Converts a model to an ONNX graph, and writes it only once it is verified."""

from dataclasses import replace
from pathlib import Path

from conformance.errors import InputError
from conformance.files import write_atomically
from conformance.model.read.model import Model
from conformance.model.verify.graph import onnx_framework, verify_loaded
from conformance.model.verify.inputs import Inputs
from conformance.model.verify.transforms import including, omitting, transforms_of, with_raw_shapes
from conformance.results import Run
from conformance.running.runner import Progress


def export_graph(
    model: Model,
    path: Path,
    inputs: Inputs | None = None,
    *,
    transform: str | None = None,
    timeout: float = 300.0,
    progress: Progress | None = None,
) -> Run:
    """Write the model as an inference graph, unless the graph fails its verification.

    `transform` says whether the graph is to `include` or `omit` the data layer's preprocessing, if there is any.
    """
    onnx, way = onnx_framework(), _with_transform(model, inputs or Inputs(), transform)
    net = model.net(way.net_shapes())

    def verified(data: bytes) -> Run:
        return verify_loaded(model, onnx.load_graph(data, timeout), path.name, [way], False, progress)

    other = model.at_batch(net, 2 if net.batch == 1 else 1)
    data = onnx.export_net(net, other, way.conventions)
    run = verified(data)
    if other and (run.exit_status or run.networks[0].unchecked):  # It was not shown to be right at other batch sizes.
        other, data = None, onnx.export_net(net, None, way.conventions)
        run = verified(data)
    if run.exit_status:
        return run
    write_atomically(path, data)
    return replace(run, notes=(*run.notes, f"The batch size is {'free' if other else 'fixed'}."))


def _with_transform(model: Model, inputs: Inputs, transform: str | None) -> Inputs:
    transforms = transforms_of(model)
    if not transforms:
        return inputs
    if transform is None:
        layer = next(iter(transforms.values())).layer.name
        raise InputError(
            f"{model.path}: layer {layer!r} preprocesses its images with transform_param. Give --transform include "
            "for a graph that takes raw pixels, or --transform omit for one whose caller preprocesses them."
        )
    return (including if transform == "include" else omitting)(model, with_raw_shapes(model, inputs, {}))
