"""Checks an ONNX graph against a model, and exports one. Needs the extra `onnx`, which is imported on use."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from conformance.backends.registry import load_backend
from conformance.errors import InputError
from conformance.files import write_atomically
from conformance.model.locate.trace import Trace
from conformance.model.net import Net
from conformance.model.read.load import Model
from conformance.model.verify.feeds import Feeds, Given, make_feeds
from conformance.model.verify.port import verify_port
from conformance.results import BackendInfo, Result, Run
from conformance.running.builder import environment
from conformance.schema.blobs import Array, Shape

if TYPE_CHECKING:
    from conformance_onnx.tracing import Dims, TracedGraph


class _Unfit(Exception):
    """The graph cannot be fed the net's inputs."""


def _runtime(name: str) -> BackendInfo:
    """Raises `Unavailable`, saying what to install, if ONNX Runtime is missing."""
    return BackendInfo(name, device="cpu", versions=dict(load_backend("onnx").versions))


def verify_graph(model: Model, path: Path, shapes: Mapping[str, Shape], given: Given) -> Run:
    port = _runtime(path.name)
    from conformance_onnx.tracing import GraphError, read_graph

    model.check_inputs(list(shapes))
    try:
        graph = read_graph(path)
        sources = _pair_inputs(model, shapes, graph.inputs)
        settled, last, notes = _settle_shapes(model, shapes, graph, sources)
        net = _net_for(model, shapes, settled, graph.ends_in_softmax)
        return _verify(net, make_feeds(net, given), graph, port, sources, last, notes)
    except (GraphError, _Unfit) as error:
        return _broken(model.revision, port, str(error))


def _broken(revision: str, port: BackendInfo, message: str) -> Run:
    return Run(
        (Result(port.name, port.name, "forward", "error", "graph", message=message),), (port,), revision, environment()
    )


def _pair_inputs(model: Model, shapes: Mapping[str, Shape], inputs: Mapping[str, "Dims | None"]) -> dict[str, str]:
    """For each input of the graph, the net's: by name, then by shape, then in order."""
    sources = {name: name for name in inputs if name in model.inputs}
    declared = {**model.inputs, **shapes}
    for by_shape in (True, False):
        for name, dims in inputs.items():
            free = [blob for blob in model.inputs if blob not in sources.values()]
            if by_shape:
                free = [blob for blob in free if dims and tuple(dims[1:]) == (declared[blob] or (0, 0))[1:]]
            if name not in sources and free:
                sources[name] = free[0]
    if extra := [name for name in inputs if name not in sources]:
        raise _Unfit(f"the graph has inputs that the net lacks: {', '.join(extra)}")
    return sources


def _fits(shape: Shape, dims: "Dims") -> bool:
    return len(shape) == len(dims) and all(size in (None, own) for own, size in zip(shape, dims))


def _settle_shapes(
    model: Model, shapes: Mapping[str, Shape], graph: "TracedGraph", sources: Mapping[str, str]
) -> tuple[dict[str, Shape], set[str], list[str]]:
    """The shapes to run at, the graph's inputs that have their channels last, and notes on both."""
    settled, last, notes = dict(shapes), set(), []
    for name, blob in sources.items():
        dims, shape = graph.inputs[name], shapes.get(blob, model.inputs[blob])
        if name != blob:
            notes.append(f"Caffe's input {blob!r} is the graph's {name!r}.")
        if dims is None or (shape is None and None in dims[1:]):
            continue
        if shape is None:
            shape = tuple(size or 1 for size in dims)
        elif blob not in shapes and shape and dims and dims[0] not in (None, shape[0]):
            shape = (dims[0] or 1, *shape[1:])
            notes.append(f"The graph fixes the batch size of {blob!r} at {shape[0]}, so the net ran at that size.")
        if not _fits(shape, dims):
            if not _fits((*shape[:1], *shape[2:], *shape[1:2]), dims):
                wanted = [size or "any" for size in dims]
                raise _Unfit(f"the input {blob!r} has the shape {list(shape)}, and in the graph {wanted}; see --shape")
            last.add(name)
            notes.append(f"The graph takes {blob!r} with its channels last.")
        settled[blob] = shape
    return settled, last, notes


def _net_for(model: Model, shapes: Mapping[str, Shape], settled: Mapping[str, Shape], softmax: bool) -> Net:
    try:
        return model.net(settled, softmax)
    except InputError as error:
        model.net(shapes)  # If this fails too, the fault is not the graph's.
        raise _Unfit(f"the net cannot take the graph's input shapes: {error}") from None


def _verify(
    net: Net,
    feeds: Feeds,
    graph: "TracedGraph",
    port: BackendInfo,
    sources: Mapping[str, str],
    last: set[str],
    notes: list[str],
) -> Run:
    shapes = {top.name for top in net.inputs}
    if unshaped := [blob for blob in sources.values() if blob not in shapes]:
        raise InputError(f"neither the prototxt nor the graph gives a shape to {unshaped[0]!r}; give it with --shape")

    def trace(values: Mapping[str, Array]) -> Trace:
        fed = {
            name: np.moveaxis(values[blob], 1, -1) if name in last else values[blob] for name, blob in sources.items()
        }
        return graph.trace(fed)

    lacking = [f"The graph has no input for {name!r}." for name in sorted(shapes.difference(sources.values()))]
    run = verify_port(
        replace(net, notes=(*net.notes, *lacking)), feeds, trace, port, [*notes, *graph.notes], bool(last)
    )
    if graph.failure:  # Only its first part ran, which may show where it goes wrong.
        run = replace(run, results=(*run.results, *_broken(net.revision, port, graph.failure).results))
    return run


def export_graph(model: Model, path: Path, shapes: Mapping[str, Shape], given: Given) -> Run:
    """Write the model as an inference graph, unless the graph fails its verification."""
    port = _runtime(path.name)
    from conformance_onnx.export import export_net
    from conformance_onnx.tracing import GraphError, TracedGraph

    def verified(net: Net, feeds: Feeds, data: bytes) -> Run:
        try:
            return _verify(net, feeds, TracedGraph(data), port, {top.name: top.name for top in net.inputs}, set(), [])
        except GraphError as error:
            return _broken(net.revision, port, str(error))

    net = model.net(shapes)
    other = model.at_batch(net, 2 if net.batch == 1 else 1)
    data = export_net(net, other)
    if other:
        try:
            free = not verified(other, dict([*make_feeds(other, {}).items()][:1]), data).exit_status
        except InputError:  # Caffe has no answer to that input.
            free = False
        other, data = (other, data) if free else (None, export_net(net))
    run = verified(net, make_feeds(net, given), data)
    if run.exit_status:
        return run
    write_atomically(path, data)
    return replace(run, notes=(*run.notes, f"The batch size is {'free' if other else 'fixed'}."))
