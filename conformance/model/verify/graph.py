"""Checks an ONNX graph against a model. It reaches ONNX through an entry point."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from conformance.backends.registry import load_entry_point
from conformance.errors import CannotRun, InputError
from conformance.model.convention import Convention
from conformance.model.locate.diagnose import LayerFault
from conformance.model.locate.trace import Trace
from conformance.model.net import Net
from conformance.model.read.caffemodel import MAX_BYTES
from conformance.model.read.model import Model
from conformance.model.read.prototxt import read_model_file
from conformance.model.verify.feeds import Feeds, in_types, make_feeds
from conformance.model.verify.findings import Findings, fault_note
from conformance.model.verify.inputs import Inputs
from conformance.model.verify.port import ModelPort, choose_port
from conformance.model.verify.sizes import other_sizes
from conformance.model.verify.transforms import caffes_transforms, set_up_each, ways_to_feed
from conformance.model.verify.verdict import verify_port
from conformance.results import BackendInfo, Result, Run, Status, Step
from conformance.running.builder import environment
from conformance.running.runner import Progress
from conformance.schema.blobs import Array, Shape

DeclaredShape = tuple[int | None, ...]  # None for a size that is free.


class LoadedGraph(Protocol):
    """A graph that can be run so that it shows every tensor. Loading one raises `CannotRun` if it is broken."""

    inputs: Mapping[str, DeclaredShape | None]
    input_types: Mapping[str, np.dtype[Any]]
    device: str
    versions: dict[str, str]
    notes: list[str]
    ends_in_softmax: bool

    def trace(self, feeds: Mapping[str, Array], partly: bool) -> Trace:
        """Raises `TimeoutError`, or `CannotRun` if nothing of it runs. Without `partly`, all of it must."""

    def trace_with(self, feeds: Mapping[str, Array], tensors: Mapping[str, Array]) -> Trace:
        """The same for all of it, with other values in place of some tensors."""


@dataclass
class _InputPairs:
    """How a graph's inputs are fed from the net's."""

    blobs: dict[str, str]  # For each input of the graph, the net's.
    channels_last: set[str] = field(default_factory=set)  # The graph's inputs that are laid out so.
    notes: list[str] = field(default_factory=list)


def onnx_framework() -> Any:
    """The module with `load_graph` and `export_net`. Raises `Unavailable`, saying what to install."""
    return load_entry_point("conformance.frameworks", "onnx")


def verify_graph(
    model: Model,
    path: Path,
    inputs: Inputs | None = None,
    *,
    runtime: str | None = None,
    timeout: float = 300.0,
    fixed_size: bool = False,
    progress: Progress | None = None,
) -> Run:
    """Unless `fixed_size`, the graph's free axes are varied too. `runtime` is what runs it."""
    inputs, name = inputs or Inputs(), f"{path.name}@{runtime}" if runtime else path.name
    onnx, data = onnx_framework(), read_model_file(path, MAX_BYTES)
    try:
        graph = onnx.load_graph(data, timeout, path.parent, runtime)
    except CannotRun as error:
        return _broken(model.revision, BackendInfo(name, device="cpu"), "error", str(error))
    del data
    verify = partial(verify_loaded, model, graph, name, fixed_size=fixed_size, progress=progress)
    run = verify(ways_to_feed(model, inputs, _fixed_shapes(model, graph)))
    swapped = _swapped_inputs(model, graph, inputs)
    if run.networks or inputs.conventions or not swapped:
        return run
    turned = verify([replace(inputs, conventions=dict.fromkeys(swapped, Convention(transposed=True)))])
    return run if turned.exit_status else _failing_at_the_input(turned, swapped[0])


def verify_loaded(
    model: Model, graph: LoadedGraph, name: str, ways: list[Inputs], fixed_size: bool, progress: Progress | None = None
) -> Run:
    """Check a graph under whichever of some ways of feeding it suits it best."""
    info = BackendInfo(name, device=graph.device, versions=graph.versions)
    try:
        ports = set_up_each(ways, partial(_port, model, graph, info, fixed_size))
        return verify_port(choose_port(ports), progress)
    except CannotRun as error:
        return _broken(model.revision, info, "error", str(error))
    except TimeoutError as error:
        return _broken(model.revision, info, "timeout", str(error))


