"""Checks an ONNX graph against a model, and exports one. It reaches ONNX through an entry point."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from conformance.backends.registry import load_entry_point
from conformance.errors import CannotRun, InputError
from conformance.files import write_atomically
from conformance.model.locate.trace import Trace
from conformance.model.net import Net
from conformance.model.read.caffemodel import MAX_BYTES
from conformance.model.read.model import Model
from conformance.model.read.prototxt import read_model_file
from conformance.model.verify.feeds import Feeds, Given, in_types, make_feeds
from conformance.model.verify.port import ModelPort, verify_port
from conformance.model.verify.sizes import other_sizes
from conformance.results import BackendInfo, Result, Run, Status
from conformance.running.builder import environment
from conformance.schema.blobs import Array, Shape

DeclaredShape = tuple[int | None, ...]  # None for a size that is free.


class LoadedGraph(Protocol):
    """A graph that can be run so that it shows every tensor. Loading one raises `CannotRun` if it is broken."""

    inputs: Mapping[str, DeclaredShape | None]
    input_types: Mapping[str, np.dtype[Any]]
    versions: dict[str, str]
    notes: list[str]
    ends_in_softmax: bool
    failure: str | None  # Why only its first part runs.

    def trace(self, feeds: Mapping[str, Array], partly: bool) -> Trace:
        """Raises `TimeoutError`, or `CannotRun` if nothing of it runs. Without `partly`, all of it must."""


@dataclass
class _Wiring:
    """How a graph's inputs are fed from the net's."""

    blobs: dict[str, str]  # For each input of the graph, the net's.
    channels_last: set[str] = field(default_factory=set)  # The graph's inputs that are laid out so.
    notes: list[str] = field(default_factory=list)


def _onnx() -> Any:
    """The module with `load_graph` and `export_net`. Raises `Unavailable`, saying what to install."""
    return load_entry_point("conformance.frameworks", "onnx")


def verify_graph(
    model: Model,
    path: Path,
    shapes: Mapping[str, Shape],
    given: Given,
    *,
    timeout: float = 300.0,
    fixed_size: bool = False,
) -> Run:
    """`shapes` and `given` are the user's inputs. Unless `fixed_size`, the graph's free axes are varied too."""
    onnx = _onnx()
    model.check_inputs(list(shapes))
    try:
        graph = onnx.load_graph(read_model_file(path, MAX_BYTES), timeout, path.parent)
        wiring = _Wiring(_pair_inputs(model, shapes, graph.inputs))
        settled = _settle_shapes(model, shapes, graph, wiring)
        net = _net_for(model, shapes, settled, graph.ends_in_softmax)
    except CannotRun as error:
        return _broken(model.revision, BackendInfo(path.name, device="cpu"), "error", str(error))
    return _verify(model, net, given, graph, path.name, wiring, fixed_size)


def export_graph(model: Model, path: Path, shapes: Mapping[str, Shape], given: Given, timeout: float = 300.0) -> Run:
    """Write the model as an inference graph, unless the graph fails its verification."""
    onnx, net = _onnx(), model.net(shapes)

    def verified(data: bytes) -> Run:
        wiring = _Wiring({top.name: top.name for top in net.inputs})
        return _verify(model, net, given, onnx.load_graph(data, timeout), path.name, wiring, fixed_size=False)

    other = model.at_batch(net, 2 if net.batch == 1 else 1)
    data = onnx.export_net(net, other)
    run = verified(data)
    if other and (run.exit_status or run.networks[0].unchecked):  # It was not shown to be right at other batch sizes.
        other, data = None, onnx.export_net(net)
        run = verified(data)
    if run.exit_status:
        return run
    write_atomically(path, data)
    return replace(run, notes=(*run.notes, f"The batch size is {'free' if other else 'fixed'}."))


def _broken(revision: str, info: BackendInfo, status: Status, message: str) -> Run:
    result = Result(info.name, info.name, "forward", status, "graph", message=message)
    return Run((result,), (info,), revision, environment())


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


def _settle_shapes(model: Model, shapes: Mapping[str, Shape], graph: LoadedGraph, wiring: _Wiring) -> dict[str, Shape]:
    """The shapes to run at. What the graph does differently is added to `wiring`."""
    settled = dict(shapes)
    for name, blob in wiring.blobs.items():
        dims, shape = graph.inputs[name], shapes.get(blob, model.inputs[blob])
        if name != blob:
            wiring.notes.append(f"Caffe's input {blob!r} is the graph's {name!r}.")
        if dims is None or (shape is None and None in dims[1:]):
            continue
        if shape is None:
            shape = tuple(size or 1 for size in dims)
        elif blob not in shapes and shape and dims and dims[0] not in (None, shape[0]):
            shape = (dims[0] or 1, *shape[1:])
            wiring.notes.append(
                f"The graph fixes the batch size of {blob!r} at {shape[0]}, so the net ran at that size."
            )
        if not _fits(shape, dims):
            if not _fits((*shape[:1], *shape[2:], *shape[1:2]), dims):
                wanted = [size or "any" for size in dims]
                problem = f"the input {blob!r} has the shape {list(shape)}, and in the graph {wanted}"
                if blob in shapes:  # The user chose it, so the graph is not at fault.
                    raise InputError(f"{problem}; give an input that the graph takes")
                raise CannotRun(f"{problem}; see --shape")
            wiring.channels_last.add(name)
            wiring.notes.append(f"The graph takes {blob!r} with its channels last.")
        settled[blob] = shape
    return settled


def _net_for(model: Model, shapes: Mapping[str, Shape], settled: Mapping[str, Shape], softmax: bool) -> Net:
    try:
        return model.net(settled, softmax)
    except InputError as error:
        model.net(shapes)  # If this fails too, the fault is not the graph's.
        raise CannotRun(f"the net cannot take the graph's input shapes: {error}") from None


def _free_axes(graph: LoadedGraph, wiring: _Wiring, net: Net) -> set[tuple[str, int]]:
    """The net's inputs and axes whose size the graph leaves open."""
    ranks, free = {top.name: len(top.shape) for top in net.inputs}, set()
    for name, blob in wiring.blobs.items():
        axes = list(range(ranks[blob]))
        if name in wiring.channels_last:
            axes.append(axes.pop(1))
        dims = graph.inputs[name] or [None] * len(axes)
        free |= {(blob, axis) for axis, size in zip(axes, dims) if size is None}
    return free


