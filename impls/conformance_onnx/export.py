"""A whole net as one inference graph, made by the layers' builders."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import onnx
from onnx import numpy_helper

from conformance import InputError, Unsupported
from conformance.model.convention import Convention
from conformance.model.net import Net, Node, Top
from conformance.model.read.caffemodel import MAX_BYTES
from conformance.schema.blobs import Shape
from conformance_onnx.dataflow import feeding
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import build_layer
from conformance_onnx.opsets import check_opset, lower
from conformance_onnx.outline import OPSET, Dims
from conformance_onnx.session import run_model

_AXIS_NAMES = {0: "N", 2: "H", 3: "W"}


def export_net(
    net: Net,
    others: Sequence[Net] = (),
    transforms: Mapping[str, Convention] | None = None,
    *,
    opset: int | None = None,
    dynamic: bool = False,
) -> bytes:
    """The serialized model. Sizes are free where `others`, the same net at other sizes, differ.

    Unless `dynamic`, they may differ only in the batch size. `transforms` holds the preprocessing to put in front of
    some inputs, by their names.
    """
    g = Graph(inference=True, dynamic=dynamic, opset=OPSET if opset is None else opset)
    check_opset(g.opset)
    if sum(blob.nbytes for node in net.nodes for blob in node.blobs) >= MAX_BYTES:
        raise InputError(f"the weights of {net.name} exceed the {MAX_BYTES >> 30} GiB that an ONNX file holds")
    blob_names = _build_graph(g, net, _declared_dims(net, others), transforms or {})
    lower(g)
    model = g.model()
    model.graph.name = net.name
    _keep_needed(model.graph)
    _fold_constants(model)
    output_names = _drop_final_copies(model.graph)
    _rename(model.graph, blob_names | output_names)
    _keep_needed(model.graph)
    return bytes(model.SerializeToString())


def _build_graph(g: Graph, net: Net, dims: Mapping[Top, Dims], transforms: Mapping[str, Convention]) -> dict[str, str]:
    """Let the builders make the graph. Returns a better name for each of its tensors that holds a top.

    That is the blob's name, or `layer/blob` if an output or a later top has that.
    """
    values = {top: _add_input(g, top.name, dims[top], transforms.get(top.name, Convention())) for top in net.inputs}
    taken = {top.name for top in net.inputs}
    outputs = {_unique_name(top.name, taken): top for top in net.outputs}
    last_of_name = {top.name: top for node in net.nodes for top in node.tops}
    initializers: dict[tuple[int, Shape], Value] = {}
    names: dict[str, str] = {}
    for node in net.nodes:
        g.scope = f"{node.name}/"
        bottoms = [values[bottom] for bottom in node.bottoms]
        blobs = _add_blobs(g, node, initializers, taken)
        first_operation = len(g.operations)
        try:
            results, _ = build_layer(g, node.definition, *bottoms, *blobs)
        except Unsupported as reason:
            raise InputError(
                f"layer {node.name!r} cannot be exported: {reason}; end the net before it with --output"
            ) from None
        computed = {name for operation in g.operations[first_operation:] for name in operation.outputs}
        for top, value in zip(node.tops, results):
            values[top] = value
            if value.name in computed and value.name not in names:  # A layer such as Split only passes its bottom on.
                is_free = last_of_name[top.name] is top and top.name not in taken
                names[value.name] = _unique_name(top.name if is_free else f"{node.name}/{top.name}", taken)
    for name, top in outputs.items():
        g.output(name, values[top], dims[top])
    return names


def _add_input(g: Graph, name: str, dims: Dims, transform: Convention) -> Value:
    """The net's input, made from the graph's by the data layer's crop, mean and scale."""
    g.scope = f"{name}/"
    value = g.input(name, [*dims[:2], *transform.plane] if transform.crop else dims)
    if transform.crop:
        starts = transform.crop_offsets
        value = g.Slice(value, starts, [start + transform.crop for start in starts], [2, 3])
    if (offset := transform.offset()) is not None:
        value = value - offset[None]
    if (factor := transform.factor()) is not None:
        value = value * factor[None]
    return value


def _add_blobs(g: Graph, node: Node, initializers: dict[tuple[int, Shape], Value], taken: set[str]) -> list[Value]:
    """A layer's blobs as initializers. Those are kept by address and shape, so a shared blob is stored once."""
    blobs = []
    for index, blob in enumerate(node.blobs):
        key = (blob.ctypes.data, blob.shape)
        if key not in initializers:
            initializers[key] = g.initializer(_unique_name(f"{node.name}/blob_{index}", taken), blob)
        blobs.append(initializers[key])
    return blobs


