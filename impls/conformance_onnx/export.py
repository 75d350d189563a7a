"""A whole net as one inference graph, made by the layers' builders."""

from collections.abc import Iterable, Mapping
from typing import Any

import onnx
from onnx import numpy_helper

from conformance import InputError
from conformance.model.net import Net, Top
from conformance.model.read.caffemodel import MAX_BYTES
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import build_layer
from conformance_onnx.outline import Dims
from conformance_onnx.session import run_model
from conformance_onnx.tracing import feeding


def export_net(net: Net, other: Net | None = None) -> bytes:
    """The serialized model. Sizes are free where `other`, the same net at another batch size, differs."""
    if sum(blob.nbytes for node in net.nodes for blob in node.blobs) >= MAX_BYTES:
        raise InputError(f"the weights of {net.name} exceed the {MAX_BYTES >> 30} GiB that an ONNX file holds")
    g, dims = Graph(inference=True), _declared_dims(net, other or net)
    values = {top: g.input(top.name, dims[top]) for top in net.inputs}
    taken = {top.name for top in net.inputs}
    outputs = {_fresh(top.name, taken): top for top in net.outputs}
    names: dict[str, str] = {}  # Tensors take the names of their blobs, or of their layers if a later one has that.
    last = {top.name: top for node in net.nodes for top in node.tops}
    shared: dict[tuple[int, tuple[int, ...]], Value] = {}
    for node in net.nodes:
        g.scope = f"{node.name}/"
        blobs = []
        for index, blob in enumerate(node.blobs):
            if (key := (blob.ctypes.data, blob.shape)) not in shared:
                shared[key] = g.initializer(_fresh(f"{node.name}/blob_{index}", taken), blob)
            blobs.append(shared[key])
        made = len(g.steps)
        values |= dict(zip(node.tops, build_layer(g, node.definition, *(values[b] for b in node.bottoms), *blobs)[0]))
        own = {name for step in g.steps[made:] for name in step.outputs}
        for top in node.tops:
            if values[top].name in own and values[top].name not in names:
                free = last[top.name] is top and top.name not in taken
                names[values[top].name] = _fresh(top.name if free else f"{node.name}/{top.name}", taken)

    for name, top in outputs.items():
        g.output(name, values[top], dims[top])
    model = g.model()
    model.graph.name = net.name
    _keep_needed(model.graph)
    _fold_constants(model)
    _rename(model.graph, names | _drop_final_copies(model.graph))
    _keep_needed(model.graph)
    return bytes(model.SerializeToString())


def _fresh(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "'"
    taken.add(name)
    return name


def _declared_dims(net: Net, other: Net) -> dict[Top, Dims]:
    pairs = list(zip((*net.inputs, *net.outputs), (*other.inputs, *other.outputs)))
    batch = next((sizes for top, twin in pairs for sizes in zip(top.shape, twin.shape) if len(set(sizes)) > 1), None)
    filters = any(node.definition.tops_follow_values for node in net.nodes)

    def dim(top: Top, axis: int, sizes: tuple[int, int]) -> int | str:
        if filters and axis == 0 and top in net.outputs:
            return f"{top.name}_rows"
        return "N" if sizes == batch else sizes[0] if sizes[0] == sizes[1] else f"{top.name}_{axis}"

    return {
        top: [dim(top, axis, sizes) for axis, sizes in enumerate(zip(top.shape, twin.shape))] for top, twin in pairs
    }


def _retain(entries: Any, kept: Iterable[bool]) -> None:
    for index, keep in reversed(list(enumerate(kept))):
        if not keep:
            del entries[index]


def _keep_needed(graph: onnx.GraphProto) -> None:
    nodes = feeding(graph.node, [entry.name for entry in graph.output])
    needed = {name for node in nodes for name in (*node.input, *node.output) if name}
    _retain(graph.node, [bool(needed.intersection(node.output)) for node in graph.node])
    _retain(graph.initializer, [tensor.name in needed for tensor in graph.initializer])


def _fold_constants(model: onnx.ModelProto) -> None:
    """Replace what is computed from weights alone, such as BatchNorm's mean, with initializers."""
    graph = model.graph
    constant = {"", *(tensor.name for tensor in graph.initializer)}
    outputs = {entry.name for entry in graph.output}
    folded = []
    for node in graph.node:
        folded.append(constant.issuperset(node.input) and outputs.isdisjoint(node.output))
        constant.update(node.output if folded[-1] else ())
    part = onnx.ModelProto(ir_version=model.ir_version, opset_import=model.opset_import)
    part.graph.node.extend(node for node, fold in zip(graph.node, folded) if fold)
    _retain(graph.node, [not fold for fold in folded])
    read, wanted = ({name for node in nodes for name in node.input} for nodes in (part.graph.node, graph.node))
    part.graph.initializer.extend(tensor for tensor in graph.initializer if tensor.name in read)
    for name in (name for node in part.graph.node for name in node.output if name and name in wanted):
        part.graph.output.add(name=name)
    graph.initializer.extend(numpy_helper.from_array(values, name) for name, values in run_model(part, {}).items())


def _drop_final_copies(graph: onnx.GraphProto) -> dict[str, str]:
    """Remove the Identity in front of each output that can take the place of its source; returns the new names."""
    computed, names = {name for node in graph.node for name in node.output}, {}
    for index in reversed(range(len(graph.node) - len(graph.output), len(graph.node))):
        (source,), (output,) = graph.node[index].input, graph.node[index].output
        if source in computed and source not in names:
            names[source] = output
            del graph.node[index]
    return names


def _rename(graph: onnx.GraphProto, names: Mapping[str, str]) -> None:
    for node in graph.node:
        node.input[:] = [names.get(name, name) for name in node.input]
        node.output[:] = [names.get(name, name) for name in node.output]