def _verify(
    model: Model, net: Net, given: Given, graph: LoadedGraph, name: str, wiring: _Wiring, fixed_size: bool
) -> Run:
    shaped = {top.name for top in net.inputs}
    if unshaped := [blob for blob in wiring.blobs.values() if blob not in shaped]:
        raise InputError(f"neither the prototxt nor the graph gives a shape to {unshaped[0]!r}; give it with --shape")
    types = {blob: graph.input_types[name] for name, blob in wiring.blobs.items()}

    def feeds_for(net: Net, given: Given) -> Feeds:
        return in_types(make_feeds(net, given), given, types)

    def trace(values: Mapping[str, Array], is_declared: bool) -> Trace:
        fed = {name: values[blob] for name, blob in wiring.blobs.items()}
        fed |= {name: np.moveaxis(fed[name], 1, -1) for name in wiring.channels_last}
        return graph.trace(fed, partly=is_declared)

    lacking = [f"The graph has no input for {blob!r}." for blob in sorted(shaped.difference(wiring.blobs.values()))]
    info = BackendInfo(name, device="cpu", versions=graph.versions)
    port = ModelPort(info, trace, feeds_for, [*lacking, *wiring.notes, *graph.notes], bool(wiring.channels_last))
    free = set() if fixed_size else _free_axes(graph, wiring, net)
    others = other_sizes(model, net, lambda blob, axis: (blob, axis) in free, graph.ends_in_softmax)
    try:
        run = verify_port(port, net, given, others)
    except CannotRun as error:
        return _broken(net.revision, info, "error", str(error))
    except TimeoutError as error:
        return _broken(net.revision, info, "timeout", str(error))
    if graph.failure:  # Only its first part ran, which may show where it goes wrong.
        run = replace(run, results=(*run.results, *_broken(net.revision, info, "error", graph.failure).results))
    return run