def _unique_name(name: str, taken: set[str]) -> str:
    """Add primes to a name until it is not in `taken`, and add it there."""
    while name in taken:
        name += "'"
    taken.add(name)
    return name


def _declared_dims(net: Net, others: Sequence[Net]) -> dict[Top, Dims]:
    """The shapes of the inputs and outputs, with a name for each size that differs between the nets."""
    names: dict[Shape, str] = {}
    rows_axes = {node.definition.rows_axis for node in net.nodes if node.definition.tops_follow_values}

    def dim(top: Top, axis: int, sizes: Shape) -> int | str:
        if axis in rows_axes and top in net.outputs:
            return f"{top.name}_rows"
        if len(set(sizes)) == 1:
            return sizes[0]
        is_usual = top in net.inputs and axis in _AXIS_NAMES and _AXIS_NAMES[axis] not in names.values()
        name = _AXIS_NAMES[axis] if is_usual else f"{top.name}_{axis}"
        # An output's height may equal the input's in these nets alone, as where a pooling rounds an odd one up.
        return names.setdefault(sizes, name) if top in net.inputs or names.get(sizes) == "N" else name

    return {
        tops[0]: [dim(tops[0], axis, sizes) for axis, sizes in enumerate(zip(*(top.shape for top in tops)))]
        for tops in zip(*((*each.inputs, *each.outputs) for each in (net, *others)))
    }


def _retain(entries: Any, kept: Sequence[bool]) -> None:
    """Filter a repeated field in place, which copies none of the weights in it."""
    for index in reversed(range(len(kept))):
        if not kept[index]:
            del entries[index]


def _inputs_of(nodes: Iterable[onnx.NodeProto]) -> set[str]:
    return {name for node in nodes for name in node.input if name}


def _keep_needed(graph: onnx.GraphProto) -> None:
    """Remove the nodes and initializers that no output depends on."""
    nodes = feeding(graph.node, [entry.name for entry in graph.output])
    needed = {name for node in nodes for name in (*node.input, *node.output) if name}
    _retain(graph.node, [bool(needed.intersection(node.output)) for node in graph.node])
    _retain(graph.initializer, [tensor.name in needed for tensor in graph.initializer])


def _fold_constants(model: onnx.ModelProto) -> None:
    """Replace what is computed from weights alone, such as BatchNorm's mean, with initializers."""
    graph = model.graph
    constant = {"", *(tensor.name for tensor in graph.initializer)}
    outputs = {entry.name for entry in graph.output}
    constant_part = onnx.ModelProto(ir_version=model.ir_version, opset_import=model.opset_import)
    kept = []
    for node in graph.node:
        can_fold = constant.issuperset(node.input) and outputs.isdisjoint(node.output)
        kept.append(not can_fold)
        if can_fold:
            constant.update(node.output)
            constant_part.graph.node.append(node)
    _retain(graph.node, kept)

    # Run the constant part as a model of its own, whose outputs are what the rest of the graph reads.
    read_by_part, read_by_rest = _inputs_of(constant_part.graph.node), _inputs_of(graph.node)
    constant_part.graph.initializer.extend(tensor for tensor in graph.initializer if tensor.name in read_by_part)
    for node in constant_part.graph.node:
        for name in node.output:
            if name in read_by_rest:
                constant_part.graph.output.add(name=name)
    for name, values in run_model(constant_part, {}).items():
        graph.initializer.append(numpy_helper.from_array(values, name))


def _drop_final_copies(graph: onnx.GraphProto) -> dict[str, str]:
    """Remove the Identity in front of each output that can take the place of its source; returns the new names."""
    computed = {name for node in graph.node for name in node.output}
    first_copy = len(graph.node) - len(graph.output)  # `Graph.output` has added one for each output, at the end.
    names = {}
    for index in reversed(range(first_copy, len(graph.node))):
        (source,), (output,) = graph.node[index].input, graph.node[index].output
        if source in computed and source not in names:
            names[source] = output
            del graph.node[index]
    return names


def _rename(graph: onnx.GraphProto, names: Mapping[str, str]) -> None:
    for node in graph.node:
        node.input[:] = [names.get(name, name) for name in node.input]
        node.output[:] = [names.get(name, name) for name in node.output]
    for tensor in graph.initializer:  # A top that follows from weights alone has been folded into one.
        tensor.name = names.get(tensor.name, tensor.name)