def _broken(revision: str, info: BackendInfo, status: Status, message: str) -> Run:
    result = Result(info.name, info.name, "forward", status, "model", message=message)
    return Run((result,), (info,), revision, environment())


def _fixed_shapes(model: Model, graph: LoadedGraph) -> dict[str, Shape]:
    """The images' shapes that the graph declares in full, apart from the batch, with the channels first."""
    shapes = {}
    for name, blob in zip(graph.inputs, model.inputs):
        dims = graph.inputs[name]
        if dims and len(dims) == 4 and None not in dims[1:]:
            batch, *sizes = (size or 1 for size in dims)
            if sizes[2] <= 4 < sizes[0]:  # The channels come last.
                sizes = [sizes[2], *sizes[:2]]
            shapes[name if name in model.inputs else blob] = (batch, *sizes)
    return shapes


def _swapped_inputs(model: Model, graph: LoadedGraph, inputs: Inputs) -> list[str]:
    """The inputs that the graph takes with the prototxt's height as its width, and the other way round."""
    swapped = []
    for name, shape in _fixed_shapes(model, graph).items():
        declared, (height, width) = model.inputs[name], shape[2:]
        if declared and name not in inputs.shapes and height != width and declared[2:] == (width, height):
            swapped.append(name)
    return swapped


def _failing_at_the_input(run: Run, name: str) -> Run:
    """The run of a graph that is right only for a transposed input, which the user has not declared."""
    convention, step = Convention(transposed=True), Step(name, "Input", name, "fail", case=name)
    cause = f"the port computes the model on its input {convention.words()}"
    lines = ["it takes the height and the width in each other's place"]
    fault = LayerFault(step, None, lines, cause=cause, convention=convention, where="on every input")
    findings, network = Findings([], []), run.networks[0]
    findings.add(fault, network.backend, fault_note(fault, True, {}))
    return replace(
        run,
        results=(*findings.failures, *run.results),
        notes=(*run.notes, *findings.notes),
        networks=(replace(network, steps=(step, *network.steps)),),
    )


def _pair_inputs(
    model: Model, shapes: Mapping[str, Shape], inputs: Mapping[str, DeclaredShape | None]
) -> dict[str, str]:
    """For each input of the graph, the net's: by name, then by shape, then in order."""
    blobs = {name: name for name in inputs if name in model.inputs}
    declared = {**model.inputs, **shapes}
    for by_shape in (True, False):
        for name, dims in inputs.items():
            free = [blob for blob in model.inputs if blob not in blobs.values()]
            if by_shape:
                free = [blob for blob in free if dims and tuple(dims[1:]) == (declared[blob] or (0, 0))[1:]]
            if name not in blobs and free:
                blobs[name] = free[0]
    if extra := [name for name in inputs if name not in blobs]:
        raise CannotRun(f"the graph has inputs that the net lacks: {', '.join(extra)}")
    return blobs


def _fits(shape: Shape, dims: DeclaredShape) -> bool:
    return len(shape) == len(dims) and all(size in (None, own) for own, size in zip(shape, dims))


