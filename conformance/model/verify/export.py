"""Converts a model to an ONNX graph, and writes it only once it is verified."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from conformance.errors import InputError
from conformance.files import write_atomically
from conformance.model.net import Net
from conformance.model.read.model import Model
from conformance.model.verify.feeds import first_feed
from conformance.model.verify.free_planes import FreePlanes, free_planes
from conformance.model.verify.graph import onnx_framework, verify_loaded
from conformance.model.verify.inputs import Inputs
from conformance.model.verify.sizes import other_sizes
from conformance.model.verify.transforms import including, omitting, transforms_of, with_raw_shapes
from conformance.results import Run
from conformance.running.runner import Progress


def export_graph(
    model: Model,
    path: Path,
    inputs: Inputs | None = None,
    *,
    transform: str | None = None,
    dynamic: bool = False,
    opset: int | None = None,
    timeout: float = 300.0,
    progress: Progress | None = None,
) -> Run:
    """Write the model as an inference graph, unless the graph fails its verification.

    `transform` says whether the graph is to `include` or `omit` the data layer's preprocessing, if there is any.
    With `dynamic` it takes any height and width, or `InputError` names the layer that prevents that.
    """
    onnx, way = onnx_framework(), _with_transform(model, inputs or Inputs(), transform)
    net = model.net(way.net_shapes())
    planes = free_planes(model, net, way) if dynamic else FreePlanes()
    near = list(other_sizes(model, net, lambda name, axis: name in planes.names and axis > 1))
    if dynamic:
        onnx.require_free_sizes(net, [*planes.nets, *near])
    if planes.obstacle:
        raise InputError(f"{model.path}: {planes.obstacle}")

    def exported(*batches: Net) -> tuple[bytes, Run]:
        data = onnx.export_net(net, [*batches, *planes.nets, *near], way.conventions, opset=opset, dynamic=dynamic)
        verify = partial(verify_loaded, model, onnx.load_graph(data, timeout), path.name, progress=progress)
        run = verify([way], False)
        for grown in planes.nets:
            if not run.exit_status:
                run = _joined(run, verify([_one_input(grown, way)], True))
        return data, run

    other = model.at_batch(net, 2 if net.batch == 1 else 1)
    data, run = exported(other) if other else exported()
    other_planes = tuple(way.size_in_words(each) for each in near)
    if other and (run.exit_status or any(not size.startswith(other_planes) for size in run.networks[0].unchecked)):
        other = None  # It was not shown to be right at other batch sizes, so its batch size is fixed.
        data, run = exported()
    if run.exit_status:
        return run
    if dynamic and (failed := [size for size in run.networks[0].unchecked if size.endswith("cannot run")]):
        raise InputError(f"{model.path}: --dynamic is not possible, since Caffe takes {failed[0]}")
    write_atomically(path, data)
    notes = [f"The batch size is {'free' if other else 'fixed'}."]
    notes += [f"The height and the width of {name!r} are free." for name in planes.names]
    return replace(run, notes=(*run.notes, *notes))


def _one_input(net: Net, way: Inputs) -> Inputs:
    """The same way of feeding a graph, with one seeded input for the net at another size."""
    values = first_feed(net, replace(way, given={}))
    shapes = {name: array.shape for name, array in values.items()}
    return replace(way, shapes=shapes, given={name: [array] for name, array in values.items()})


def _joined(run: Run, further: Run) -> Run:
    """A run that has passed, with the size of a further one. If that has failed, it is the verdict."""
    if further.exit_status:
        return further
    network = run.networks[0]
    return replace(run, networks=(replace(network, sizes=(*network.sizes, *further.networks[0].sizes)),))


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
    raw = with_raw_shapes(model, inputs, {})
    return including(model, raw) if transform == "include" else omitting(model, raw)