def _settle_shapes(model: Model, inputs: Inputs, graph: LoadedGraph, pairs: _InputPairs) -> dict[str, Shape]:
    """The shapes to feed the graph at. What it does differently is added to `pairs`."""
    shapes = inputs.shapes
    settled = dict(shapes)
    for name, blob in pairs.blobs.items():
        dims, declared = graph.inputs[name], model.inputs[blob]
        shape = shapes.get(blob, declared and inputs.port_shape(blob, declared))
        if name != blob:
            pairs.notes.append(f"Caffe's input {blob!r} is the graph's {name!r}.")
        if dims is None or (shape is None and None in dims[1:]):
            continue
        if shape is None:
            shape = tuple(size or 1 for size in dims)
        elif blob not in shapes and shape and dims and dims[0] not in (None, shape[0]):
            shape = (dims[0] or 1, *shape[1:])
            pairs.notes.append(
                f"The graph fixes the batch size of {blob!r} at {shape[0]}, so the net ran at that size."
            )
        if not _fits(shape, dims):
            if not _fits((*shape[:1], *shape[2:], *shape[1:2]), dims):
                wanted = [size or "any" for size in dims]
                problem = f"the input {blob!r} has the shape {list(shape)}, and in the graph {wanted}"
                if blob in shapes:  # The user chose it, so the graph is not at fault.
                    raise InputError(f"{problem}; give an input that the graph takes, or for an image --shape")
                raise CannotRun(f"{problem}; see --shape")
            pairs.channels_last.add(name)
            pairs.notes.append(f"The graph takes {blob!r} with its channels last.")
        settled[blob] = shape
    return settled


def _net_for(model: Model, inputs: Inputs, settled: Mapping[str, Shape], softmax: bool) -> Net:
    try:
        return model.net(inputs.net_shapes(settled), softmax)
    except InputError as error:
        model.net(inputs.net_shapes())  # If this fails too, the fault is not the graph's.
        raise CannotRun(f"the net cannot take the graph's input shapes: {error}") from None


def _free_axes(graph: LoadedGraph, pairs: _InputPairs, net: Net, inputs: Inputs) -> set[tuple[str, int]]:
    """The net's inputs and axes whose size the graph leaves open."""
    ranks, free = {top.name: len(top.shape) for top in net.inputs}, set()
    for name, blob in pairs.blobs.items():
        axes = list(range(ranks[blob]))
        if blob in inputs.conventions and inputs.conventions[blob].transposed:
            axes[2:] = axes[:1:-1]
        if name in pairs.channels_last:
            axes.append(axes.pop(1))
        dims = graph.inputs[name] or [None] * len(axes)
        free |= {(blob, axis) for axis, size in zip(axes, dims) if size is None and inputs.may_vary(blob, axis)}
    return free


def _port(model: Model, graph: LoadedGraph, info: BackendInfo, fixed_size: bool, inputs: Inputs) -> ModelPort:
    pairs = _InputPairs(_pair_inputs(model, inputs.shapes, graph.inputs))
    net = _net_for(model, inputs, _settle_shapes(model, inputs, graph, pairs), graph.ends_in_softmax)
    shaped = {top.name for top in net.inputs}
    if unshaped := [blob for blob in pairs.blobs.values() if blob not in shaped]:
        raise InputError(f"neither the prototxt nor the graph gives a shape to {unshaped[0]!r}; give it with --shape")
    types = {blob: graph.input_types[name] for name, blob in pairs.blobs.items()}

    def feeds_for(net: Net, inputs: Inputs) -> Feeds:
        return in_types(make_feeds(net, inputs), inputs.given, types)

    def fed(values: Mapping[str, Array]) -> dict[str, Array]:
        by_name = {name: values[blob] for name, blob in pairs.blobs.items()}
        return by_name | {name: np.moveaxis(by_name[name], 1, -1) for name in pairs.channels_last}

    lacking = [f"The graph has no input for {blob!r}." for blob in sorted(shaped.difference(pairs.blobs.values()))]
    free = set() if fixed_size else _free_axes(graph, pairs, net, inputs)
    return ModelPort(
        info,
        net,
        inputs,
        trace=lambda values, is_declared: graph.trace(fed(values), partly=is_declared),
        other_nets=other_sizes(model, net, lambda blob, axis: (blob, axis) in free, graph.ends_in_softmax),
        make_feeds=feeds_for,
        notes=[*lacking, *pairs.notes, *graph.notes],
        channels_last=bool(pairs.channels_last),
        replace_tensors=lambda values, tensors: graph.trace_with(fed(values), tensors),
        transforms=caffes_transforms(model, inputs),
    )
